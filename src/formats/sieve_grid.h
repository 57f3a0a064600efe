// The ranges under an ABC2 header, one for each variable. The candidates are all their combinations.
#pragma once

#include <stdint.h>

#include <gmp.h>

#include "formats/sieve_template.h"

// Its values are listed, or primes, or else evenly spaced.
struct axis {
    uint64_t count; // 0 until its line has been read
    struct values listed;
    LIST(uint64_t) primes;
    mpz_t first, step;
};

struct grid {
    struct axis *axes;
    size_t variables;
};

void grid_init(struct grid *grid, size_t variables);
void grid_clear(struct grid *grid);

// Reads a line such as "a: from 5 to 99 step 2". Once the grid is larger than `most`, it stops counting.
bool grid_read(struct grid *grid, const char *line, uint64_t most, struct error *error);

// The combinations of the ranges so far.
double grid_size(const struct grid *grid);

// Fails if a variable has no range.
bool grid_check(const struct grid *grid, struct error *error);

// Appends one combination's values. $a changes fastest.
void grid_values(struct values *values, const struct grid *grid, uint64_t index);
