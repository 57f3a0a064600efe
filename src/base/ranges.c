#include "base/ranges.h"

#include <string.h>

uint64_t range_end(struct range range) {
    return range.first + range.count;
}

static struct range between(uint64_t first, uint64_t end) {
    return (struct range){first, end > first ? end - first : 0};
}

struct range range_overlap(struct range a, struct range b) {
    return between(MAX(a.first, b.first), MIN(range_end(a), range_end(b)));
}

void ranges_add(struct ranges *set, struct range range) {
    if (!range.count)
        return;
    size_t at = 0;
    while (at < set->list.count && range_end(set->list.items[at]) < range.first)
        at++;
    while (at < set->list.count && set->list.items[at].first <= range_end(range)) {
        struct range *touched = &set->list.items[at];
        range = between(MIN(range.first, touched->first), MAX(range_end(range), range_end(*touched)));
        REMOVE(set->list, touched);
    }
    APPEND(set->list, range);
    memmove(&set->list.items[at + 1], &set->list.items[at], (set->list.count - 1 - at) * sizeof range);
    set->list.items[at] = range;
}

void ranges_add_all(struct ranges *set, const struct ranges *other) {
    FOR_EACH(range, other->list)
        ranges_add(set, *range);
}

uint64_t ranges_size(const struct ranges *set) {
    uint64_t size = 0;
    FOR_EACH(range, set->list)
        size += range->count;
    return size;
}

struct range ranges_first_gap(const struct ranges *set, struct range within) {
    uint64_t first = within.first, end = range_end(within);
    FOR_EACH(range, set->list) {
        if (range->first > first)
            return between(first, MIN(end, range->first));
        first = MAX(first, range_end(*range));
    }
    return between(first, end);
}

void ranges_clear(struct ranges *set) {
    free(set->list.items);
    *set = (struct ranges){0};
}
