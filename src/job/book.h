// The book is the ledger in memory: every task of a job directory and what has come of it. It changes only
// by applying ledger entries (docs/job-directory.md), so a restart rebuilds it exactly.
#pragma once

#include "job/task.h"

struct record {
    struct task *task;
    char *row; // the fields of a result record
};

// Starts as {0}.
struct book {
    struct label job; // the directory's identity
    LIST(struct task *) tasks;
    LIST(struct record) records;
    struct map tasks_by_key, records_by_id, least_primes;
    struct lineages lineages;
    struct text unwritten; // entries that have been applied but not yet handed to the store
};

void book_clear(struct book *book);

// Applies an entry from a ledger. One that has been applied before changes nothing, so the ledgers of
// several directories can go into one book.
bool book_apply(struct book *book, const char *entry, struct error *error);

// A new entry is begun, given its fields, and then entered: applied, and added to the unwritten ones.
struct text book_begin(const char *kind, const struct task *task);
void book_enter(struct book *book, struct text *entry);

struct task *book_task(const struct book *book, struct key key);

// The task of the prime k*2^n+c with the least n, for the number's k and c; or NULL.
const struct task *book_least_prime(const struct book *book, const struct number *number);

// The task that was asked for, entered if it is new. `random` seeds its choice of curves.
struct task *book_ask(struct book *book, const char *text, const struct number *number,
                      const struct request *request, uint64_t random);

// Enters work done elsewhere on an ECM task's number, unless that has been done.
void book_credit(struct book *book, const struct task *task, struct credit credit);

// Whether a saved piece may still be wanted, to resume from or as a result that was asked to be kept.
bool book_wants(const struct book *book, const struct piece *saved, bool kept);
