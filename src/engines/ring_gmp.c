// The ring on the CPU.
#include "engines/ring.h"

#include "base/memory.h"
#include "engines/profile.h"

struct gmp_ring {
    struct ring ring;
    const struct number *moduli;
    size_t count;
    mpz_t *values;
};

static bool load(struct ring *ring, size_t member, const mpz_t value, struct error *error) {
    (void)error;
    mpz_set(((struct gmp_ring *)ring)->values[member], value);
    return true;
}

static bool store(struct ring *ring, size_t member, mpz_t value, struct error *error) {
    (void)error;
    mpz_set(value, ((struct gmp_ring *)ring)->values[member]);
    return true;
}

static bool square(struct ring *ring, uint64_t times, int addend, struct error *error) {
    (void)error;
    struct gmp_ring *self = (struct gmp_ring *)ring;
    mpz_t small;
    mpz_init_set_si(small, addend);
    for (size_t member = 0; member < self->count; member++) {
        mpz_ptr x = self->values[member];
        for (uint64_t i = 0; i < times; i++) {
            mpz_mul(x, x, x);
            mpz_add(x, x, small);
            number_reduce(x, &self->moduli[member]);
        }
    }
    mpz_clear(small);
    return true;
}

static bool no_roundoff(struct ring *ring, size_t member, double *roundoff, struct error *error) {
    (void)ring, (void)member, (void)error;
    *roundoff = 0;
    return true;
}

static void close_ring(struct ring *ring) {
    struct gmp_ring *self = (struct gmp_ring *)ring;
    for (size_t member = 0; member < self->count; member++)
        mpz_clear(self->values[member]);
    free(self->values);
    free(self);
}

struct ring *ring_gmp_open(const struct ring_request *request) {
    struct gmp_ring *self = allocate(1, sizeof *self);
    self->ring = (struct ring){CPU_NAME, 0, load, store, square, no_roundoff, close_ring};
    self->moduli = request->moduli;
    self->count = request->count;
    self->values = allocate(self->count, sizeof *self->values);
    for (size_t member = 0; member < self->count; member++)
        mpz_init(self->values[member]);
    return &self->ring;
}
