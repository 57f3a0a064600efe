#include "formats/number_list.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "formats/lines.h"
#include "formats/sieve_file.h"

static bool is_comment(const char *line) {
    return line[strspn(line, " \t\"")] == '#';
}

// Where it starts, or else the line's end.
static const char *find_comment(const char *line) {
    const char *comment = is_comment(line) ? line : strstr(line, "//");
    return comment ? comment : line + strlen(line);
}

bool number_list_split(const char *line, uint64_t line_number, listing_visitor *visit, void *context,
                       struct error *error) {
    char *numbers = copy_string(line, (size_t)(find_comment(line) - line));
    bool ok = true;
    for (char *rest = numbers; ok && rest;) {
        const char *text = trim(strsep(&rest, ";"));
        ok = !text[strspn(text, GAPS)] ||
             visit(context, &(struct listing){.text = text, .line = line_number}, error);
    }
    free(numbers);
    return ok;
}

// Takes a final backslash off the line, if it has one that is not in a comment.
static bool goes_on(struct text *line) {
    trim(line->chars);
    line->length = strlen(line->chars);
    if (!line->length || line->chars[line->length - 1] != '\\' || is_comment(line->chars) ||
        strstr(line->chars, "//"))
        return false;
    line->chars[--line->length] = '\0';
    return true;
}

static bool take_line(struct sieve_file *sieve, const char *line, uint64_t line_number, struct error *error) {
    const char *comment = find_comment(line);
    char *content = copy_string(line, (size_t)(comment - line));
    bool ok = sieve_file_claims(sieve, content)
                  ? sieve_file_take(sieve, trim(content), comment, line_number, error)
                  : number_list_split(content, line_number, sieve->visit, sieve->context, error);
    free(content);
    return ok;
}

bool number_list_read(FILE *stream, const char *name, listing_visitor *visit, void *context,
                      struct error *error) {
    struct sieve_file sieve = {.name = name, .visit = visit, .context = context};
    bool ok = true;
    for (uint64_t lines_read = 0; ok && !feof(stream);) {
        struct text line = {0};
        uint64_t first = lines_read + 1;
        do
            lines_read++;
        while ((ok = line_append(&line, stream, error)) && goes_on(&line) && !feof(stream));
        ok = (ok && take_line(&sieve, text_string(&line), first, error)) ||
             fail_within(error, "%s:%" PRIu64, name, first);
        text_clear(&line);
    }
    ok = ok && sieve_file_finish(&sieve, error);
    sieve_file_clear(&sieve);
    return ok;
}
