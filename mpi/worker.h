// A rank's device thread: it opens the device, works through the pieces that it is given, and reports.
#pragma once

#include "base/mailbox.h"
#include "engines/device.h"
#include "mpi/message.h"

struct worker_settings {
    struct device_choice device;
    double checkpoint_every;
};

// Its reports go to `outbox`, beginning with MESSAGE_READY or MESSAGE_FAILED.
struct worker *worker_start(const struct worker_settings *settings, int local_rank, struct mailbox *outbox);

// Takes over an order. MESSAGE_STOP is answered promptly with the last state and MESSAGE_STOPPED: a thread
// that is deep in a compiler or in host arithmetic is abandoned, and its answer is given for it.
void worker_deliver(struct worker *worker, struct message *order);

// After MESSAGE_STOPPED. Returns false if the thread was abandoned; it is then still running, so the process
// must end without running exit handlers.
bool worker_end(struct worker *worker);
