// Output of the commands that report: rows as JSON lines, or cells in aligned columns.
#pragma once

#include "base/text.h"

void print_json(const char *row);

// Starts as {0}. It is held whole, as rows of cells with tabs between them.
struct table {
    struct text cells;
};

void table_add(struct table *table, const char *format, ...) PRINTF_LIKE(2);

// Prints the table and clears it.
void table_print(struct table *table);
