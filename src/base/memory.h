// Allocation and growable lists. Running out of host memory ends the process with status 1; the job
// directory is safe against that at any moment.
#pragma once

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CEIL_DIV(a, b) (((a) + (b)-1) / (b))

// Zeroed memory, to be released with free().
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *reallocate(void *memory, size_t size) __attribute__((returns_nonnull));
char *copy_string(const char *start, size_t length) __attribute__((returns_nonnull));

// Makes GMP end the process in the same way, where it would abort.
void memory_serve_gmp(void);

// A list starts as {0} and is released with free(list.items). Appending may move the items.
#define LIST(type)                                                                                           \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }
#define APPEND(list, ...)                                                                                    \
    do {                                                                                                     \
        (list).items = list_make_room((list).items, (list).count, &(list).capacity, sizeof *(list).items);   \
        (list).items[(list).count] = (__VA_ARGS__);                                                          \
        (list).count++;                                                                                      \
    } while (0)
#define REMOVE(list, item) list_close_gap(item, (list).items + --(list).count, sizeof *(list).items)
#define SORT(list, compare) list_sort((list).items, (list).count, sizeof *(list).items, compare)
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is a name being declared
#define FOR_EACH(item, list)                                                                                 \
    for (__typeof__(&*(list).items) item = (list).items; item && item < (list).items + (list).count; item++)
// NOLINTEND(bugprone-macro-parentheses)

void *list_make_room(void *items, size_t count, size_t *capacity, size_t size)
    __attribute__((returns_nonnull));
void list_close_gap(void *gap, const void *last, size_t size);
void list_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

// For comparison functions: -1, 0 or 1.
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
