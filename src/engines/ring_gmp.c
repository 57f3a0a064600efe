// The ring on the CPU.
#include "engines/ring.h"

#include "base/memory.h"
#include "engines/profile.h"

struct gmp_ring {
    struct ring ring;
    const struct number *moduli;
    size_t count, slots;
    mpz_t *values;
    uint64_t *shifts;
};

uint64_t shift_after(uint64_t shift, uint64_t times, uint64_t n) {
    for (uint64_t power = 2 % n; times; times /= 2, power = power * power % n) // n is below 2^32
        shift = times % 2 ? shift * power % n : shift;
    return shift;
}

static mpz_ptr value_in(struct ring *ring, unsigned slot, size_t member) {
    struct gmp_ring *self = (struct gmp_ring *)ring;
    return self->values[slot * self->count + member];
}

static bool shift_addend(struct ring *ring, size_t member, uint64_t shift, struct error *error) {
    (void)error;
    ((struct gmp_ring *)ring)->shifts[member] = shift;
    return true;
}

static bool load(struct ring *ring, unsigned slot, size_t member, const mpz_t value, struct error *error) {
    mpz_set(value_in(ring, slot, member), value);
    return slot || shift_addend(ring, member, 0, error);
}

static bool store(struct ring *ring, unsigned slot, size_t member, mpz_t value, struct error *error) {
    (void)error;
    mpz_set(value, value_in(ring, slot, member));
    return true;
}

static bool square(struct ring *ring, uint64_t times, int addend, struct error *error) {
    (void)error;
    struct gmp_ring *self = (struct gmp_ring *)ring;
    mpz_t term;
    mpz_init(term);
    for (size_t member = 0; member < self->count; member++) {
        mpz_ptr x = value_in(ring, 0, member);
        for (uint64_t i = 0, *shift = &self->shifts[member]; i < times; i++) {
            *shift = 2 * *shift % self->moduli[member].n;
            mpz_set_si(term, addend);
            mpz_mul_2exp(term, term, *shift);
            mpz_mul(x, x, x);
            mpz_add(x, x, term);
            number_reduce(x, &self->moduli[member]);
        }
    }
    mpz_clear(term);
    return true;
}

static bool copy(struct ring *ring, unsigned to, unsigned from, struct error *error) {
    (void)error;
    for (size_t member = 0; member < ((struct gmp_ring *)ring)->count; member++)
        mpz_set(value_in(ring, to, member), value_in(ring, from, member));
    return true;
}

static bool multiply(struct ring *ring, unsigned slot, unsigned by, struct error *error) {
    (void)error;
    struct gmp_ring *self = (struct gmp_ring *)ring;
    for (size_t member = 0; member < self->count; member++) {
        mpz_ptr x = value_in(ring, slot, member);
        mpz_mul(x, x, value_in(ring, by, member));
        number_reduce(x, &self->moduli[member]);
    }
    return true;
}

static bool no_roundoff(struct ring *ring, double *roundoff, struct error *error) {
    (void)ring, (void)error;
    *roundoff = 0;
    return true;
}

static void close_ring(struct ring *ring) {
    struct gmp_ring *self = (struct gmp_ring *)ring;
    for (size_t i = 0; i < self->slots * self->count; i++)
        mpz_clear(self->values[i]);
    free(self->values);
    free(self->shifts);
    free(self);
}

struct ring *ring_gmp_open(const struct ring_request *request) {
    struct gmp_ring *self = allocate(1, sizeof *self);
    self->ring = (struct ring){CPU_NAME,     0,    load,     store,       square,
                               shift_addend, copy, multiply, no_roundoff, close_ring};
    self->moduli = request->moduli;
    self->count = request->count;
    self->slots = request->slots;
    self->values = allocate(self->slots * self->count, sizeof *self->values);
    self->shifts = allocate(self->count, sizeof *self->shifts);
    for (size_t i = 0; i < self->slots * self->count; i++)
        mpz_init(self->values[i]);
    return &self->ring;
}
