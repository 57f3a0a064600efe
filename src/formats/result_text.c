#include "formats/result_text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/quantity.h"
#include "base/row.h"

// Appends the field's value between two texts, if the row has it.
static void append_field(struct text *text, const char *before, const char *row, const char *name,
                         const char *after) {
    size_t length;
    const char *value = row_find(row, name, &length);
    if (value)
        text_printf(text, "%s%.*s%s", before, (int)length, value, after);
}

static const char *separator(const struct text *details, size_t start) {
    return details->length > start ? "; " : "";
}

static void append_factors(struct text *details, const char *row) {
    char *factors = row_string(row, "factors");
    for (char *rest = factors; rest;) {
        const char *factor = strsep(&rest, ",");
        text_printf(details, "%s%s", factor, rest ? " * " : "");
    }
    free(factors);
    size_t digits;
    if (!row_find(row, "cofactor", &digits))
        return;
    append_field(details, "; ", row, "cofactor_status", " cofactor");
    if (row_is(row, "final", "true"))
        append_field(details, " ", row, "cofactor", "");
    text_printf(details, " (%zu digit%s)", digits, digits == 1 ? "" : "s");
}

void result_details_append(struct text *details, const char *row) {
    size_t start = details->length;
    if (row_has(row, "factors"))
        append_factors(details, row);
    if (row_has(row, "res64") && !strstr(row_label(row, "status").chars, "prime")) {
        append_field(details, "res64 ", row, "res64", "");
        if (row_is(row, "status", "interim"))
            append_field(details, " at iteration ", row, "iterations", "");
    }
    if (row_is(row, "method", "proth") && row_has(row, "base"))
        text_printf(details, "%sbase %" PRIu64, separator(details, start), row_count(row, "base"));
    if (row_has(row, "matches"))
        text_printf(details, "%s%s", separator(details, start),
                    row_is(row, "matches", "true") ? "matches" : "DOES NOT MATCH");
    if (row_has(row, "confirmed"))
        text_printf(details, "%sconfirmed by a second run", separator(details, start));
    append_field(details, "; it divides ", row, "divides", "");
    if (row_is(row, "final", "false") && row_has(row, "sigma")) {
        append_field(details, "; sigma ", row, "param", ":");
        append_field(details, "", row, "sigma", "");
    }
    if (row_is(row, "final", "false") && row_has(row, "stage")) {
        append_field(details, ", B1 ", row, "b1", "");
        append_field(details, ", stage ", row, "stage", "");
    }
    uint64_t curves = row_count(row, "curves");
    if (curves) {
        text_printf(details, "%s%" PRIu64 " curve%s", separator(details, start), curves,
                    curves == 1 ? "" : "s");
        append_field(details, " at B1 ", row, "b1", "");
        if (row_count(row, "b2"))
            append_field(details, ", B2 ", row, "b2", "");
    }
    if (!row_is(row, "final", "false") && row_real(row, "t_level") > 0 &&
        !strstr(row_label(row, "cofactor_status").chars, "prime"))
        text_printf(details, "%st%s", separator(details, start), row_label(row, "t_level").chars);
    for (enum fault fault = FAULT_NONE + 1; fault < FAULT_KINDS; fault++)
        if (row_has(row, fault_name(fault)))
            text_printf(details, "%s%s errors repaired: %" PRIu64, separator(details, start),
                        fault_name(fault), row_count(row, fault_name(fault)));
}

static const char *verdict(const char *record) {
    if (row_is(record, "status", "factor"))
        return row_is(record, "final", "true") ? "is divisible by " : "has the factor ";
    if (row_is(record, "status", "no-factor"))
        return "has no factor found";
    if (row_is(record, "status", "skipped"))
        return "is skipped, as its k has a smaller prime";
    if (row_is(record, "status", "interim"))
        return "is not finished";
    if (row_is(record, "status", "probable-prime"))
        return "is a probable prime";
    return row_is(record, "status", "prime") ? "is prime" : "is composite";
}

void result_line_append(struct text *lines, const char *record) {
    char *number = row_string(record, "number");
    struct text details = {0};
    result_details_append(&details, record);
    text_printf(lines, "%s %s%s%s (%s, %s)\n", abbreviate(number).chars, verdict(record),
                details.length && !row_has(record, "factors") ? ": " : "", text_string(&details),
                row_label(record, "method").chars, duration_label(row_real(record, "seconds")).chars);
    text_clear(&details);
    free(number);
}
