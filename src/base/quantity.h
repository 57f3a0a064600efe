// Counts, sizes and durations as people write them.
#pragma once

#include <stdint.h>

#include "base/text.h"

// 11000000, 11e6, 1.1e7 or 11M. It must be a whole number below 2^63.
bool parse_count(uint64_t *count, const char *text, struct error *error);

// Bytes, or 512M, 4G, 1.5GB, 4GiB, in powers of 1024.
bool parse_size(uint64_t *bytes, const char *text, struct error *error);

// Seconds, or 90s, 10m, 2h, 1d; more than zero.
bool parse_duration(double *seconds, const char *text, struct error *error);

struct label size_label(uint64_t bytes);
struct label duration_label(double seconds);
