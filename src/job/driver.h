// The driver takes a piece through its method on a device, a short step at a time; or several that the method
// joins, in lockstep. It paces the steps, has the states checked and saved when that is due, and goes back to
// the last verified states after a fault.
#pragma once

#include "methods/method.h"

enum driver_event {
    DRIVER_WORKING,
    DRIVER_MILESTONE,  // the pieces hold verified states at a round position
    DRIVER_CHECKPOINT, // the pieces hold verified states that are due to be written
    DRIVER_FINISHED,   // `outcomes` are ready
    DRIVER_FAILED,
};

struct driver {
    struct piece *pieces; // with the last verified states
    struct text *outcomes;
    size_t count;
    uint64_t position, verified, length; // of the run; a piece's own position stops at its own length
    double rate;                         // steps a second
    bool unwritten;                      // the states are newer than their last checkpoint

    struct device *device;
    void *run;
    uint64_t run_end, stride;
    double checkpoint_every, checkpoint_due;
    int faults_in_a_row; // that went back to the same position
    uint64_t fell_back_to;
};

// Takes over what the pieces hold.
void driver_init(struct driver *driver, struct device *device, const struct piece *pieces, size_t count,
                 double checkpoint_every);
void driver_clear(struct driver *driver);

enum driver_event driver_step(struct driver *driver, struct error *error);

// Whether the next step starts a run or finishes the pieces. Such a step can take long, but all that there is
// to lose is in the pieces beforehand, so nobody need wait for it.
bool driver_is_between_runs(const struct driver *driver);

// Brings the pieces up to date and closes the run. The next step starts another, from the pieces as they then
// are.
bool driver_pause(struct driver *driver, struct error *error);
