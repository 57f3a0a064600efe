#include "formats/results_file.h"

#include <errno.h>
#include <string.h>

#include <jansson.h>

#include "base/file.h"
#include "base/note.h"
#include "base/row.h"
#include "formats/json_line.h"

static char *path_in(const char *directory) {
    return format_string("%s/results.jsonl", directory);
}

static bool is_up_to_date(const char *path, const struct book *book) {
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return false;
    char *line = NULL;
    size_t capacity = 0;
    bool same = true;
    for (size_t i = 0; same && i < book->records.count; i++) {
        struct text expected = {0};
        json_line_append(&expected, book->records.items[i].row);
        same = getline(&line, &capacity, stream) > 0 && strcmp(line, expected.chars) == 0;
        text_clear(&expected);
    }
    same = same && getc(stream) == EOF;
    free(line);
    fclose(stream);
    return same;
}

static void write_records(FILE *stream, const struct book *book, struct range records) {
    for (size_t i = records.first; i < range_end(records); i++) {
        struct text line = {0};
        json_line_append(&line, book->records.items[i].row);
        fputs(line.chars, stream);
        text_clear(&line);
    }
}

static bool write_all(FILE *stream, void *context, struct error *error) {
    (void)error;
    const struct book *book = context;
    write_records(stream, book, (struct range){0, book->records.count});
    return true;
}

bool results_file_rewrite(const char *directory, const struct book *book, struct error *error) {
    char *path = path_in(directory);
    bool ok = file_replace_with(path, write_all, (void *)book, error);
    free(path);
    return ok;
}

static bool is_unknown_record(const char *line, const struct book *book) {
    json_t *record = json_loads(line, 0, NULL);
    const char *id = json_string_value(json_object_get(record, "id"));
    struct text row = {0};
    if (id)
        row_put(&row, "id", "%s", id);
    bool unknown = id && !map_get(&book->records_by_id, key_get(row.chars, "id"));
    text_clear(&row);
    json_decref(record);
    return unknown;
}

static bool has_unknown_record(const char *path, const struct book *book) {
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return false;
    char *line = NULL;
    size_t capacity = 0;
    bool found = false;
    while (!found && getline(&line, &capacity, stream) > 0)
        found = is_unknown_record(line, book);
    free(line);
    fclose(stream);
    return found;
}

static bool set_aside(const char *path, struct error *error) {
    char *aside = NULL;
    for (int serial = 1; !aside || file_exists(aside); serial++) {
        free(aside);
        aside = format_string("%s.%d.old", path, serial);
    }
    bool ok = rename(path, aside) == 0 || fail(error, "cannot set %s aside: %s", path, strerror(errno));
    if (ok)
        note("%s has results that the ledger lacks; it is set aside as %s", path, aside);
    free(aside);
    return ok;
}

bool results_file_repair(const char *directory, const struct book *book, struct error *error) {
    char *path = path_in(directory);
    bool ok = file_remove_drafts(path, error);
    if (ok && !is_up_to_date(path, book))
        ok = (!has_unknown_record(path, book) || set_aside(path, error)) &&
             results_file_rewrite(directory, book, error);
    free(path);
    return ok;
}

bool results_file_append(const char *directory, const struct book *book, struct range records,
                         struct error *error) {
    char *path = path_in(directory);
    FILE *stream = fopen(path, "abe");
    if (stream)
        write_records(stream, book, records);
    bool written = stream && !ferror(stream);
    bool ok = (stream && fclose(stream) == 0 && written) ||
              fail(error, "cannot write %s: %s", path, strerror(errno));
    free(path);
    return ok;
}
