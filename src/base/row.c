#include "base/row.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"

static void begin_field(struct text *row) {
    if (row->length && row->chars[row->length - 1] != '\n')
        text_append(row, "\t", 1);
}

void row_put(struct text *row, const char *name, const char *format, ...) {
    begin_field(row);
    size_t start = row->length;
    text_append(row, name, strlen(name));
    text_append(row, "=", 1);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(row, format, arguments);
    va_end(arguments);
    for (char *c = row->chars + start; (c = strpbrk(c, "\t\n"));)
        *c = ' ';
}

void row_put_count(struct text *row, const char *name, uint64_t value) {
    if (value)
        row_put(row, name, "%" PRIu64, value);
}

void row_put_integer(struct text *row, const char *name, const mpz_t value, int base) {
    char *digits = mpz_get_str(NULL, base, value);
    row_put(row, name, "%s", digits);
    free(digits);
}

void row_put_all(struct text *row, const char *fields) {
    size_t length = row_length(fields);
    if (length) {
        begin_field(row);
        text_append(row, fields, length);
    }
}

void row_end(struct text *row) {
    text_append(row, "\n", 1);
}

const char *row_find(const char *row, const char *name, size_t *length) {
    size_t name_length = strlen(name);
    for (const char *field = row;; field++) {
        size_t field_length = strcspn(field, "\t\n");
        if (field_length > name_length && field[name_length] == '=' &&
            memcmp(field, name, name_length) == 0) {
            *length = field_length - name_length - 1;
            return field + name_length + 1;
        }
        field += field_length;
        if (*field != '\t') {
            *length = 0;
            return NULL;
        }
    }
}

bool row_has(const char *row, const char *name) {
    size_t length;
    return row_find(row, name, &length) != NULL;
}

bool row_is(const char *row, const char *name, const char *value) {
    size_t length;
    const char *found = row_find(row, name, &length);
    return found && length == strlen(value) && memcmp(found, value, length) == 0;
}

struct label row_label(const char *row, const char *name) {
    struct label label = {0};
    size_t length;
    const char *found = row_find(row, name, &length);
    if (found)
        memcpy(label.chars, found, MIN(length, sizeof label.chars - 1));
    return label;
}

uint64_t row_count(const char *row, const char *name) {
    return strtoull(row_label(row, name).chars, NULL, 10);
}

double row_real(const char *row, const char *name) {
    return strtod(row_label(row, name).chars, NULL);
}

char *row_string(const char *row, const char *name) {
    size_t length;
    const char *found = row_find(row, name, &length);
    return copy_string(found ? found : "", length);
}

void row_integer(mpz_t value, const char *row, const char *name, int base) {
    char *digits = row_string(row, name);
    if (mpz_set_str(value, digits, base) != 0)
        mpz_set_ui(value, 0);
    free(digits);
}

size_t row_length(const char *row) {
    return strcspn(row, "\n");
}

const char *row_next(const char *row) {
    row += row_length(row);
    return *row ? row + 1 : row;
}
