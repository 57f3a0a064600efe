// Lists of numbers, in GMP-ECM's layout: one on a line, or several with ';' between them. A line that starts
// with '#' is a comment, as is anything after "//". A line that ends in a backslash goes on in the next.
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "base/error.h"

// Is given each number's text, without the blanks around it. Returns false to end the reading.
typedef bool number_visitor(void *context, const char *text, uint64_t line, struct error *error);

// Fails on a stream that is no such list at all. `name` is for messages.
bool number_list_read(FILE *stream, const char *name, number_visitor *visit, void *context,
                      struct error *error);

// The same for one line.
bool number_list_split(const char *line, uint64_t line_number, number_visitor *visit, void *context,
                       struct error *error);
