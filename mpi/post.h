// Carries messages between ranks, in order, and never blocks on a send. Only the main thread calls it.
//
// With no launcher there is one rank and MPI is never started. If MPI fails, the job is aborted; what was
// saved is intact.
#pragma once

#include "base/mailbox.h"
#include "base/memory.h"
#include "mpi/message.h"

struct post {
    int rank, ranks, local_rank; // the last counts the ranks of this machine
    struct mailbox local;        // any thread may put messages for the main thread here

    bool uses_mpi;
    LIST(struct parcel *) in_transit;
};

// The rank as the launcher's environment gives it, for use without starting MPI.
int launcher_rank(void);

void post_open(struct post *post);
void post_close(struct post *post);

// Takes over the message.
void post_send(struct post *post, int rank, struct message *message);

// NULL if nothing comes within a few milliseconds, which it sleeps through.
struct message *post_receive(struct post *post);
