// Rows: lines of tab-separated name=value fields. Ledger entries, checkpoint headers and messages between
// ranks are all rows, so a new method can add fields without a new file format.
//
// A row is read in place. It ends at a newline or NUL. An absent field reads as empty, or zero.
#pragma once

#include <stdint.h>

#include <gmp.h>

#include "base/text.h"

// Tabs and newlines in a value become blanks.
void row_put(struct text *row, const char *name, const char *format, ...) PRINTF_LIKE(3);
void row_put_count(struct text *row, const char *name, uint64_t value); // nothing for zero
void row_put_integer(struct text *row, const char *name, const mpz_t value, int base);
void row_put_all(struct text *row, const char *fields);
void row_end(struct text *row);

// The value and its length, or NULL.
const char *row_find(const char *row, const char *name, size_t *length);
bool row_has(const char *row, const char *name);
bool row_is(const char *row, const char *name, const char *value);
uint64_t row_count(const char *row, const char *name);
double row_real(const char *row, const char *name);
char *row_string(const char *row, const char *name);       // to be freed
struct label row_label(const char *row, const char *name); // cut to fit
void row_integer(mpz_t value, const char *row, const char *name, int base);

size_t row_length(const char *row);

// The start of the next row, or of the empty string at the end.
const char *row_next(const char *row);
