// --dry-run: the work that a job would do, with estimates of its time and memory.
#pragma once

#include "job/scheduler.h"

// It plays the job through in the scheduler's book, which must not be written afterwards.
void dry_run(struct scheduler *scheduler, bool json);
