#include "formats/lines.h"

#include <errno.h>
#include <string.h>

enum { MOST_LINE_BYTES = 1 << 20 };
static const char BLANKS[] = " \t\r\n", BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

bool line_append(struct text *line, FILE *stream, struct error *error) {
    text_append(line, "", 0);
    int byte;
    while ((byte = getc(stream)) != EOF && byte != '\n' && byte != '\r') {
        if (byte == '\0')
            return fail(error, "this is not plain text (UTF-16, perhaps); save it as UTF-8");
        if (line->length == MOST_LINE_BYTES)
            return fail(error, "the line is past the limit of 1 MB");
        text_append(line, &(char){(char)byte}, 1);
        if (line->length == strlen(BYTE_ORDER_MARK) && strcmp(line->chars, BYTE_ORDER_MARK) == 0)
            line->chars[line->length = 0] = '\0';
    }
    if (byte == '\r' && (byte = getc(stream)) != '\n')
        ungetc(byte, stream);
    return !ferror(stream) || fail(error, "%s", strerror(errno));
}

char *trim(char *text) {
    size_t length = strlen(text);
    while (length && strchr(BLANKS, text[length - 1]))
        length--;
    text[length] = '\0';
    return text + strspn(text, BLANKS);
}

bool is_digits(const char *text) {
    return *text && !text[strspn(text, DIGITS)];
}
