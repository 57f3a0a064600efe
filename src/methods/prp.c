// Fermat's probable-prime test to the base 3, on k*2^n+1 and k*2^n-1, and on what is left of 2^p-1 when known
// factors are taken out. The residue is 3^(N-1), which for a cofactor is taken modulo N = 2^p-1 (GIMPS's type
// 5).
#include "base/primes.h"
#include "base/row.h"
#include "methods/powering.h"

enum { BASE = 3, MOST_KNOWN_BITS = 1 << 16, LONG_RESIDUE_BITS = 2048 };

// If F N = 2^p-1 with F below N and not too long, then F = -1/N modulo a power of two. Returns p, or 0.
static uint64_t mersenne_multiple(mpz_t known, const struct number *number) {
    mpz_t n, radix;
    mpz_inits(n, radix, NULL);
    number_value(n, number);
    mpz_setbit(radix, MIN(mpz_sizeinbase(n, 2), MOST_KNOWN_BITS));
    mpz_neg(known, n);
    mpz_mod(known, known, radix);
    mpz_invert(known, known, radix);
    mpz_mul(n, n, known);
    uint64_t p = mpz_sizeinbase(n, 2);
    bool found = mpz_popcount(n) == p && p > 2 && least_prime_factor(p) == p;
    mpz_clears(n, radix, NULL);
    return found ? p : 0;
}

// The modulus of the squarings, and the factor by which it exceeds the number.
struct subject {
    struct number modulus;
    mpz_t known;
};

static void subject_init(struct subject *subject, const struct number *number) {
    number_init_copy(&subject->modulus, number);
    mpz_init(subject->known);
    uint64_t p = number->c && !number_has_short_k(number) ? mersenne_multiple(subject->known, number) : 0;
    if (p) {
        mpz_set_ui(subject->modulus.k, 1);
        number_set_form(&subject->modulus, subject->modulus.k, p, -1);
    } else {
        mpz_set_ui(subject->known, 1);
    }
}

static void subject_clear(struct subject *subject) {
    number_clear(&subject->modulus);
    mpz_clear(subject->known);
}

static bool decides(const struct number *number) {
    return number->c != 0 && number_bits(number) > 2;
}

static bool suits(const struct number *number) {
    struct subject subject;
    subject_init(&subject, number);
    bool special = number_has_short_k(&subject.modulus);
    subject_clear(&subject);
    return special;
}

static struct estimate estimate(const struct piece *piece, const struct profile *profile) {
    struct subject subject;
    subject_init(&subject, &piece->number);
    struct estimate estimate = powering_estimate_modulo(piece, &subject.modulus, profile);
    subject_clear(&subject);
    return estimate;
}

static uint64_t length(const struct piece *piece) {
    struct subject subject;
    subject_init(&subject, &piece->number);
    uint64_t whole = subject.modulus.n;
    subject_clear(&subject);
    return number_mod(&piece->number, BASE) ? squarings_length(piece, whole) : 0;
}

static void describe(struct power *power, const struct piece *piece) {
    struct subject subject;
    subject_init(&subject, &piece->number);
    number_set_form(&power->modulus, subject.modulus.k, subject.modulus.n, subject.modulus.c);
    power->base = BASE;
    power->raised_to_k = true;
    subject_clear(&subject);
}

static void *start(struct piece *pieces, size_t count, struct device *device, struct error *error) {
    return powering_start(describe, pieces, count, device, error);
}

// The chain ends on 3^(N-c), which for c = -1 has to be divided by 9.
static void residue_of(mpz_t residue, const struct blob *state, const struct number *modulus) {
    mpz_t x;
    state_value(x, state, modulus);
    uint64_t multiple = 0, rest = mpz_fdiv_ui(x, 9), step = number_mod(modulus, 9);
    while (modulus->c < 0 && (rest + multiple * step) % 9)
        multiple++;
    number_value(residue, modulus);
    mpz_mul_ui(residue, residue, multiple);
    mpz_add(residue, residue, x);
    mpz_divexact_ui(residue, residue, modulus->c < 0 ? 9 : 1);
}

// Whether the residue is 3^(F-1) modulo the number.
static bool passes(const mpz_t residue, const struct subject *subject, const struct number *number) {
    if (mpz_cmp_ui(subject->known, 1) == 0)
        return mpz_cmp_ui(residue, 1) == 0;
    mpz_t n, expected, base;
    mpz_inits(n, expected, NULL);
    mpz_init_set_ui(base, BASE);
    number_value(n, number);
    mpz_sub_ui(expected, subject->known, 1);
    mpz_powm(expected, base, expected, n);
    bool equal = mpz_congruent_p(residue, expected, n);
    mpz_clears(n, expected, base, NULL);
    return equal;
}

static void put_gimps_fields(struct text *row, mpz_t residue, const struct subject *subject) {
    bool cofactor = mpz_cmp_ui(subject->known, 1) > 0;
    row_put_count(row, "residue_type", cofactor ? 5 : 1);
    if (cofactor) {
        row_put_count(row, "exponent", subject->modulus.n);
        row_put_integer(row, "known_factor", subject->known, 10);
    }
    if (number_is_mersenne(&subject->modulus) && subject->modulus.n > LONG_RESIDUE_BITS) {
        char digits[LONG_RESIDUE_BITS / 4 + 1];
        mpz_tdiv_r_2exp(residue, residue, LONG_RESIDUE_BITS);
        gmp_snprintf(digits, sizeof digits, "%0*ZX", LONG_RESIDUE_BITS / 4, residue);
        row_put(row, "res2048", "%s", digits);
    }
}

static void finish(const struct piece *piece, struct text *outcome) {
    mpz_t residue;
    mpz_init_set_ui(residue, BASE);
    if (!piece->length) {
        squarings_put_factor(outcome, residue);
        mpz_clear(residue);
        return;
    }
    struct subject subject;
    subject_init(&subject, &piece->number);
    residue_of(residue, piece->state, &subject.modulus);
    bool whole = !piece->parameters.iterations;
    squarings_put_result(outcome, piece,
                         whole && passes(residue, &subject, &piece->number) ? "probable-prime" : "composite",
                         mpz_get_ui(residue));
    row_put_count(outcome, "base", BASE);
    if (whole)
        put_gimps_fields(outcome, residue, &subject);
    row_end(outcome);
    subject_clear(&subject);
    mpz_clear(residue);
}

const struct method METHOD_PRP = {
    .name = "prp",
    .decides = decides,
    .suits = suits,
    .subject = "odd numbers above 3",
    .estimate = estimate,
    .joins = powering_joins,
    .length = length,
    .start = start,
    POWERING_RUN,
    .finish = finish,
    .state_is_residue = true,
};
