// What the readers of lists and sieve files hand over.
#pragma once

#include <stdint.h>

#include "base/error.h"

enum { MOST_TASKS = 10000000 };

struct listing {
    const char *text; // of a number, without the blanks around it; or of a bad line
    uint64_t line;
    const struct error *flaw; // what makes the line bad, or NULL
    bool stop_on_prime;       // the file wants one prime of each k
};

// Returns false to end the reading.
typedef bool listing_visitor(void *context, const struct listing *listing, struct error *error);
