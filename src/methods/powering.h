// Chains of pure squarings from base^k, under Gerbicz's check. The state is x alone: every save is checked,
// and the check then starts afresh from it.
#pragma once

#include "methods/squarings.h"

struct estimate powering_estimate(const struct piece *piece, const struct profile *profile);
struct estimate powering_estimate_modulo(const struct piece *piece, const struct number *modulus,
                                         const struct profile *profile);

// These are the functions of method.h. The chain starts from base^exponent.
void *powering_start(struct piece *piece, const struct number *modulus, unsigned long base,
                     const mpz_t exponent, struct device *device, struct error *error);
bool powering_step(void *run, struct range *steps, struct error *error);
bool powering_save(void *run, struct blob **state, struct error *error);
void powering_close(void *run);
