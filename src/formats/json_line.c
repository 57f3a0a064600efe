#include "formats/json_line.h"

#include <string.h>

#include <jansson.h>

#include "base/memory.h"
#include "base/row.h"

// Any other field is a string, as integers that may pass 2^53 are.
static const char BOOLEANS[] = " final running confirmed matches ";
static const char INTEGERS[] =
    " base batch shift residue_type exponent iterations total_iterations fft_length b1 "
    "b2 curves total_curves curves_saved stage "
    "param tasks finished index multiprocessors memory bits ";
static const char LISTS[] = " factors selfridge_hurwitz ";
static const char REALS[] = " seconds stage2_seconds digits t_level progress steps_per_second microseconds ";

static bool is_listed(const char *list, const char *name) {
    size_t length = strlen(name);
    for (const char *found = list; (found = strstr(found, name)); found++)
        if (found[-1] == ' ' && found[length] == ' ')
            return true;
    return false;
}

static json_t *value_of(const char *name, char *text) {
    if (is_listed(BOOLEANS, name))
        return json_boolean(strcmp(text, "true") == 0);
    if (is_listed(INTEGERS, name))
        return json_integer(strtoll(text, NULL, 10));
    if (is_listed(REALS, name))
        return json_real(strtod(text, NULL));
    if (!is_listed(LISTS, name))
        return json_string(text);
    json_t *factors = json_array();
    while (text)
        json_array_append_new(factors, json_string(strsep(&text, ",")));
    return factors;
}

// A result has the counts of all kinds of error in one object.
static void gather_errors(json_t *object, const char *row) {
    json_t *errors = json_object();
    for (enum fault fault = FAULT_NONE + 1; fault < FAULT_KINDS; fault++) {
        json_object_set_new(errors, fault_name(fault),
                            json_integer((json_int_t)row_count(row, fault_name(fault))));
        json_object_del(object, fault_name(fault));
    }
    json_object_set_new(object, "errors", errors);
}

void json_line_append(struct text *lines, const char *row) {
    json_t *object = json_object();
    char *fields = copy_string(row, row_length(row));
    for (char *rest = fields; rest;) {
        char *value = strsep(&rest, "\t"), *name = strsep(&value, "=");
        if (value)
            json_object_set_new(object, name, value_of(name, value));
    }
    if (row_has(row, "final"))
        gather_errors(object, row);
    char *line = json_dumps(object, JSON_COMPACT | JSON_REAL_PRECISION(12));
    if (!line)
        abort();
    text_printf(lines, "%s\n", line);
    free(line);
    free(fields);
    json_decref(object);
}
