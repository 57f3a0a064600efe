#include "store/shelf.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "base/note.h"
#include "base/row.h"

enum { GENERATIONS = 2 };

void pieces_clear(struct pieces *pieces) {
    FOR_EACH(piece, pieces->list)
        piece_clear(piece);
    free(pieces->list.items);
    *pieces = (struct pieces){0};
}

struct key work_key(const struct piece *piece) {
    const struct {
        struct key task;
        struct range items;
    } work = {piece->task, piece->items};
    return key_of(&work, sizeof work);
}

static char *file_path(const struct shelf *shelf, uint64_t serial) {
    return format_string("%s/%010" PRIu64 ".h5", shelf->folder, serial);
}

static enum reading read_pieces(struct pieces *pieces, const struct shelf *shelf, const char *path,
                                struct error *error) {
    struct text rows = {0};
    enum reading reading = container_read_rows(&rows, path, error);
    for (const char *row = text_string(&rows); reading == READ_OK && *row; row = row_next(row)) {
        struct piece piece;
        if (!piece_init_from(&piece, row, error)) {
            reading = READ_REFUSED;
            break;
        }
        struct blob *state = NULL;
        if (shelf->owner && (!shelf->kept || piece.method->decides))
            reading = container_read_state(&state, path, pieces->list.count, error);
        blob_release(state);
        APPEND(pieces->list, piece);
    }
    text_clear(&rows);
    return reading;
}

static bool set_aside(const char *path, struct error *error) {
    char *aside = format_string("%s.damaged", path);
    bool ok = rename(path, aside) == 0 || fail(error, "cannot set %s aside: %s", path, strerror(errno));
    if (ok)
        note("%s is damaged; it is set aside as %s, and work resumes from what was saved before it", path,
             aside);
    free(aside);
    return ok;
}

static bool index_file(struct shelf *shelf, uint64_t serial, struct error *error) {
    struct shelf_file file = {.serial = serial};
    char *path = file_path(shelf, serial);
    enum reading reading = read_pieces(&file.pieces, shelf, path, error);
    if (reading == READ_OK)
        APPEND(shelf->files, file);
    else
        pieces_clear(&file.pieces);
    if (reading == READ_DAMAGED && !shelf->owner)
        note("%s", error->text);
    bool ok = reading == READ_DAMAGED && shelf->owner ? set_aside(path, error)
                                                      : reading != READ_FAILED && reading != READ_REFUSED;
    free(path);
    return ok;
}

bool shelf_open(struct shelf *shelf, const char *directory, bool kept, bool owner, struct error *error) {
    *shelf = (struct shelf){.folder = format_string("%s/%s", directory, kept ? "kept" : "checkpoints"),
                            .kept = kept,
                            .owner = owner};
    if (owner && !(folder_make(shelf->folder, error) && folder_remove_drafts(shelf->folder, error)))
        return false;
    struct names names;
    bool ok = folder_list(&names, shelf->folder, error);
    FOR_EACH(name, names.list) {
        char *rest;
        uint64_t serial = strtoull(*name, &rest, 10);
        shelf->last_serial = MAX(shelf->last_serial, serial);
        if (ok && strcmp(rest, ".h5") == 0)
            ok = index_file(shelf, serial, error);
    }
    names_clear(&names);
    return ok;
}

void shelf_clear(struct shelf *shelf) {
    FOR_EACH(file, shelf->files)
        pieces_clear(&file->pieces);
    free(shelf->files.items);
    free(shelf->folder);
}

// NULL for a file that has been pruned or set aside.
static struct shelf_file *find_file(const struct shelf *shelf, uint64_t serial) {
    FOR_EACH(file, shelf->files)
        if (file->serial == serial && !file->set_aside)
            return file;
    return NULL;
}

enum reading shelf_read_state(struct blob **state, struct shelf *shelf, uint64_t serial, size_t index,
                              struct error *error) {
    char *path = file_path(shelf, serial);
    enum reading reading = container_read_state(state, path, index, error);
    if (reading != READ_OK) {
        struct shelf_file *file = find_file(shelf, serial);
        if (file && reading == READ_DAMAGED && shelf->owner)
            file->set_aside = set_aside(path, error);
        reading = !file || file->set_aside ? READ_DAMAGED : READ_FAILED;
    }
    free(path);
    return reading;
}

char *shelf_add(struct shelf *shelf, const struct pieces *pieces) {
    struct shelf_file file = {.serial = ++shelf->last_serial};
    FOR_EACH(piece, pieces->list) {
        struct piece bare = *piece, copy;
        bare.state = NULL;
        piece_init_copy(&copy, &bare);
        APPEND(file.pieces.list, copy);
    }
    APPEND(shelf->files, file);
    return file_path(shelf, file.serial);
}

bool shelf_write(const char *path, const struct pieces *pieces, struct error *error) {
    struct text rows = {0};
    LIST(struct blob *) states = {0};
    FOR_EACH(piece, pieces->list) {
        piece_put(&rows, piece);
        row_end(&rows);
        APPEND(states, piece->state);
    }
    bool ok = container_write(path, &rows, states.items, states.count, error);
    free(states.items);
    text_clear(&rows);
    return ok;
}

// Enters the piece in the first generation that lacks its work, if any does.
static bool is_recent(struct map *generations, const struct piece *piece) {
    struct key work = work_key(piece);
    for (int i = 0; i < GENERATIONS; i++) {
        if (!map_get(&generations[i], work)) {
            map_put(&generations[i], work, generations);
            return true;
        }
    }
    return false;
}

void shelf_prune(struct shelf *shelf, const struct book *book, struct names *unwanted) {
    struct map generations[GENERATIONS] = {0};
    for (size_t i = shelf->files.count; i--;) {
        struct shelf_file *file = &shelf->files.items[i];
        bool wanted = false;
        FOR_EACH(piece, file->pieces.list)
            if (!file->set_aside && (shelf->kept || is_recent(generations, piece)))
                wanted = wanted || book_wants(book, piece, shelf->kept);
        if (!wanted) {
            APPEND(unwanted->list, file_path(shelf, file->serial));
            pieces_clear(&file->pieces);
        }
    }
    for (int i = 0; i < GENERATIONS; i++)
        map_clear(&generations[i]);

    size_t staying = 0;
    FOR_EACH(file, shelf->files)
        if (file->pieces.list.count)
            shelf->files.items[staying++] = *file;
    shelf->files.count = staying;
}
