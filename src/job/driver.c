#include "job/driver.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/note.h"
#include "methods/small_factors.h"
#include "methods/squarings.h"

static const double STEP_SECONDS = 0.1;     // short enough for a prompt stop, long enough to hide a launch
static const double MILESTONE_SECONDS = 10; // at least

// The first squarings of a test are of short values, so the stride must not trust them. A milestone costs a
// check, which on a card is small only beside many steps.
enum {
    FIRST_STEPS = 40,
    STRIDE_GROWTH = 8,
    LEAST_MILESTONE = 10000,
    LEAST_GPU_MILESTONE = 1000000,
    MOST_FAULTS_IN_A_ROW = 5
};

// NOLINTBEGIN(bugprone-macro-parentheses): `piece` is a name being declared
#define FOR_PIECES(piece, driver)                                                                            \
    for (struct piece *piece = (driver)->pieces; piece < (driver)->pieces + (driver)->count; piece++)
// NOLINTEND(bugprone-macro-parentheses)

void driver_init(struct driver *driver, struct device *device, const struct piece *pieces, size_t count,
                 double checkpoint_every) {
    *driver =
        (struct driver){.pieces = memcpy(allocate(count, sizeof *pieces), pieces, count * sizeof *pieces),
                        .outcomes = allocate(count, sizeof *driver->outcomes),
                        .count = count,
                        .position = pieces->position,
                        .verified = pieces->position,
                        .device = device,
                        .checkpoint_every = checkpoint_every,
                        .checkpoint_due = clock_now() + checkpoint_every};
}

static void close_run(struct driver *driver) {
    if (driver->run)
        driver->pieces->method->close(driver->run);
    driver->run = NULL;
    driver->verified = 0;
    FOR_PIECES(piece, driver)
        driver->verified = MAX(driver->verified, piece->position);
    driver->position = driver->verified;
}

void driver_clear(struct driver *driver) {
    close_run(driver);
    for (size_t i = 0; i < driver->count; i++) {
        piece_clear(&driver->pieces[i]);
        text_clear(&driver->outcomes[i]);
    }
    free(driver->pieces);
    free(driver->outcomes);
    *driver = (struct driver){0};
}

bool driver_is_between_runs(const struct driver *driver) {
    return !driver->run;
}

// A piece that has a small factor gets its outcome at once, and no steps.
static void measure(struct piece *piece, struct text *outcome) {
    mp_limb_t factor = piece->seek_factors && !piece->position ? small_factor_of(&piece->number) : 0;
    piece->seek_factors = false;
    if (factor)
        squarings_put_factor(outcome, integer_view((mpz_t){0}, &factor, sizeof factor));
    if (!outcome->length && !piece->length && piece->method->length)
        piece->length = piece->method->length(piece);
}

static enum driver_event start_or_finish(struct driver *driver, struct error *error) {
    struct piece *first = driver->pieces;
    const struct method *method = first->method;
    for (size_t i = 0; i < driver->count; i++) {
        measure(&driver->pieces[i], &driver->outcomes[i]);
        driver->length = MAX(driver->length, driver->pieces[i].length);
    }
    if (driver->verified == driver->length) {
        for (size_t i = 0; i < driver->count; i++)
            if (!driver->outcomes[i].length)
                method->finish(&driver->pieces[i], &driver->outcomes[i]);
        return DRIVER_FINISHED;
    }
    driver->run_end = method->run_end ? method->run_end(first) : driver->length;
    driver->run = method->start(first, driver->count, driver->device, error);
    driver->stride = 1;
    return driver->run ? DRIVER_WORKING : DRIVER_FAILED;
}

static bool verify(struct driver *driver, struct error *error) {
    if (driver->position == driver->verified)
        return true;
    struct blob **states = allocate(driver->count, sizeof *states);
    bool ok = driver->pieces->method->save(driver->run, states, error);
    for (size_t i = 0; i < driver->count; i++) {
        struct piece *piece = &driver->pieces[i];
        blob_release(ok ? piece->state : states[i]);
        if (ok) {
            piece->state = states[i];
            piece->position = MIN(driver->position, piece->length);
        }
    }
    free(states);
    if (ok) {
        driver->verified = driver->position;
        driver->unwritten = true;
    }
    return ok;
}

// After a failure: true if going back may cure it.
static bool go_back(struct driver *driver, struct error *error) {
    close_run(driver);
    if (!error->fault)
        return false;
    FOR_PIECES(piece, driver)
        piece->tally.errors[error->fault]++;
    if (driver->position > driver->fell_back_to)
        driver->faults_in_a_row = 0;
    driver->fell_back_to = driver->position;
    if (++driver->faults_in_a_row == MOST_FAULTS_IN_A_ROW)
        return fail_within(error,
                           "giving up after %d failed checks in a row, so the device is probably faulty",
                           MOST_FAULTS_IN_A_ROW);
    note("%s on %s; going back to step %" PRIu64 "%s", error->text, driver->pieces->tally.device.chars,
         driver->position, error->fault == FAULT_ROUNDOFF ? " with a longer transform" : "");
    return true;
}

static uint64_t next_milestone(const struct driver *driver) {
    if (!driver->pieces->method->state_is_residue || driver->count > 1)
        return UINT64_MAX;
    uint64_t interval = driver->pieces->transform_length ? LEAST_GPU_MILESTONE : LEAST_MILESTONE;
    while ((double)interval < MILESTONE_SECONDS * driver->rate)
        interval *= 10;
    return (driver->position / interval + 1) * interval;
}

static void pace(struct driver *driver, uint64_t steps, double seconds) {
    double rate = (double)steps / fmax(seconds, 1e-9),
           wanted = rate * fmin(STEP_SECONDS, driver->checkpoint_every);
    uint64_t most = driver->pieces->method->state_is_residue && driver->position < FIRST_STEPS
                        ? 2
                        : STRIDE_GROWTH * driver->stride;
    bool settled = wanted < (double)most;
    driver->rate = settled && driver->rate > rate / 2 ? 0.9 * driver->rate + 0.1 * rate : rate;
    driver->stride = settled ? (uint64_t)fmax(wanted, 1) : most;
}

static enum driver_event advance(struct driver *driver, struct error *error) {
    uint64_t milestone = next_milestone(driver),
             asked = MIN(driver->stride, MIN(milestone, driver->run_end) - driver->position);
    struct range steps = {driver->position, asked};
    double start = clock_now();
    if (!driver->pieces->method->step(driver->run, &steps, error))
        return DRIVER_FAILED;
    driver->position += steps.count;
    double now = clock_now();
    if (asked == driver->stride)
        pace(driver, steps.count ? steps.count : asked, now - start);

    bool at_end = driver->position == driver->run_end;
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

static void share_out_time(struct driver *driver, double seconds) {
    uint64_t items = 0;
    FOR_PIECES(piece, driver)
        items += piece->items.count;
    FOR_PIECES(piece, driver)
        piece->tally.seconds += seconds * (double)piece->items.count / (double)items;
}

enum driver_event driver_step(struct driver *driver, struct error *error) {
    double start = clock_now();
    enum driver_event event = driver->run ? advance(driver, error) : start_or_finish(driver, error);
    share_out_time(driver, clock_now() - start);
    return event == DRIVER_FAILED && go_back(driver, error) ? DRIVER_WORKING : event;
}

bool driver_pause(struct driver *driver, struct error *error) {
    bool ok = !driver->run || verify(driver, error) || go_back(driver, error);
    close_run(driver);
    return ok;
}
