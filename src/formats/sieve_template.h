// A template says which numbers a line of a sieve file stands for: forms k*b^n+c with '&' between them and no
// blanks, where $a, $b, ... take the line's values as text.
#pragma once

#include "base/memory.h"
#include "base/text.h"

// Integers as they are written, sign included. Starts as {0}.
struct values {
    LIST(char *) list;
};

// From a line with blanks between them. Clear the values even after a failure.
bool values_read(struct values *values, const char *line, struct error *error);
bool values_check_count(const struct values *values, size_t count, struct error *error);
void values_clear(struct values *values);

// Fails if no values could make candidates of it.
bool template_check(const char *template, struct error *error);

size_t template_variables(const char *template); // as far as the last letter that it uses
size_t template_forms(const char *template);

// The forms with their values, and '&' between them; to be freed.
char *template_fill(const char *template, const struct values *values);

// Writes out one filled form, with a plain exponent. Fails unless c is +1 or -1 and b a power of two.
bool template_write_candidate(struct text *candidate, const char *form, struct error *error);
