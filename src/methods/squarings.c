#include "methods/squarings.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/row.h"
#include "engines/transform_layout.h"

struct estimate squarings_estimate(const struct piece *piece, const struct profile *profile) {
    struct ring_request request = {&piece->number, 1, 0};
    uint64_t length = profile->has_gpu ? transform_least_length(&request) : 0;
    double bits = (double)number_bits(&piece->number);
    double each = length ? 2e-5 + 5e-11 * (double)length : 1e-7 + 2e-12 * pow(bits, 1.5);
    return (struct estimate){each * (double)squarings_length(piece, piece->number.n), 1,
                             transform_memory(&request, length)};
}

uint64_t squarings_length(const struct piece *piece, uint64_t whole) {
    return piece->parameters.iterations ? piece->parameters.iterations : whole;
}

void *squarings_start(size_t size, struct piece *piece, struct device *device, int addend,
                      void (*first_value)(mpz_t x, const struct number *number), struct error *error) {
    struct ring_request request = {&piece->number, 1, piece->too_short};
    struct ring *ring = device->open_ring(device, &request, error);
    if (!ring)
        return NULL;
    mpz_t x;
    mpz_init(x);
    if (piece->state)
        integer_read(x, piece->state->bytes, piece->state->size);
    else
        first_value(x, &piece->number);
    bool loaded = ring->load(ring, 0, x, error);
    mpz_clear(x);
    if (!loaded) {
        ring->close(ring);
        return NULL;
    }
    piece->transform_length = ring->length;
    strncpy(piece->tally.device.chars, ring->device_name, sizeof piece->tally.device.chars - 1);
    struct squarings *run = allocate(1, size);
    *run = (struct squarings){piece, ring, addend};
    return run;
}

bool squarings_step(void *run, struct range *steps, struct error *error) {
    struct squarings *self = run;
    double roundoff;
    if (!self->ring->square(self->ring, steps->count, self->addend, error) ||
        !self->ring->roundoff(self->ring, 0, &roundoff, error))
        return false;
    if (roundoff < ROUNDOFF_LIMIT)
        return true;
    self->piece->too_short = self->ring->length;
    return fail_check(error, FAULT_ROUNDOFF, "round-off of %.3g with a transform of %" PRIu64 " words",
                      roundoff, self->ring->length);
}

struct blob *squarings_save(struct squarings *run,
                            bool (*plausible)(const struct squarings *run, const mpz_t x),
                            struct error *error) {
    struct blob *state = NULL;
    mpz_t x;
    mpz_init(x);
    if (run->ring->store(run->ring, 0, x, error) &&
        (plausible(run, x) ||
         fail_check(error, FAULT_DEGENERATE, "the residue has a value that only lost data gives"))) {
        state = blob_new(integer_width(number_bits(&run->piece->number)));
        integer_write(state->bytes, state->size, x);
    }
    mpz_clear(x);
    return state;
}

void squarings_close(void *run) {
    struct squarings *self = run;
    self->ring->close(self->ring);
    free(self);
}

uint64_t state_res64(const struct blob *state) {
    uint64_t low;
    memcpy(&low, state->bytes, sizeof low);
    return low;
}

void squarings_put_result(struct text *row, const struct piece *piece, bool prime, uint64_t res64) {
    bool interim = piece->parameters.iterations;
    row_put(row, "status", "%s", interim ? "interim" : prime ? "prime" : "composite");
    row_put(row, "res64", "%016" PRIX64, interim ? state_res64(piece->state) : res64);
    row_put_count(row, "iterations", piece->length);
    row_put_count(row, "fft_length", piece->transform_length);
}
