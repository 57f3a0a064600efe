// The ledger on disk: immutable segments of entries, each stored twice.
//
// Commits are numbered, and a segment is named after the first and last that it holds. A commit takes the
// smaller segments before it into its own, so there are few files and an entry is rewritten only a few times.
#pragma once

#include "job/book.h"

struct segment {
    uint64_t first, last;
    size_t size;
};

struct ledger {
    char *folder;
    LIST(struct segment) segments;
};

// Applies all entries to the book. The `owner`, who holds the directory's lock, also restores lost copies
// and removes leftovers. Anyone else may read at any time. Clear the ledger even after a failure.
bool ledger_open(struct ledger *ledger, const char *directory, struct book *book, bool owner,
                 struct error *error);
void ledger_clear(struct ledger *ledger);

// All or nothing, and durable on return.
bool ledger_commit(struct ledger *ledger, const struct text *entries, struct error *error);

// Rewrites the ledger without the entries of the tasks in `dropped`, a map by their keys, and reads the
// book anew.
bool ledger_drop_tasks(struct ledger *ledger, struct book *book, const struct map *dropped,
                       struct error *error);
