// Lists of numbers, in GMP-ECM's layout: one on a line, or several with ';' between them. A line that starts
// with '#' is a comment, as is anything after "//". A line that ends in a backslash goes on in the next.
// From the header of a sieve file on, the lines are that file's.
#pragma once

#include <stdio.h>

#include "formats/listing.h"

// Fails on a stream that is no such list at all. `name` is for messages.
bool number_list_read(FILE *stream, const char *name, listing_visitor *visit, void *context,
                      struct error *error);

// The same for one line of a list.
bool number_list_split(const char *line, uint64_t line_number, listing_visitor *visit, void *context,
                       struct error *error);
