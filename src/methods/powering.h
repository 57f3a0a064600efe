// Chains of pure squarings under Gerbicz's check. The state is x alone: every save is checked, and the check
// then starts afresh from it. On a GPU, numbers of like size share a run.
#pragma once

#include "methods/squarings.h"

// What a method makes of its piece: a chain from base^k, or from the base itself, modulo a multiple of the
// number.
struct power {
    struct number modulus;
    unsigned long base;
    bool raised_to_k;
};

typedef void power_describer(struct power *power,
                             const struct piece *piece); // the modulus starts as the number

// These are the functions of method.h.
struct estimate powering_estimate(const struct piece *piece, const struct profile *profile);
struct estimate powering_estimate_modulo(const struct piece *piece, const struct number *modulus,
                                         const struct profile *profile);
bool powering_joins(const struct piece *first, const struct piece *other, const struct profile *profile);
void *powering_start(power_describer *describe, struct piece *pieces, size_t count, struct device *device,
                     struct error *error);
bool powering_step(void *opaque, struct range *steps, struct error *error);
bool powering_save(void *opaque, struct blob **states, struct error *error);
void powering_close(void *opaque);

// The entries that every method on it has in its table.
#define POWERING_RUN .step = powering_step, .save = powering_save, .close = powering_close
