#include "store/store.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "base/row.h"
#include "store/lock.h"

struct batch {
    struct ledger *ledger;
    char *checkpoints_path, *kept_path;
    struct pieces checkpoints, kept;
    struct text entries;
    size_t records; // in the book, with these entries
    struct names unwanted;

    pthread_t thread;
    atomic_bool ended;
    bool ok;
    struct error error;
};

bool store_exists(const char *directory) {
    char *path = format_string("%s/ledger", directory);
    bool exists = file_exists(path);
    free(path);
    return exists;
}

static bool open_shelves(struct store *store, const char *directory, bool owner, struct error *error) {
    return shelf_open(&store->checkpoints, directory, false, owner, error) &&
           shelf_open(&store->kept, directory, true, owner, error);
}

bool store_open_to_read(struct store *store, const char *directory, struct book *book, struct error *error) {
    *store = (struct store){.book = book, .lock = -1};
    bool ok = ledger_open(&store->ledger, directory, book, false, error) &&
              open_shelves(store, directory, false, error);
    store->durable_records = book->records.count;
    return ok;
}

static bool folder_has_contents(const char *path) {
    struct names names;
    struct error error;
    bool empty = folder_list(&names, path, &error) && !names.list.count;
    names_clear(&names);
    return !empty;
}

// A directory that is not yet a job's may hold other things, but none under the names that a job uses.
static bool move_in(const char *directory, struct error *error) {
    static const char *const names[] = {"results.jsonl", "checkpoints", "kept", "lock"};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(names); i++) {
        char *path = format_string("%s/%s", directory, names[i]);
        bool taken = strcmp(names[i], "lock") == 0 ? file_has_contents(path) : file_exists(path);
        ok = !taken || store_exists(directory) ||
             fail(error, "%s is there but no ledger beside it, so it would be overwritten; use another --dir",
                  path);
        free(path);
    }
    // The ledger's folder comes before the lock, so that a job's own lock is never without one.
    char *ledger = format_string("%s/ledger", directory);
    ok = ok && folder_make(directory, error) && folder_make(ledger, error);
    free(ledger);
    return ok;
}

// A job's entry is the first thing written, so without it any saved work means that the ledger was lost.
static bool begin_job(struct book *book, const char *directory, struct error *error) {
    static const struct {
        const char *name;
        bool (*has_contents)(const char *path);
    } places[] = {{"results.jsonl", file_has_contents},
                  {"checkpoints", folder_has_contents},
                  {"kept", folder_has_contents}};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(places); i++) {
        char *path = format_string("%s/%s", directory, places[i].name);
        ok = !places[i].has_contents(path) ||
             fail(error,
                  "%s holds work but the ledger beside it is empty; restore the ledger from a backup, or "
                  "start anew with another --dir",
                  path);
        free(path);
    }
    if (ok) {
        struct text entry = book_begin("job", NULL);
        row_put(&entry, "id", "%.16s", key_hex(key_random()).chars);
        book_enter(book, &entry);
    }
    return ok;
}

bool store_open(struct store *store, const char *directory, struct book *book, struct error *error) {
    *store = (struct store){.book = book, .lock = -1};
    if (!move_in(directory, error))
        return false;
    store->lock = lock_take(directory, error);
    return store->lock >= 0 && ledger_open(&store->ledger, directory, book, true, error) &&
           (*book->job.chars || begin_job(book, directory, error)) &&
           open_shelves(store, directory, true, error) && store_flush(store, error);
}

static void offer_shelf(const struct shelf *shelf, const struct book *book, struct offers *offers) {
    FOR_EACH(file, shelf->files)
        for (size_t i = 0; !file->set_aside && i < file->pieces.list.count; i++)
            offers_add(offers, book, &file->pieces.list.items[i],
                       (struct ticket){shelf->kept, file->serial, i});
}

void store_offer(const struct store *store, struct offers *offers) {
    offer_shelf(&store->checkpoints, store->book, offers);
    offer_shelf(&store->kept, store->book, offers);
}

enum reading store_read_state(struct blob **state, struct store *store, struct ticket ticket,
                              struct error *error) {
    return shelf_read_state(state, ticket.kept ? &store->kept : &store->checkpoints, ticket.file,
                            ticket.index, error);
}

void store_checkpoint(struct store *store, struct piece piece) {
    struct key work = work_key(&piece);
    uintptr_t place = (uintptr_t)map_get(&store->places, work);
    if (place) {
        piece_clear(&store->next_checkpoints.list.items[place - 1]);
        store->next_checkpoints.list.items[place - 1] = piece;
    } else {
        APPEND(store->next_checkpoints.list, piece);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the list may move, so an address would not do
        map_put(&store->places, work, (void *)store->next_checkpoints.list.count);
    }
}

void store_keep(struct store *store, struct piece piece) {
    APPEND(store->next_kept.list, piece);
}

static bool remove_files(const struct names *paths, struct error *error) {
    FOR_EACH(path, paths->list)
        if (!file_remove(*path, error))
            return false;
    return true;
}

// The order makes a crash harmless at any point: a kept state is there before the ledger says so, and a file
// goes only once what replaces it is durable.
static void *write_batch(void *argument) {
    struct batch *batch = argument;
    struct error *error = &batch->error;
    batch->ok =
        (!batch->kept_path || shelf_write(batch->kept_path, &batch->kept, error)) &&
        (!batch->entries.length || ledger_commit(batch->ledger, &batch->entries, error)) &&
        (!batch->checkpoints_path || shelf_write(batch->checkpoints_path, &batch->checkpoints, error)) &&
        remove_files(&batch->unwanted, error);
    atomic_store(&batch->ended, true);
    return NULL;
}

static void free_batch(struct batch *batch) {
    free(batch->checkpoints_path);
    free(batch->kept_path);
    pieces_clear(&batch->checkpoints);
    pieces_clear(&batch->kept);
    text_clear(&batch->entries);
    names_clear(&batch->unwanted);
    free(batch);
}

// Pruning visits every piece, so between flushes only new checkpoints bring it about.
static bool start_batch(struct store *store, bool flushing, struct error *error) {
    struct batch *batch = allocate(1, sizeof *batch);
    batch->ledger = &store->ledger;
    batch->checkpoints = store->next_checkpoints;
    batch->kept = store->next_kept;
    batch->entries = store->book->unwritten;
    batch->records = store->book->records.count;
    store->next_checkpoints = store->next_kept = (struct pieces){0};
    map_clear(&store->places);
    store->book->unwritten = (struct text){0};
    if (batch->checkpoints.list.count)
        batch->checkpoints_path = shelf_add(&store->checkpoints, &batch->checkpoints);
    if (batch->kept.list.count)
        batch->kept_path = shelf_add(&store->kept, &batch->kept);
    if (flushing || batch->checkpoints_path)
        shelf_prune(&store->checkpoints, store->book, &batch->unwanted);
    if (flushing)
        shelf_prune(&store->kept, store->book, &batch->unwanted);

    int failure = pthread_create(&batch->thread, NULL, write_batch, batch);
    if (failure) {
        free_batch(batch);
        return fail(error, "cannot start the store's thread: %s", strerror(failure));
    }
    store->writing = batch;
    return true;
}

static bool end_batch(struct store *store, struct error *error) {
    struct batch *batch = store->writing;
    if (!batch)
        return true;
    pthread_join(batch->thread, NULL);
    bool ok = batch->ok;
    if (ok)
        store->durable_records = batch->records;
    else
        *error = batch->error;
    free_batch(batch);
    store->writing = NULL;
    return ok;
}

bool store_poll(struct store *store, struct error *error) {
    if (store->writing && !atomic_load(&store->writing->ended))
        return true;
    bool waiting =
        store->next_checkpoints.list.count || store->next_kept.list.count || store->book->unwritten.length;
    return end_batch(store, error) && (!waiting || start_batch(store, false, error));
}

bool store_flush(struct store *store, struct error *error) {
    return end_batch(store, error) && start_batch(store, true, error) && end_batch(store, error);
}

// A crash after the rewrite leaves files of tasks that the ledger lacks; the next opening removes those.
bool store_drop_tasks(struct store *store, const struct map *dropped, struct error *error) {
    return store_flush(store, error) && ledger_drop_tasks(&store->ledger, store->book, dropped, error) &&
           store_flush(store, error);
}

void store_close(struct store *store) {
    struct error ignored; // a caller who cares has flushed
    end_batch(store, &ignored);
    pieces_clear(&store->next_checkpoints);
    pieces_clear(&store->next_kept);
    map_clear(&store->places);
    shelf_clear(&store->kept);
    shelf_clear(&store->checkpoints);
    ledger_clear(&store->ledger);
    if (store->lock >= 0)
        close(store->lock);
}
