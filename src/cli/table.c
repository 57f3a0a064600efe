#include "cli/table.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "formats/json_line.h"

enum { MOST_COLUMNS = 8, GAP = 2 };

void print_json(const char *row) {
    struct text line = {0};
    json_line_append(&line, row);
    fputs(line.chars, stdout);
    text_clear(&line);
}

void table_add(struct table *table, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&table->cells, format, arguments);
    va_end(arguments);
    text_append(&table->cells, "\n", 1);
}

void table_print(struct table *table) {
    int widths[MOST_COLUMNS] = {0};
    for (int printing = 0; printing <= 1; printing++) {
        int column = 0;
        for (const char *cell = text_string(&table->cells); *cell; cell++) {
            int length = (int)strcspn(cell, "\t\n");
            bool last = cell[length] == '\n' || cell[length + 1] == '\n';
            widths[column] = MAX(widths[column], length);
            if (printing)
                printf("%-*.*s%s", last ? 0 : widths[column] + GAP, length, cell,
                       cell[length] == '\n' ? "\n" : "");
            cell += length;
            column = *cell == '\n' ? 0 : MIN(column + 1, MOST_COLUMNS - 1);
        }
    }
    text_clear(&table->cells);
}
