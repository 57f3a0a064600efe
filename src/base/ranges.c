#include "base/ranges.h"

#include <inttypes.h>
#include <string.h>

#include "base/row.h"

uint64_t range_end(struct range range) {
    return range.first + range.count;
}

static struct range between(uint64_t first, uint64_t end) {
    return (struct range){first, end > first ? end - first : 0};
}

struct range range_overlap(struct range a, struct range b) {
    return between(MAX(a.first, b.first), MIN(range_end(a), range_end(b)));
}

// The index of the first range that ends after `value`.
static size_t search(const struct ranges *set, uint64_t value) {
    size_t low = 0;
    for (size_t high = set->list.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (range_end(set->list.items[middle]) > value)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

void ranges_add(struct ranges *set, struct range range) {
    if (!range.count)
        return;
    size_t at = range.first ? search(set, range.first - 1) : 0;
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

void ranges_remove_all(struct ranges *set, const struct ranges *other) {
    struct ranges left = {0};
    FOR_EACH(range, set->list)
        for (struct range gap = ranges_first_gap(other, *range); gap.count;
             gap = ranges_first_gap(other, between(range_end(gap), range_end(*range))))
            APPEND(left.list, gap);
    ranges_clear(set);
    *set = left;
}

void ranges_remove(struct ranges *set, struct range range) {
    for (struct range part; (part = ranges_first_in(set, range)).count;) {
        struct range *holder = &set->list.items[search(set, part.first)], whole = *holder;
        REMOVE(set->list, holder);
        ranges_add(set, between(whole.first, part.first));
        ranges_add(set, between(range_end(part), range_end(whole)));
    }
}

uint64_t ranges_size(const struct ranges *set) {
    uint64_t size = 0;
    FOR_EACH(range, set->list)
        size += range->count;
    return size;
}

struct range ranges_first_in(const struct ranges *set, struct range within) {
    size_t at = search(set, within.first);
    return at < set->list.count ? range_overlap(set->list.items[at], within) : (struct range){0};
}

struct range ranges_first_gap(const struct ranges *set, struct range within) {
    uint64_t first = within.first, end = range_end(within);
    size_t at = search(set, first);
    if (at < set->list.count && set->list.items[at].first <= first)
        first = range_end(set->list.items[at++]);
    return between(first, at < set->list.count ? MIN(end, set->list.items[at].first) : end);
}

void ranges_clear(struct ranges *set) {
    free(set->list.items);
    *set = (struct ranges){0};
}

void ranges_put(struct text *row, const char *name, const struct ranges *set) {
    struct text list = {0};
    FOR_EACH(range, set->list)
        text_printf(&list, "%s%" PRIu64 "+%" PRIu64, list.length ? "," : "", range->first, range->count);
    if (list.length)
        row_put(row, name, "%s", list.chars);
    text_clear(&list);
}

struct ranges ranges_get(const char *row, const char *name) {
    struct ranges set = {0};
    char *list = row_string(row, name);
    for (char *rest = list; rest && *rest;) {
        char *count = strsep(&rest, ",");
        uint64_t first = strtoull(count, &count, 10);
        ranges_add(&set, (struct range){first, strtoull(count, NULL, 10)});
    }
    free(list);
    return set;
}
