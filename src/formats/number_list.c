#include "formats/number_list.h"

#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

enum { MOST_LINE_BYTES = 1 << 20 };
static const char BLANKS[] = " \t\r\n", BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

static size_t length_without_end_blanks(const char *text, size_t length) {
    while (length && strchr(BLANKS, text[length - 1]))
        length--;
    return length;
}

static bool is_comment(const char *line) {
    return line[strspn(line, " \t\"")] == '#';
}

bool number_list_split(const char *line, uint64_t line_number, number_visitor *visit, void *context,
                       struct error *error) {
    const char *comment = is_comment(line) ? line : strstr(line, "//");
    char *numbers = copy_string(line, comment ? (size_t)(comment - line) : strlen(line));
    bool ok = true;
    for (char *rest = numbers; ok && rest;) {
        char *text = strsep(&rest, ";");
        text += strspn(text, BLANKS);
        text[length_without_end_blanks(text, strlen(text))] = '\0';
        ok = !text[strspn(text, "\"' ")] || visit(context, text, line_number, error);
    }
    free(numbers);
    return ok;
}

// Appends up to the next LF, CR LF or CR.
static bool read_line(struct text *line, FILE *stream, struct error *error) {
    int byte;
    while ((byte = getc(stream)) != EOF && byte != '\n' && byte != '\r') {
        if (byte == '\0')
            return fail(error, "this is not plain text (UTF-16, perhaps); save it as UTF-8");
        if (line->length == MOST_LINE_BYTES)
            return fail(error, "the line is past the limit of 1 MB");
        text_append(line, &(char){(char)byte}, 1);
    }
    if (byte == '\r' && (byte = getc(stream)) != '\n')
        ungetc(byte, stream);
    return !ferror(stream) || fail(error, "%s", strerror(errno));
}

// Takes a final backslash off the line, if it has one that is not in a comment.
static bool goes_on(struct text *line) {
    size_t length = length_without_end_blanks(text_string(line), line->length);
    if (!length || line->chars[length - 1] != '\\' || is_comment(line->chars) || strstr(line->chars, "//"))
        return false;
    line->chars[line->length = length - 1] = '\0';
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
        while ((ok = read_line(&line, stream, error)) && goes_on(&line) && !feof(stream));
        const char *start = text_string(&line);
        if (strncmp(start, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
            start += strlen(BYTE_ORDER_MARK);
        if (ok && is_sieve_header(start))
            ok = fail(error, "this is a sieve file; write its candidates out in full, one a line");
        ok = (ok && number_list_split(start, first, visit, context, error)) ||
             fail_within(error, "%s:%" PRIu64, name, first);
        text_clear(&line);
    }
    return ok;
}
