// The driver takes one piece through its method on a device, a short step at a time. It paces the steps, has
// the state checked and saved when that is due, and goes back to the last verified state after a fault.
#pragma once

#include "methods/method.h"

enum driver_event {
    DRIVER_WORKING,
    DRIVER_MILESTONE,  // the piece holds a verified state at a round position
    DRIVER_CHECKPOINT, // the piece holds a verified state that is due to be written
    DRIVER_FINISHED,   // `outcome` is ready
    DRIVER_FAILED,
};

struct driver {
    struct piece piece; // with the last verified state
    struct text outcome;
    uint64_t position; // of the run, which is ahead of the piece's
    double rate;       // steps a second
    bool unwritten;    // the piece's state is newer than its last checkpoint

    struct device *device;
    void *run;
    uint64_t stride;
    double checkpoint_every, checkpoint_due;
    int faults_in_a_row;
};

// Takes over the piece. The driver must not move while it has a run.
void driver_init(struct driver *driver, struct device *device, struct piece piece, double checkpoint_every);
void driver_clear(struct driver *driver);

enum driver_event driver_step(struct driver *driver, struct error *error);

// Whether the next step starts or finishes the piece. Such a step can take long, but all that there is to
// lose is in the piece beforehand, so nobody need wait for it.
bool driver_is_between_runs(const struct driver *driver);

// Brings the piece up to date and closes the run. The next step starts another, from the piece as it then is.
bool driver_pause(struct driver *driver, struct error *error);
