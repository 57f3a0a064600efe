// The header lines of sieve files. Each kind comes down to a template (docs/sieve-files.md).
#pragma once

#include "formats/sieve_template.h"

// What the lines under a header hold.
enum sieve_layout {
    LAYOUT_NONE,        // there has been no header
    LAYOUT_VALUES,      // ABC, NewPGen, and a sequence of srsieve
    LAYOUT_DIFFERENCES, // ABCD
    LAYOUT_RANGES,      // ABC2
    LAYOUT_SEQUENCES,   // srsieve's first line, which further headers follow
    LAYOUT_UNREADABLE,
};

// Starts as {0}.
struct sieve_header {
    enum sieve_layout layout;
    char *template;
    struct values values; // for ABCD, those of the latest candidate
    bool stop_on_prime, ignores_directive;
};

// Both take a line without its comment.
bool is_sieve_header(const char *line);

// Clear the header even after a failure.
bool sieve_header_read(struct sieve_header *header, const char *line, const char *comment,
                       struct error *error);
void sieve_header_clear(struct sieve_header *header);
