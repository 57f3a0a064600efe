#include "methods/squarings.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/row.h"
#include "engines/transform_layout.h"

struct estimate squarings_estimate(const struct piece *piece, const struct number *modulus, unsigned slots,
                                   const struct profile *profile) {
    struct ring_request request = {modulus, 1, 0, slots};
    uint64_t length = profile->has_gpu ? transform_least_length(&request) : 0;
    double bits = (double)number_bits(modulus);
    double each = length ? 2e-5 + 4.4e-11 * (double)length : 1e-7 + 2e-10 * pow(bits, 1.2);
    return (struct estimate){each * (double)squarings_length(piece, modulus->n), 1,
                             transform_memory(&request, length)};
}

uint64_t squarings_length(const struct piece *piece, uint64_t whole) {
    return piece->parameters.iterations ? piece->parameters.iterations : whole;
}

void squarings_add(struct squarings *run, struct piece *piece, const struct number *modulus) {
    run->pieces = reallocate(run->pieces, (run->count + 1) * sizeof *run->pieces);
    run->moduli = reallocate(run->moduli, (run->count + 1) * sizeof *run->moduli);
    run->pieces[run->count] = piece;
    number_init_copy(&run->moduli[run->count++], modulus);
}

bool squarings_open(struct squarings *run, unsigned slots, struct device *device, struct error *error) {
    struct ring_request request = {run->moduli, run->count, 0, slots};
    for (size_t i = 0; i < run->count; i++)
        request.too_short = MAX(request.too_short, run->pieces[i]->too_short);
    run->ring = device->open_ring(device, &request, error);
    for (size_t i = 0; run->ring && i < run->count; i++) {
        run->pieces[i]->transform_length = run->ring->length;
        strncpy(run->pieces[i]->tally.device.chars, run->ring->device_name, sizeof(struct label) - 1);
    }
    return run->ring != NULL;
}

void squarings_close(struct squarings *run) {
    if (run->ring)
        run->ring->close(run->ring);
    for (size_t i = 0; i < run->count; i++)
        number_clear(&run->moduli[i]);
    free(run->moduli);
    free(run->pieces);
}

bool squarings_check_roundoff(struct squarings *run, struct error *error) {
    double roundoff;
    if (!run->ring->roundoff(run->ring, &roundoff, error))
        return false;
    if (roundoff < ROUNDOFF_LIMIT)
        return true;
    run->pieces[0]->too_short = run->ring->length;
    return fail_check(error, FAULT_ROUNDOFF, "round-off of %.3g with a transform of %" PRIu64 " words",
                      roundoff, run->ring->length);
}

bool squarings_square(struct squarings *run, uint64_t times, int addend, struct error *error) {
    return run->ring->square(run->ring, times, addend, error) && squarings_check_roundoff(run, error);
}

struct blob *state_of(const mpz_t x, const struct number *modulus) {
    struct blob *state = blob_new(integer_width(number_bits(modulus)));
    integer_write(state->bytes, state->size, x);
    return state;
}

mpz_srcptr state_value(mpz_t view, const struct blob *state, const struct number *modulus) {
    return integer_view(view, state->bytes, integer_width(number_bits(modulus)));
}

uint64_t state_res64(const struct blob *state) {
    uint64_t low;
    memcpy(&low, state->bytes, sizeof low);
    return low;
}

void squarings_put_result(struct text *row, const struct piece *piece, const char *verdict, uint64_t res64) {
    bool interim = piece->parameters.iterations;
    row_put(row, "status", "%s", interim ? "interim" : verdict);
    row_put(row, "res64", "%016" PRIX64, interim ? state_res64(piece->state) : res64);
    row_put_count(row, "iterations", piece->length);
    row_put_count(row, "fft_length", piece->transform_length);
}

void squarings_put_factor(struct text *outcome, const mpz_t factor) {
    row_put(outcome, "status", "factor");
    row_put_integer(outcome, "factors", factor, 10);
    row_end(outcome);
}
