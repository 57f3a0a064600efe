// A growing string. It starts as {0}; `chars` is NUL-terminated once anything has been added.
#pragma once

#include <stdarg.h>
#include <stddef.h>

#include "base/error.h"

struct text {
    char *chars;
    size_t length, capacity;
};

void text_append(struct text *text, const char *chars, size_t length);
void text_printf(struct text *text, const char *format, ...) PRINTF_LIKE(2);
void text_vprintf(struct text *text, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
void text_clear(struct text *text);

// The contents, "" if there are none.
const char *text_string(const struct text *text);

// A new string, to be freed.
char *format_string(const char *format, ...) PRINTF_LIKE(1);

// A short string returned by value, for use within one expression.
struct label {
    char chars[64];
};

// `text` itself if it fits, else its two ends around "...". Control characters become '?'.
struct label abbreviate(const char *text);
