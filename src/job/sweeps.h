// The part of the scheduler that concerns ECM tasks.
#pragma once

#include "job/scheduler.h"

// Draws the consequences of news about a task, for it and for the others on its number.
void sweeps_settle(struct scheduler *scheduler, const struct task *changed, const char *time);

void sweeps_withdraw(struct scheduler *scheduler, struct handout *handout);

// These return whether they added to the rank's unit. `askers` ranks, this one included, want work.
bool sweeps_give_screening(struct scheduler *scheduler, int rank);
bool sweeps_give_curves(struct scheduler *scheduler, int rank, size_t askers);
