// Picks the sigmas for an ECM task's next pieces: saved ones first, the furthest before the others, and then
// fresh ones.
#pragma once

#include "job/offers.h"

struct picker {
    const struct offers *offers;
    struct task *task;
    struct ranges open;  // that would count, and are neither done nor handed out
    struct ranges fresh; // those of them that are preferred
    const struct offer *offer;
};

// Also counts the task's missing curves anew.
void picker_init(struct picker *picker, const struct offers *offers, struct task *task);
void picker_clear(struct picker *picker);

// Up to `most` sigmas, and none once no curve is missing. If they are saved, `offer` is then theirs.
struct range picker_peek(struct picker *picker, uint64_t most);
void picker_take(struct picker *picker, struct range sigmas);
