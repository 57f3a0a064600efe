#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"

static char *extend(struct text *text, size_t length) {
    if (!text->chars || text->length + length >= text->capacity) {
        text->capacity = MAX(text->length + length + 1, text->capacity + text->capacity / 2 + 64);
        text->chars = reallocate(text->chars, text->capacity);
    }
    char *end = text->chars + text->length;
    text->length += length;
    end[length] = '\0';
    return end;
}

void text_append(struct text *text, const char *chars, size_t length) {
    memcpy(extend(text, length), chars, length);
}

void text_vprintf(struct text *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    char small[128];
    size_t length = (size_t)vsnprintf(small, sizeof small, format, arguments);
    if (length < sizeof small)
        text_append(text, small, length);
    else
        vsnprintf(extend(text, length), length + 1, format, again);
    va_end(again);
}

void text_printf(struct text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

void text_clear(struct text *text) {
    free(text->chars);
    *text = (struct text){0};
}

const char *text_string(const struct text *text) {
    return text->chars ? text->chars : "";
}

char *format_string(const char *format, ...) {
    struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    return text.chars;
}

struct label abbreviate(const char *text) {
    enum { END = 18 };
    struct label label;
    size_t length = strlen(text);
    if (length <= 2 * END + 3)
        memcpy(label.chars, text, length + 1);
    else
        snprintf(label.chars, sizeof label.chars, "%.*s...%s", END, text, text + length - END);
    for (char *c = label.chars; *c; c++)
        if (iscntrl((unsigned char)*c))
            *c = *c == '\t' ? ' ' : '?';
    return label;
}
