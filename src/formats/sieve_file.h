// Sieve files: NewPGen, ABC, ABCD, ABC2 and classic srsieve (docs/sieve-files.md). A header may stand on any
// line, and governs the lines after it.
#pragma once

#include "formats/listing.h"
#include "formats/sieve_grid.h"
#include "formats/sieve_header.h"

// An ABC2 header with its ranges.
struct grid_block {
    char *text;
    uint64_t line;
    char *template;
    bool stop_on_prime;
    struct grid grid;
};

// Starts with the first three members set and the others zero.
struct sieve_file {
    const char *name; // for messages
    listing_visitor *visit;
    void *context;

    struct sieve_header header;
    LIST(struct grid_block) blocks;
    double in_blocks; // candidates, not counting the block that is being read
};

// Whether a line, without its comment, is a header or stands under one.
bool sieve_file_claims(const struct sieve_file *file, const char *line);

// Visits its candidates, or the line itself if it is bad. Fails if the visitor does, or past MOST_TASKS.
bool sieve_file_take(struct sieve_file *file, const char *line, const char *comment, uint64_t line_number,
                     struct error *error);

// Visits the candidates of ABC2 headers, which wait until the whole file is known to be within the limit.
bool sieve_file_finish(struct sieve_file *file, struct error *error);

void sieve_file_clear(struct sieve_file *file);
