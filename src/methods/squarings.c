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

bool squarings_open(struct squarings *run, struct piece *piece, const struct number *modulus, unsigned slots,
                    struct device *device, struct error *error) {
    run->piece = piece;
    number_init_copy(&run->modulus, modulus);
    run->ring =
        device->open_ring(device, &(struct ring_request){&run->modulus, 1, piece->too_short, slots}, error);
    if (!run->ring)
        return false;
    piece->transform_length = run->ring->length;
    strncpy(piece->tally.device.chars, run->ring->device_name, sizeof piece->tally.device.chars - 1);
    return true;
}

void squarings_close(struct squarings *run) {
    if (run->ring)
        run->ring->close(run->ring);
    number_clear(&run->modulus);
}

static bool check_roundoff(struct squarings *run, struct error *error) {
    double roundoff;
    if (!run->ring->roundoff(run->ring, 0, &roundoff, error))
        return false;
    if (roundoff < ROUNDOFF_LIMIT)
        return true;
    run->piece->too_short = run->ring->length;
    return fail_check(error, FAULT_ROUNDOFF, "round-off of %.3g with a transform of %" PRIu64 " words",
                      roundoff, run->ring->length);
}

bool squarings_square(struct squarings *run, uint64_t times, int addend, struct error *error) {
    return run->ring->square(run->ring, times, addend, error) && check_roundoff(run, error);
}

bool squarings_multiply(struct squarings *run, unsigned slot, unsigned by, struct error *error) {
    return run->ring->multiply(run->ring, slot, by, error) && check_roundoff(run, error);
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
