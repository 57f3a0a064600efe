#include "job/driver.h"

#include <inttypes.h>
#include <math.h>

#include "base/clock.h"
#include "base/note.h"

static const double STEP_SECONDS = 0.05;    // short enough for a prompt stop, long enough to hide a launch
static const double MILESTONE_SECONDS = 10; // at least
enum { LEAST_MILESTONE = 10000, STRIDE_GROWTH = 8, MOST_FAULTS_IN_A_ROW = 5 };

void driver_init(struct driver *driver, struct device *device, struct piece piece, double checkpoint_every) {
    *driver = (struct driver){
        .piece = piece, .position = piece.position, .device = device, .checkpoint_every = checkpoint_every};
}

static void close_run(struct driver *driver) {
    if (driver->run)
        driver->piece.method->close(driver->run);
    driver->run = NULL;
    driver->position = driver->piece.position;
}

void driver_clear(struct driver *driver) {
    close_run(driver);
    piece_clear(&driver->piece);
    text_clear(&driver->outcome);
}

bool driver_is_between_runs(const struct driver *driver) {
    return !driver->run;
}

static enum driver_event start_or_finish(struct driver *driver, struct error *error) {
    struct piece *piece = &driver->piece;
    piece->length = piece->method->length ? piece->method->length(piece) : 0;
    if (piece->position == piece->length) {
        piece->method->finish(piece, &driver->outcome);
        return DRIVER_FINISHED;
    }
    driver->run = piece->method->start(piece, driver->device, error);
    driver->stride = 1;
    driver->checkpoint_due = clock_now() + driver->checkpoint_every;
    return driver->run ? DRIVER_WORKING : DRIVER_FAILED;
}

static bool verify(struct driver *driver, struct error *error) {
    struct piece *piece = &driver->piece;
    if (driver->position == piece->position)
        return true;
    struct blob *state = piece->method->save(driver->run, error);
    if (!state)
        return false;
    blob_release(piece->state);
    piece->state = state;
    piece->position = driver->position;
    driver->unwritten = true;
    driver->faults_in_a_row = 0;
    return true;
}

// After a failure: true if going back may cure it.
static bool go_back(struct driver *driver, struct error *error) {
    close_run(driver);
    if (!error->fault)
        return false;
    driver->piece.tally.errors[error->fault]++;
    if (++driver->faults_in_a_row == MOST_FAULTS_IN_A_ROW)
        return fail_within(error,
                           "giving up after %d failed checks in a row, so the device is probably faulty",
                           MOST_FAULTS_IN_A_ROW);
    note("%s on %s; going back to step %" PRIu64 "%s", error->text, driver->piece.tally.device.chars,
         driver->position, error->fault == FAULT_ROUNDOFF ? " with a longer transform" : "");
    return true;
}

static uint64_t next_milestone(const struct driver *driver) {
    if (!driver->piece.method->state_is_residue)
        return UINT64_MAX;
    uint64_t interval = LEAST_MILESTONE;
    while ((double)interval < MILESTONE_SECONDS * driver->rate)
        interval *= 10;
    return (driver->position / interval + 1) * interval;
}

static void pace(struct driver *driver, uint64_t steps, double seconds) {
    double rate = (double)steps / fmax(seconds, 1e-9),
           wanted = rate * fmin(STEP_SECONDS, driver->checkpoint_every);
    bool settled = wanted < (double)(STRIDE_GROWTH * driver->stride);
    driver->rate = settled && driver->rate > rate / 2 ? 0.9 * driver->rate + 0.1 * rate : rate;
    driver->stride = settled ? (uint64_t)fmax(wanted, 1) : STRIDE_GROWTH * driver->stride;
}

static enum driver_event advance(struct driver *driver, struct error *error) {
    struct piece *piece = &driver->piece;
    uint64_t milestone = next_milestone(driver);
    struct range steps = {driver->position,
                          MIN(driver->stride, MIN(milestone, piece->length) - driver->position)};
    double start = clock_now();
    if (!piece->method->step(driver->run, steps, error))
        return DRIVER_FAILED;
    driver->position += steps.count;
    double now = clock_now();
    if (steps.count == driver->stride)
        pace(driver, steps.count, now - start);

    bool at_end = driver->position == piece->length;
    if (!at_end && driver->position < milestone && now < driver->checkpoint_due)
        return DRIVER_WORKING;
    if (!verify(driver, error))
        return DRIVER_FAILED;
    if (at_end) {
        close_run(driver);
        return DRIVER_WORKING;
    }
    if (driver->position == milestone)
        return DRIVER_MILESTONE;
    driver->checkpoint_due = clock_now() + driver->checkpoint_every;
    return DRIVER_CHECKPOINT;
}

enum driver_event driver_step(struct driver *driver, struct error *error) {
    double start = clock_now();
    enum driver_event event = driver->run ? advance(driver, error) : start_or_finish(driver, error);
    driver->piece.tally.seconds += clock_now() - start;
    return event == DRIVER_FAILED && go_back(driver, error) ? DRIVER_WORKING : event;
}

bool driver_pause(struct driver *driver, struct error *error) {
    bool ok = !driver->run || verify(driver, error) || go_back(driver, error);
    close_run(driver);
    return ok;
}
