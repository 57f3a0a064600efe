// A test that was asked for with no method goes from phase to phase: after a probable prime a proof, after a
// Proth prime the trial as a Fermat divisor, and then the proof again, until two runs agree.
#pragma once

#include "job/book.h"

// Enters the outcome of a test's piece: its record if it has one, and the next phase if there is one.
void phases_enter(struct book *book, struct task *task, const struct piece *piece, const char *outcome,
                  const char *time);

// Ends a test that --stop-on-prime has made needless.
void phases_skip(struct book *book, const struct task *task, const char *time);
