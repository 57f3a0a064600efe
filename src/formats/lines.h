// The lines of a text file, however they end, and without a byte-order mark.
#pragma once

#include <stdio.h>

#include "base/text.h"

#define DIGITS "0123456789"
#define GAPS " \t\"'" // quotes count as blanks, as they do in an expression

// Appends the next line. Fails on what is not plain text, and once the whole is past the limit for a line.
bool line_append(struct text *line, FILE *stream, struct error *error);

// Cuts off the blanks at the end, and returns what follows those at the start.
char *trim(char *text);

// Whether there are digits and nothing else.
bool is_digits(const char *text);
