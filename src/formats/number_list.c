#include "formats/number_list.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "formats/lines.h"

static bool is_comment(const char *line) {
    return line[strspn(line, " \t\"")] == '#';
}

bool number_list_split(const char *line, uint64_t line_number, number_visitor *visit, void *context,
                       struct error *error) {
    const char *comment = is_comment(line) ? line : strstr(line, "//");
    char *numbers = copy_string(line, comment ? (size_t)(comment - line) : strlen(line));
    bool ok = true;
    for (char *rest = numbers; ok && rest;) {
        const char *text = trim(strsep(&rest, ";"));
        ok = !text[strspn(text, "\"' ")] || visit(context, text, line_number, error);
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

// Under such a header, a bare number would be a k or an n and not the candidate itself.
static bool is_sieve_header(const char *line) {
    return strncmp(line, "ABC", 3) == 0 || strncmp(line, "pmin=", 5) == 0 ||
           fnmatch("[0-9]*:?:[0-9]*:[0-9]*", line, 0) == 0;
}

bool number_list_read(FILE *stream, const char *name, number_visitor *visit, void *context,
                      struct error *error) {
    bool ok = true;
    for (uint64_t lines_read = 0; ok && !feof(stream);) {
        struct text line = {0};
        uint64_t first = lines_read + 1;
        do
            lines_read++;
        while ((ok = line_append(&line, stream, error)) && goes_on(&line) && !feof(stream));
        const char *start = text_string(&line);
        if (ok && is_sieve_header(start))
            ok = fail(error, "this is a sieve file; write its candidates out in full, one a line");
        ok = (ok && number_list_split(start, first, visit, context, error)) ||
             fail_within(error, "%s:%" PRIu64, name, first);
        text_clear(&line);
    }
    return ok;
}
