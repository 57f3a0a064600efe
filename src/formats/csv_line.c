#include "formats/csv_line.h"

#include <string.h>

#include "base/memory.h"
#include "base/row.h"

enum cell { CELL_PLAIN, CELL_TEXT, CELL_LIST, CELL_COUNT };

// A new column goes at the end, where it moves no other.
static const struct column {
    const char *name;
    enum cell cell;
} COLUMNS[] = {
    {"id", CELL_PLAIN},           {"final", CELL_PLAIN},
    {"number", CELL_TEXT},        {"method", CELL_PLAIN},
    {"status", CELL_PLAIN},       {"res64", CELL_PLAIN},
    {"base", CELL_PLAIN},         {"iterations", CELL_PLAIN},
    {"fft_length", CELL_PLAIN},   {"shift", CELL_PLAIN},
    {"residue_type", CELL_PLAIN}, {"exponent", CELL_PLAIN},
    {"known_factor", CELL_PLAIN}, {"confirmed", CELL_PLAIN},
    {"matches", CELL_PLAIN},      {"divides", CELL_PLAIN},
    {"factors", CELL_LIST},       {"sigma", CELL_PLAIN},
    {"param", CELL_PLAIN},        {"stage", CELL_PLAIN},
    {"cofactor", CELL_PLAIN},     {"cofactor_status", CELL_PLAIN},
    {"t_level", CELL_PLAIN},      {"b1", CELL_PLAIN},
    {"b2", CELL_PLAIN},           {"curves", CELL_PLAIN},
    {"roundoff", CELL_COUNT},     {"degenerate", CELL_COUNT},
    {"ladder", CELL_COUNT},       {"gerbicz", CELL_COUNT},
    {"jacobi", CELL_COUNT},       {"device", CELL_TEXT},
    {"seconds", CELL_PLAIN},      {"version", CELL_PLAIN},
    {"time", CELL_PLAIN},         {"selfridge_hurwitz", CELL_LIST},
    {"res2048", CELL_PLAIN},
};

static const char *ending(size_t column) {
    return column + 1 < COUNT_OF(COLUMNS) ? "," : "\r\n";
}

void csv_header_append(struct text *lines) {
    for (size_t i = 0; i < COUNT_OF(COLUMNS); i++)
        text_printf(lines, "%s%s", COLUMNS[i].name, ending(i));
}

// Whether a spreadsheet would take it for a formula, a number or a date, or would swallow its apostrophe.
static bool needs_apostrophe(const char *text) {
    return *text &&
           (strchr("=+-@'", text[strspn(text, " \r")]) || !text[strspn(text, "0123456789 +-/.,%()")]);
}

static void append_cell(struct text *lines, const char *value, enum cell cell) {
    bool quoted = strpbrk(value, ",;\"\r");
    text_printf(lines, "%s%s", quoted ? "\"" : "", cell == CELL_TEXT && needs_apostrophe(value) ? "'" : "");
    for (const char *at = value; *at; at++) {
        if (*at == '"')
            text_append(lines, at, 1);
        text_append(lines, *at == ',' && cell == CELL_LIST ? ";" : at, 1); // 233,113 would be one number
    }
    text_printf(lines, "%s", quoted ? "\"" : "");
}

void csv_line_append(struct text *lines, const char *record) {
    for (size_t i = 0; i < COUNT_OF(COLUMNS); i++) {
        char *value = row_string(record, COLUMNS[i].name);
        append_cell(lines, !*value && COLUMNS[i].cell == CELL_COUNT ? "0" : value, COLUMNS[i].cell);
        text_printf(lines, "%s", ending(i));
        free(value);
    }
}
