#include "base/modular.h"

#include "base/blob.h"
#include "base/memory.h"

void multiply_mod(mpz_t r, const mpz_t a, const mpz_t b, const mpz_t n) {
    mpz_mul(r, a, b);
    mpz_mod(r, r, n);
}

// `shared` is gcd(a, n). Adding the part of n that is prime to it changes a only modulo the shared primes.
static void make_unit(mpz_t a, mpz_t shared, const mpz_t n) {
    mpz_t rest;
    mpz_init_set(rest, n);
    for (; mpz_cmp_ui(shared, 1) > 0; mpz_gcd(shared, shared, rest))
        mpz_remove(rest, rest, shared);
    mpz_add(a, a, rest);
    mpz_mod(a, a, n);
    mpz_clear(rest);
}

void invert_where_possible(mpz_t r, const mpz_t a, const mpz_t n) {
    mpz_t shared;
    mpz_init(shared);
    mpz_gcd(shared, a, n);
    mpz_set(r, a);
    make_unit(r, shared, n);
    mpz_invert(r, r, n);
    mpz_clear(shared);
}

// Keeps the product of the integers before each one.
static void multiply_all(mpz_t product, uint8_t *before, const uint8_t *integers, size_t width, size_t count,
                         const mpz_t n) {
    mpz_t view;
    mpz_set_ui(product, 1);
    for (size_t i = 0; i < count; i++) {
        integer_write(before + i * width, width, product);
        multiply_mod(product, product, integer_view(view, integers + i * width, width), n);
    }
}

// `suspects` has all the primes that any of the integers shares with n.
static void make_units(uint8_t *integers, size_t width, size_t count, const mpz_t suspects, const mpz_t n) {
    mpz_t value, shared;
    mpz_inits(value, shared, NULL);
    for (uint8_t *integer = integers; integer < integers + count * width; integer += width) {
        integer_read(value, integer, width);
        mpz_gcd(shared, value, suspects);
        make_unit(value, shared, n);
        integer_write(integer, width, value);
    }
    mpz_clears(value, shared, NULL);
}

// Montgomery's trick.
void invert_all(void *integers, size_t width, size_t count, const mpz_t n) {
    uint8_t *bytes = integers, *before = allocate(count, width);
    mpz_t product, inverse, own, view;
    mpz_inits(product, inverse, own, NULL);
    for (;;) {
        multiply_all(product, before, bytes, width, count, n);
        if (mpz_invert(inverse, product, n))
            break;
        mpz_gcd(product, product, n);
        make_units(bytes, width, count, product, n);
    }
    for (size_t i = count; i--;) {
        multiply_mod(own, inverse, integer_view(view, before + i * width, width), n);
        multiply_mod(inverse, inverse, integer_view(view, bytes + i * width, width), n);
        integer_write(bytes + i * width, width, own);
    }
    mpz_clears(product, inverse, own, NULL);
    free(before);
}
