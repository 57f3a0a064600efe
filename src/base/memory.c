#include "base/memory.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <gmp.h>

static void *or_exit(void *memory) {
    if (!memory) {
        fputs("primefleet: out of host memory; saved work is intact\n", stderr);
        _exit(1);
    }
    return memory;
}

void *allocate(size_t count, size_t size) {
    return or_exit(calloc(MAX(count, 1), size));
}

void *reallocate(void *memory, size_t size) {
    return or_exit(realloc(memory, size));
}

char *copy_string(const char *start, size_t length) {
    return or_exit(strndup(start, length));
}

static void *allocate_for_gmp(size_t size) {
    return or_exit(malloc(size));
}

static void *reallocate_for_gmp(void *memory, size_t old_size, size_t size) {
    (void)old_size;
    return reallocate(memory, size);
}

void memory_serve_gmp(void) {
    mp_set_memory_functions(allocate_for_gmp, reallocate_for_gmp, NULL);
}

void *list_make_room(void *items, size_t count, size_t *capacity, size_t size) {
    if (count < *capacity)
        return items;
    *capacity += *capacity / 2 + 1;
    return reallocate(items, *capacity * size);
}

void list_close_gap(void *gap, const void *last, size_t size) {
    memmove(gap, (char *)gap + size, (size_t)((const char *)last - (char *)gap));
}

void list_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    if (count > 1)
        qsort(items, count, size, compare);
}
