#include "base/quantity.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char PREFIXES[] = "KMGT";

// Reads a decimal number without a sign and returns what follows it, or NULL.
static const char *read_decimal(long double *value, const char *text) {
    char *end;
    *value = strtold(text, &end);
    size_t length = (size_t)(end - text);
    bool plain = strspn(text, "0123456789.eE+-") >= length && *text != '-' && *text != '+';
    return length && plain && isfinite(*value) ? end : NULL;
}

// Applies a leading K, M, G or T to the value and returns what follows it.
static const char *read_prefix(long double *value, const char *text, long double thousand) {
    const char *prefix = *text ? strchr(PREFIXES, toupper((unsigned char)*text)) : NULL;
    if (!prefix)
        return text;
    *value *= powl(thousand, (long double)(prefix - PREFIXES + 1));
    return text + 1;
}

bool parse_count(uint64_t *count, const char *text, struct error *error) {
    long double value;
    const char *rest = read_decimal(&value, text);
    // The tolerance admits the rounding of 1.1 in 1.1M and nothing that a person would type.
    if (!rest || *read_prefix(&value, rest, 1000) || fabsl(value - roundl(value)) > value * 0x1p-60L)
        return fail(error, "'%s' is not a whole number; write it like 11000000, 11e6 or 11M",
                    abbreviate(text).chars);
    if (value >= 0x1p63L)
        return fail(error, "'%s' is too large", abbreviate(text).chars);
    *count = (uint64_t)roundl(value);
    return true;
}

bool parse_size(uint64_t *bytes, const char *text, struct error *error) {
    long double value;
    const char *rest = read_decimal(&value, text);
    if (rest)
        rest = read_prefix(&value, rest, 1024);
    if (!rest || (*rest && strcasecmp(rest, "B") != 0 && strcasecmp(rest, "iB") != 0) || value < 1 ||
        value >= 0x1p63L)
        return fail(error, "'%s' is not a size; write it like 512M or 4G", abbreviate(text).chars);
    *bytes = (uint64_t)value;
    return true;
}

bool parse_duration(double *seconds, const char *text, struct error *error) {
    static const char units[] = "smhd";
    static const double lengths[] = {1, 60, 3600, 86400};
    long double value;
    const char *rest = read_decimal(&value, text);
    const char *unit = !rest ? NULL : !*rest ? units : rest[1] ? NULL : strchr(units, *rest);
    if (!unit || value < 1e-9L || value > 1e12L)
        return fail(error, "'%s' is not a duration above zero; write it like 90s, 10m or 2h",
                    abbreviate(text).chars);
    *seconds = (double)value * lengths[unit - units];
    return true;
}

struct label size_label(uint64_t bytes) {
    struct label label;
    double value = (double)bytes / 1024;
    const char *prefix = PREFIXES;
    for (; value >= 1024 && prefix[1]; prefix++)
        value /= 1024;
    snprintf(label.chars, sizeof label.chars, "%.1f %ciB", value, *prefix);
    return label;
}

struct label duration_label(double seconds) {
    struct label label;
    double minutes = floor(seconds / 60), hours = floor(minutes / 60), days = floor(hours / 24);
    if (minutes < 1)
        snprintf(label.chars, sizeof label.chars, "%.*fs", seconds < 1 ? 3 : 1, seconds);
    else if (hours < 1)
        snprintf(label.chars, sizeof label.chars, "%.0fm%02.0fs", minutes, floor(seconds - 60 * minutes));
    else if (days < 1)
        snprintf(label.chars, sizeof label.chars, "%.0fh%02.0fm", hours, minutes - 60 * hours);
    else
        snprintf(label.chars, sizeof label.chars, "%.0fd%02.0fh", days, hours - 24 * days);
    return label;
}
