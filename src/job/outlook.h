// How the first task in flight is getting on, from what the ranks last reported.
#pragma once

#include "job/scheduler.h"

struct outlook {
    const struct task *task; // NULL until a rank has reported on one
    double done, goal;       // in curves, counting those under way in part; or in iterations
    double rate;             // of the same, each second
    size_t tasks_left;
};

struct outlook outlook_of(const struct scheduler *scheduler);
