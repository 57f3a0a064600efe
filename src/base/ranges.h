// Sets of integers, such as the sigmas that have been run, kept as sorted ranges that do not touch.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"
#include "base/text.h"

struct range {
    uint64_t first, count;
};

// Starts as {0}.
struct ranges {
    LIST(struct range) list;
};

uint64_t range_end(struct range range);
struct range range_overlap(struct range a, struct range b);

void ranges_add(struct ranges *set, struct range range);
void ranges_add_all(struct ranges *set, const struct ranges *other);
void ranges_remove(struct ranges *set, struct range range);
void ranges_remove_all(struct ranges *set, const struct ranges *other);
uint64_t ranges_size(const struct ranges *set);

// The first stretch of `within` that the set has, or lacks; its count is 0 if there is none.
struct range ranges_first_in(const struct ranges *set, struct range within);
struct range ranges_first_gap(const struct ranges *set, struct range within);

void ranges_clear(struct ranges *set);

// As a field of a row, such as "5+3,20+1" for 5, 6, 7 and 20; none for the empty set.
void ranges_put(struct text *row, const char *name, const struct ranges *set);
struct ranges ranges_get(const char *row, const char *name);
