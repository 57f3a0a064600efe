// A piece is one task's share of a device's work: a range of curves, or a test. It carries all that a rank
// needs to do it and all that a checkpoint needs to resume it, on any device.
#pragma once

#include "base/blob.h"
#include "base/number.h"
#include "base/ranges.h"

struct parameters {
    uint64_t b1, b2;     // B2 is 0, or above B1
    uint64_t b1_done;    // for resumed curves, the bound that their start points have had
    uint64_t param;      // the curves' parametrization
    uint64_t iterations; // at which a test stops short of its end, or 0
    uint64_t repeat;     // counts the tasks that --again makes of one request
    uint64_t run;        // counts the tests of one task, so that none resumes from another's state
};

// What some work has cost, and where it was last done.
struct tally {
    double seconds;
    double stage1_seconds;        // of those, what ECM took before it began a stage 2
    uint64_t errors[FAULT_KINDS]; // caught and repaired
    struct label device;
};

struct piece {
    struct key task;
    const struct method *method;
    struct number number; // the modulus; for ECM the cofactor of the moment
    struct parameters parameters;
    struct range items; // sigmas; a test is the one item 0
    bool keep;          // the final state is wanted
    bool seek_factors;  // before the test begins

    uint64_t position, length; // steps verified, and in all; the length is 0 until the piece has started
    struct blob *state; // at that position, in equal shares for the items; at position 0 NULL, or seeds
    struct tally tally;

    // Known only to the rank at work.
    uint64_t transform_length, too_short, shift;
    uint64_t failed_at; // one more than the position from which a Gerbicz check last failed
};

void piece_init_copy(struct piece *piece, const struct piece *other); // shares the state
void piece_clear(struct piece *piece);

// Everything but the state. Reading fails on a method that this version lacks, and leaves nothing to clear.
void piece_put(struct text *row, const struct piece *piece);
bool piece_init_from(struct piece *piece, const char *row, struct error *error);

// Takes over the progress of a saved piece, whose items include this one's.
void piece_resume(struct piece *piece, const struct piece *saved, struct blob *state);

void parameters_put(struct text *row, const struct parameters *parameters);
struct parameters parameters_get(const char *row);

bool parameters_equal(const struct parameters *a, const struct parameters *b);
void tally_put(struct text *row, const struct tally *tally);
void tally_add_from(struct tally *tally, const char *row);
