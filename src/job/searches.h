// The part of the scheduler that concerns primality tests.
#pragma once

#include "job/scheduler.h"

// For a piece that has been withdrawn.
void searches_finish(struct scheduler *scheduler, struct task *task, const struct piece *piece,
                     const char *outcome, const char *time);

// These return whether they added to the rank's unit. `askers` ranks, this one included, want work.
bool searches_give_sequel(struct scheduler *scheduler, int rank, const char *time);
bool searches_start(struct scheduler *scheduler, int rank, struct task *task, size_t askers,
                    const char *time);

// Whether --stop-on-prime skips the task, for a prime in the book.
bool searches_is_needless(const struct book *book, const struct task *task);
