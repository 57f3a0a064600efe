// The scheduler's account of what is out.
#pragma once

#include "job/scheduler.h"

// Adds a piece to a rank's unit, and takes it over.
void unit_give(struct scheduler *scheduler, int rank, struct task *task, struct piece piece,
               const struct offer *from);
void unit_withdraw(struct scheduler *scheduler, struct handout *handout);

// Goes through the hand-outs that are out, starting from NULL. The last one given may have been withdrawn.
struct handout *units_next(const struct scheduler *scheduler, const struct handout *after);
