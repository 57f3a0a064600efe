// Rank 0's loop. It carries reports to the scheduler and the store, and the scheduler's orders to the ranks.
#pragma once

#include "job/outlook.h"
#include "mpi/rank.h"
#include "store/store.h"

// How the job is shown to the user. Progress is optional, and only tests have milestones.
struct audience {
    void *context;
    bool (*records_durable)(void *context, size_t count, struct error *error); // the book's first `count`
    void (*progress)(void *context, const struct outlook *outlook);            // a few times a second
    void (*milestone)(void *context, const struct handout *handout, const char *res64);
};

struct coordinator {
    struct rank *rank;
    struct profile *profiles; // by rank
    bool failed, stopped;     // the first reason for either is in `reason`
    struct error reason;
    bool runs_again; // set by a caller who may have another scheduler to run after this one

    int ranks_ready, ranks_stopped;
    uint64_t epochs_used;
    bool halting, news, store_broken;
    struct scheduler *scheduler; // while running
    struct store *store;
};

void coordinator_init(struct coordinator *coordinator, struct rank *rank);

// Starts rank 0's worker and waits for every rank's device. False on a failure or a stop.
bool coordinator_muster(struct coordinator *coordinator, const struct worker_settings *settings);

// Runs the scheduler's queue, and returns with everything saved. The ranks are then halted, unless the queue
// is done and `runs_again` is set. The fields of the scheduler that concern orders are set here.
void coordinator_run(struct coordinator *coordinator, struct scheduler *scheduler, struct store *store,
                     const struct audience *audience);

// Halts the ranks if that has not been done, and sends them the exit status.
void coordinator_dismiss(struct coordinator *coordinator, int status);
