// A rank's main thread. It passes orders to the rank's worker, and the worker's reports and any signal to
// rank 0.
#pragma once

#include "mpi/post.h"
#include "mpi/worker.h"

struct rank {
    struct post post;
    struct worker *worker; // NULL until started
    bool stop_known;       // the coordinator has been told, or has told us
};

void rank_open(struct rank *rank);
void rank_start_worker(struct rank *rank, const struct worker_settings *settings);

// Relays what it can. Returns a message that is for the caller, or NULL after a short while: on rank 0 a
// report, on other ranks MESSAGE_EXIT.
struct message *rank_poll(struct rank *rank);

// All that a rank other than 0 does. Returns the job's exit status.
int rank_serve(struct rank *rank, const struct worker_settings *settings);

// Leaves MPI and ends the process.
_Noreturn void rank_exit(struct rank *rank, int status);
