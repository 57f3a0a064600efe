#include "support.h"

#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include <hdf5.h>

#include "store/container.h"
#include "store/store.h"

static struct task *ask(struct book *book, uint64_t n) {
    struct number number;
    number_init(&number);
    number_set_form(&number, number.k, n, 1);
    struct task *task = book_ask(book, "2^n+1", &number, &(struct request){.method = &METHOD_PROTH}, 0);
    number_clear(&number);
    return task;
}

static struct names files_in(const char *directory, const char *folder) {
    struct names names;
    char *path = format_string("%s/%s", directory, folder);
    assert_ok(folder_list(&names, path, &test_error));
    FOR_EACH(name, names.list) {
        char *whole = format_string("%s/%s", path, *name);
        free(*name);
        *name = whole;
    }
    free(path);
    return names;
}

// A directory with `tasks` tasks, each of its own commit.
static char *directory_with(uint64_t tasks) {
    char *directory = make_directory();
    struct book book = {0};
    struct store store;
    assert_ok(store_open(&store, directory, &book, &test_error));
    for (uint64_t i = 0; i < tasks; i++) {
        ask(&book, 100 + i);
        assert_ok(store_flush(&store, &test_error));
    }
    store_close(&store);
    book_clear(&book);
    return directory;
}

// -1 if it cannot be opened.
static int tasks_in(const char *directory) {
    struct book book = {0};
    struct store store;
    int tasks = store_open(&store, directory, &book, &test_error) ? (int)book.tasks.count : -1;
    store_close(&store);
    book_clear(&book);
    return tasks;
}

static void overwrite(const char *path, const struct text *contents) {
    FILE *stream = fopen(path, "wb");
    assert_int_equal(fwrite(contents->chars, 1, contents->length, stream), contents->length);
    assert_int_equal(fclose(stream), 0);
}

TEST(no_flipped_bit_gives_wrong_data) {
    char *directory = make_directory(), *path = format_string("%s/file.h5", directory);
    struct text rows = {0}, image = {0};
    text_printf(&rows, "task=1\tposition=5\n");
    struct blob *saved = blob_new(64), *loaded;
    memset(saved->bytes, 0xa5, saved->size);
    assert_ok(container_write(path, &rows, &saved, 1, &test_error) && file_read(&image, path, &test_error));
    size_t caught = 0;
    for (size_t i = 0; i < image.length; i++) {
        char original = image.chars[i];
        image.chars[i] = (char)(original ^ 1 << random_below(8));
        overwrite(path, &image);
        image.chars[i] = original;
        struct text got = {0};
        enum reading of_rows = container_read_rows(&got, path, &test_error),
                     of_state = container_read_state(&loaded, path, 0, &test_error);
        assert_true(of_rows == READ_DAMAGED || (of_rows == READ_OK && strcmp(got.chars, rows.chars) == 0));
        assert_true(of_state == READ_DAMAGED || (of_state == READ_OK && loaded->size == saved->size &&
                                                 memcmp(loaded->bytes, saved->bytes, saved->size) == 0));
        caught += of_rows == READ_DAMAGED || of_state == READ_DAMAGED;
        text_clear(&got);
        blob_release(loaded);
    }
    assert_true(caught >= saved->size + rows.length);
    blob_release(saved);
    text_clear(&image);
    text_clear(&rows);
    free(path);
    remove_directory(directory);
}

TEST(the_ledger_stays_a_few_files) {
    char *directory = directory_with(200);
    struct names files = files_in(directory, "ledger");
    assert_true(files.list.count >= 2 && files.list.count <= 16);
    assert_int_equal(tasks_in(directory), 200);
    names_clear(&files);
    remove_directory(directory);
}

TEST(one_lost_copy_of_a_segment_is_restored_and_two_are_an_error) {
    char *directory = directory_with(25);
    struct names files = files_in(directory, "ledger");
    assert_true(files.list.count >= 4);
    for (size_t i = 0; i < files.list.count; i++) { // so each restored copy is later the only one
        assert_int_equal(i % 3 ? truncate(files.list.items[i], 100) : unlink(files.list.items[i]), 0);
        assert_int_equal(tasks_in(directory), 25);
    }
    assert_true(truncate(files.list.items[0], 0) == 0 && truncate(files.list.items[1], 0) == 0);
    assert_fails(tasks_in(directory) >= 0, "both copies");
    assert_true(unlink(files.list.items[0]) == 0 && unlink(files.list.items[1]) == 0);
    assert_fails(tasks_in(directory) >= 0, "lacks the segment that starts at 1");
    names_clear(&files);
    remove_directory(directory);
}

TEST(a_crash_in_a_merge_leaves_nothing_doubled) {
    char *directory = directory_with(0);
    struct names before = files_in(directory, "ledger");
    struct text image = {0};
    assert_ok(file_read(&image, before.list.items[0], &test_error));
    struct book book = {0};
    struct store store;
    assert_ok(store_open(&store, directory, &book, &test_error) && ask(&book, 100) &&
              store_flush(&store, &test_error));
    store_close(&store);
    assert_false(file_exists(before.list.items[0]));
    overwrite(before.list.items[0], &image);
    assert_int_equal(tasks_in(directory), 1);
    assert_false(file_exists(before.list.items[0]));
    book_clear(&book);
    text_clear(&image);
    names_clear(&before);
    remove_directory(directory);
}

TEST(a_newer_format_is_refused_and_left_alone) {
    char *directory = directory_with(1);
    struct names files = files_in(directory, "ledger");
    hid_t file = H5Fopen(files.list.items[0], H5F_ACC_RDWR, H5P_DEFAULT),
          version = H5Aopen(file, "format_version", H5P_DEFAULT);
    assert_true(H5Awrite(version, H5T_NATIVE_INT, &(int){FORMAT_VERSION + 1}) >= 0 &&
                H5Aclose(version) >= 0 && H5Fclose(file) >= 0);
    for (int attempt = 0; attempt < 2; attempt++)
        assert_fails(tasks_in(directory) >= 0, "use a newer one");
    names_clear(&files);
    remove_directory(directory);
}

TEST(each_piece_keeps_its_last_two_checkpoints) {
    char *directory = make_directory();
    struct book book = {0};
    struct store store;
    assert_ok(store_open(&store, directory, &book, &test_error));
    struct task *tasks[] = {ask(&book, 100), ask(&book, 200)};
    for (uint64_t position = 1; position <= 9; position++) {
        struct piece piece;
        task_init_piece(&piece, tasks[position > 1]);
        piece.position = position;
        piece.state = blob_new(8);
        piece.state->bytes[0] = (uint8_t)position;
        store_checkpoint(&store, piece);
        assert_ok(store_flush(&store, &test_error));
    }
    struct names files = files_in(directory, "checkpoints");
    assert_int_equal(files.list.count, 3);
    struct offers offers = {0};
    store_offer(&store, &offers);
    const struct offer *last = offers_next(&offers, tasks[1], NULL);
    struct blob *loaded;
    assert_int_equal(store_read_state(&loaded, &store, last->ticket, &test_error), READ_OK);
    assert_true(loaded->bytes[0] == 9 && last->next->piece.position == 8 &&
                offers_next(&offers, tasks[0], NULL)->piece.position == 1);
    blob_release(loaded);
    offers_clear(&offers);
    names_clear(&files);
    store_close(&store);
    book_clear(&book);
    remove_directory(directory);
}

static struct piece piece_at(const struct task *task, uint64_t item, uint64_t position) {
    struct piece piece;
    task_init_piece(&piece, task);
    piece.items.first = item;
    piece.position = position;
    piece.state = blob_new(8);
    return piece;
}

TEST(a_batch_holds_the_newest_checkpoint_of_each_piece) {
    enum { TASKS = 10, PIECES = 100 };
    char *directory = make_directory();
    struct book book = {0};
    struct store store;
    assert_ok(store_open(&store, directory, &book, &test_error));
    for (uint64_t position = 1; position <= 6; position++) {
        for (uint64_t i = 0; i < PIECES; i++)
            store_checkpoint(&store, piece_at(ask(&book, 100 + i % TASKS), i / TASKS, position));
        if (position % 2 == 0)
            assert_ok(store_flush(&store, &test_error));
    }
    assert_int_equal(store.checkpoints.files.count, 2);
    FOR_EACH(file, store.checkpoints.files) {
        assert_int_equal(file->pieces.list.count, PIECES);
        FOR_EACH(piece, file->pieces.list)
            assert_int_equal(piece->position, file == store.checkpoints.files.items ? 4 : 6);
    }
    store_close(&store);
    book_clear(&book);
    remove_directory(directory);
}

static size_t offers_in(const struct store *store) {
    struct offers offers = {0};
    store_offer(store, &offers);
    size_t count = offers.list.count;
    offers_clear(&offers);
    return count;
}

TEST(a_file_is_set_aside_for_damage_and_not_for_a_failure_to_read) {
    char *directory = make_directory();
    struct book book = {0};
    struct store store;
    assert_ok(store_open(&store, directory, &book, &test_error));
    store_keep(&store, piece_at(ask(&book, 100), 0, 1));
    assert_ok(store_flush(&store, &test_error));
    struct names files = files_in(directory, "kept");
    struct ticket ticket = {.kept = true, .file = 1};
    struct blob *loaded;

    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_NOFILE, &usual), 0);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, usual.rlim_max}), 0);
    enum reading without_descriptors = store_read_state(&loaded, &store, ticket, &test_error);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &usual), 0);
    assert_int_equal(without_descriptors, READ_FAILED);
    assert_int_equal(offers_in(&store), 1);

    assert_int_equal(truncate(files.list.items[0], 100), 0);
    for (int attempt = 0; attempt < 2; attempt++)
        assert_int_equal(store_read_state(&loaded, &store, ticket, &test_error), READ_DAMAGED);
    assert_false(file_exists(files.list.items[0]));
    assert_int_equal(offers_in(&store), 0);
    assert_ok(store_flush(&store, &test_error));
    names_clear(&files);
    store_close(&store);
    book_clear(&book);
    remove_directory(directory);
}

RUN_TESTS(CASE(no_flipped_bit_gives_wrong_data), CASE(the_ledger_stays_a_few_files),
          CASE(one_lost_copy_of_a_segment_is_restored_and_two_are_an_error),
          CASE(a_crash_in_a_merge_leaves_nothing_doubled), CASE(a_newer_format_is_refused_and_left_alone),
          CASE(each_piece_keeps_its_last_two_checkpoints),
          CASE(a_batch_holds_the_newest_checkpoint_of_each_piece),
          CASE(a_file_is_set_aside_for_damage_and_not_for_a_failure_to_read))
