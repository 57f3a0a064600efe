// A method is the mathematics of one kind of work, as a table of functions. The driver (job/driver.h) calls
// them, and owns all that methods have in common: pacing, checkpoints, stops and going back after a fault.
#pragma once

#include "engines/device.h"
#include "methods/piece.h"

// Good enough to share out work.
struct estimate {
    double seconds; // for as many items as the device takes at once
    uint64_t items;
    uint64_t memory; // that the GPU needs at least
};

struct method {
    const char *name;

    // For a primality test: the numbers that it decides, and the same in words.
    bool (*decides)(const struct number *number);
    const char *subject;
    bool (*suits)(const struct number *number); // optional: those of them for which it is the default

    struct estimate (*estimate)(const struct piece *piece, const struct profile *profile);

    // The steps from position 0 to the end. With none, or without this function, only `finish` is called.
    uint64_t (*length)(const struct piece *piece);

    // Optional: whether another piece can share a run with the first, in lockstep. They may differ in length.
    bool (*joins)(const struct piece *first, const struct piece *other, const struct profile *profile);
    // Optional: the position at which a run from the piece's own has to end, and the next to start.
    uint64_t (*run_end)(const struct piece *piece);

    // A run goes on from the pieces' states. The pieces outlast it.
    void *(*start)(struct piece *pieces, size_t count, struct device *device, struct error *error);
    // It may take fewer of the steps, or none while it prepares for them, and then lowers their count.
    bool (*step)(void *run, struct range *steps, struct error *error);
    // The present states, if they pass the method's checks. The caller releases them in any case.
    bool (*save)(void *run, struct blob **states, struct error *error);
    void (*close)(void *run);

    // Reads the outcome, as rows, off the final state. For a test it is one row of result fields.
    void (*finish)(const struct piece *piece, struct text *outcome);

    bool state_is_residue; // so that its low 64 bits can be compared with other programs' logs
};

extern const struct method METHOD_ECM, METHOD_SCREEN, METHOD_TRIAL, METHOD_PRP, METHOD_PROTH, METHOD_PEPIN,
    METHOD_LL, METHOD_LLR, METHOD_LUCAS5, METHOD_BPSW, METHOD_FERMAT_DIVISOR;

const struct method *method_named(const char *name);

// The method in a row's field "method".
const struct method *method_of_row(const char *row, struct error *error);

// The best test to begin with; and the one that proves a probable prime, or NULL.
const struct method *method_for(const struct number *number);
const struct method *method_proving(const struct number *number);

// Whether the two can share a run on the device.
bool pieces_join(const struct piece *first, const struct piece *other, const struct profile *profile);
