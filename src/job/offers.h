// The saved pieces that work can go on from, whichever task saved them.
#pragma once

#include "job/book.h"

// By which the store finds a saved state.
struct ticket {
    bool kept;
    uint64_t file;
    size_t index;
};

struct offer {
    struct piece piece; // without its state
    struct ticket ticket;
    struct offer *next; // for the same number, and no further advanced
};

// Starts as {0}.
struct offers {
    LIST(struct offer *) list;
    struct map by_number;
};

void offers_add(struct offers *offers, const struct book *book, const struct piece *saved,
                struct ticket ticket);
void offers_clear(struct offers *offers);

// The furthest offer after `after`, or the furthest of all for NULL, that the task can go on from.
const struct offer *offers_next(const struct offers *offers, const struct task *task,
                                const struct offer *after);
