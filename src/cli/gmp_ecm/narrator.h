// Tells of a task's curves and finds, curve by curve or, with -gpu, as one batch. It reads only the book, so
// a call that resumes tells its earlier work again.
#pragma once

#include <time.h>

#include "cli/gmp_ecm/transcript.h"
#include "mpi/coordinator.h"

struct narrator {
    struct transcript *transcript;
    const struct book *book;
    const struct task *task;
    uint64_t curves_before; // that have been told of this number
    bool in_order;          // the curves end in the order of their sigmas
    bool on_gpu;

    struct ranges told;
    struct tally told_tally;
    uint64_t introduced; // the sigma of the last "Using" line
    clock_t began;
};

// The caller sets the first group of fields, and leaves the rest zero.
struct audience narrator_audience(struct narrator *narrator);

// Tells the rest, once the task has ended or been stopped, and clears the narrator.
void narrator_finish(struct narrator *narrator, size_t durable_records);
