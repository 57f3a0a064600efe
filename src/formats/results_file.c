#include "formats/results_file.h"

#include <errno.h>
#include <string.h>

#include "base/file.h"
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

bool results_file_repair(const char *directory, const struct book *book, struct error *error) {
    char *path = path_in(directory);
    bool ok = file_remove_drafts(path, error) &&
              (is_up_to_date(path, book) || file_replace_with(path, write_all, (void *)book, error));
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
