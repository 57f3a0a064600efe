// Compiled kernels and timings, kept between runs in $PRIMEFLEET_CACHE, else in the user's cache directory.
// Any number of processes may share it, and it may be copied or deleted at any time.
#pragma once

#include "base/text.h"

// False if the entry is missing or damaged.
bool cache_read(struct text *contents, const char *name);

// Work can go on without a cache, so a failure is only noted, once.
void cache_write(const char *name, const struct text *contents);
