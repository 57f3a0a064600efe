// What is known of a number and its cofactors. Factors and curves belong here and not to a task, so they
// count for every task on the number, at any bounds, and on any cofactor that it has had.
#pragma once

#include "base/factors.h"
#include "base/primes.h"
#include "methods/ecm/odds.h"

// The curves completed in one parametrization at one pair of bounds.
struct effort {
    struct parameters bounds;
    struct ranges sigmas;
};

// Work done elsewhere: a t-level, or else some curves.
struct credit {
    double t_level;
    uint64_t curves, b1, b2;
};

struct lineage {
    struct key key;              // of the number that it began with
    struct lineage *absorbed_by; // once its cofactor has proved to be a number known already
    mpz_t cofactor;
    enum primality primality; // of the cofactor; unknown until that has been screened
    LIST(__mpz_struct) divisors;
    LIST(struct effort) efforts;
    LIST(struct credit) credits;
    LIST(struct task *) tasks;
};

// All lineages of a job. Starts as {0}.
struct lineages {
    LIST(struct lineage *) list;
    struct map by_number;
};

// The lineage that the number is in, or a new one. Pass it through lineage_current before each use.
struct lineage *lineage_of(struct lineages *all, const struct number *number);
struct lineage *lineage_current(struct lineage *lineage);
void lineages_clear(struct lineages *all);

void lineage_add_divisor(struct lineages *all, struct lineage *lineage, const mpz_t divisor);

// One of the lineage's numbers, split by all that is known.
void lineage_init_factors(struct factors *factors, const struct lineage *lineage,
                          const struct number *number);

// The sigmas completed at these bounds.
struct ranges *lineage_sigmas(struct lineage *lineage, const struct parameters *bounds);

// A credit counts once, and of t-levels only the highest.
bool lineage_has_credit(const struct lineage *lineage, struct credit credit);
void lineage_add_credit(struct lineage *lineage, struct credit credit);

// All its curves and credits; the list is to be freed. A curve that was run twice counts at its higher
// bounds.
struct works lineage_works(const struct lineage *lineage);
double lineage_t_level(const struct lineage *lineage);

// Whether a state saved modulo this number is still valid modulo the cofactor.
bool lineage_can_use(const struct lineage *lineage, const struct number *modulus);
