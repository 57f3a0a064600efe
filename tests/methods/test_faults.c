// Faults enter through engines that wrap the GPU's. The driver and the methods must end right, or fail.
#include "support.h"

#include <math.h>

#include "base/row.h"
#include "engines/ring_cufft.h"
#include "job/driver.h"

static struct injection {
    enum { SHORT_TRANSFORM, ZEROS, NOT_A_NUMBER, ZERO_ON_STORE, WRONG_BIT, ZERO_POINT } kind;
    uint64_t at;       // the step after which it strikes
    int strikes;       // that are left
    uint64_t position; // counted from the last start, which in these tests is from 0

    struct ring real_ring;
    struct curves real_curves;
    size_t curve_count;
} injection;

static bool strikes_now(uint64_t steps) {
    bool now =
        injection.strikes && injection.position < injection.at && injection.at <= injection.position + steps;
    injection.position += steps;
    injection.strikes -= now;
    return now;
}

static bool faulty_square(struct ring *ring, uint64_t times, int addend, struct error *error) {
    mpz_t zero;
    mpz_init(zero);
    bool ok = injection.real_ring.square(ring, times, addend, error) &&
              (injection.kind != ZEROS || !strikes_now(times) || ring->load(ring, 0, zero, error));
    injection.position += injection.kind == ZEROS ? 0 : times;
    mpz_clear(zero);
    return ok;
}

static bool faulty_store(struct ring *ring, size_t member, mpz_t value, struct error *error) {
    bool ok = injection.real_ring.store(ring, member, value, error);
    if (injection.kind == ZERO_ON_STORE && injection.position == injection.at && injection.strikes-- > 0)
        mpz_set_ui(value, 0);
    return ok;
}

static bool faulty_roundoff(struct ring *ring, size_t member, double *roundoff, struct error *error) {
    bool ok = injection.real_ring.roundoff(ring, member, roundoff, error);
    if (injection.kind == NOT_A_NUMBER && injection.position >= injection.at && injection.strikes-- > 0)
        *roundoff = NAN;
    return ok;
}

static struct ring *open_faulty_ring(struct device *device, const struct ring_request *request,
                                     struct error *error) {
    struct ring *ring = injection.kind == SHORT_TRANSFORM && !request->too_short
                            ? ring_cufft_open(device, request, injection.at, error)
                            : test_gpu()->open_ring(device, request, error);
    injection.real_ring = *ring;
    injection.position = 0;
    ring->square = faulty_square;
    ring->store = faulty_store;
    ring->roundoff = faulty_roundoff;
    return ring;
}

static bool faulty_advance(struct curves *curves, const mpz_t multiplier, struct range bits,
                           struct error *error) {
    if (!injection.real_curves.advance(curves, multiplier, bits, error))
        return false;
    if (!strikes_now(bits.count))
        return true;
    enum { WIDTH = 32 };
    struct blob *blob = blob_new(injection.curve_count * COORDINATES * WIDTH);
    struct points points = points_in(blob, injection.curve_count);
    bool ok = curves->store(curves, points, error);
    uint8_t *point = blob->bytes + random_below(2 * injection.curve_count) * 2 * WIDTH;
    if (injection.kind == WRONG_BIT)
        point[random_below(UINT64_C(2) * WIDTH)] ^= (uint8_t)(1 << random_below(8));
    for (int i = 0; injection.kind == ZERO_POINT && i < 2 * WIDTH; i++)
        point[i] = 0;
    ok = ok && curves->load(curves, points, error);
    blob_release(blob);
    return ok;
}

static struct curves *open_faulty_curves(struct device *device, const mpz_t n, struct range sigmas,
                                         struct error *error) {
    struct curves *curves = test_gpu()->open_curves(device, n, sigmas, error);
    injection.real_curves = *curves;
    injection.curve_count = sigmas.count;
    injection.position = 0;
    curves->advance = faulty_advance;
    return curves;
}

// Returns whether the piece was finished. The driver is to be cleared.
static bool run_with(struct injection fault, struct driver *driver, struct piece piece) {
    static struct device device;
    device = *test_gpu();
    device.open_ring = open_faulty_ring;
    device.open_curves = open_faulty_curves;
    injection = fault;
    driver_init(driver, &device, piece, INFINITY);
    enum driver_event event;
    do
        event = driver_step(driver, &test_error);
    while (event != DRIVER_FINISHED && event != DRIVER_FAILED);
    return event == DRIVER_FINISHED;
}

static struct piece test_of(const char *text, uint64_t iterations) {
    struct piece piece = {.number = number_of(text), .parameters.iterations = iterations, .items = {0, 1}};
    piece.method = method_for(&piece.number);
    return piece;
}

static void assert_repaired(struct injection fault, struct piece piece, enum fault caught, const char *status,
                            const char *res64) {
    struct driver driver;
    assert_ok(run_with(fault, &driver, piece));
    assert_string_equal(row_label(driver.outcome.chars, "status").chars, status);
    assert_string_equal(row_label(driver.outcome.chars, "res64").chars, res64);
    assert_int_equal(driver.piece.tally.errors[caught], 1);
    driver_clear(&driver);
}

TEST(too_short_a_transform_is_replaced_by_a_longer_one) {
    assert_repaired((struct injection){.kind = SHORT_TRANSFORM, .at = 384}, test_of("M9697", 100),
                    FAULT_ROUNDOFF, "interim", "3CAC22C5E5E7916B");
}

TEST(not_a_number_is_caught) {
    assert_repaired((struct injection){NOT_A_NUMBER, 50, .strikes = 1}, test_of("M9697", 100), FAULT_ROUNDOFF,
                    "interim", "3CAC22C5E5E7916B");
}

TEST(zeroed_data_is_never_a_prime) {
    static const uint64_t moments[] = {100, 519, 520, 521}; // the test has 521 steps
    for (size_t i = 0; i < COUNT_OF(moments); i++)
        assert_repaired((struct injection){ZEROS, moments[i], .strikes = 1}, test_of("M523", 0),
                        FAULT_DEGENERATE, "composite", "42154E4AB2F76FAF");
    assert_repaired((struct injection){ZERO_ON_STORE, 521, .strikes = 1}, test_of("M523", 0),
                    FAULT_DEGENERATE, "composite", "42154E4AB2F76FAF");
    assert_repaired((struct injection){ZEROS, 500, .strikes = 1}, test_of("5*2^1015+1", 0), FAULT_DEGENERATE,
                    "composite", "2169C9EF9F36AF8A");
}

TEST(zeroed_data_does_not_hide_a_prime) {
    assert_repaired((struct injection){ZERO_ON_STORE, 518, .strikes = 1}, test_of("M521", 0),
                    FAULT_DEGENERATE, "prime", "0000000000000000");
}

TEST(a_device_that_keeps_failing_is_given_up) {
    struct driver driver;
    assert_fails(run_with((struct injection){ZEROS, 100, .strikes = 1000}, &driver, test_of("M523", 0)),
                 "giving up");
    assert_int_equal(driver.piece.position, 0);
    driver_clear(&driver);
}

static struct piece batch(void) {
    return (struct piece){
        .method = &METHOD_ECM, .number = number_of("M127*M107"), .parameters.b1 = 200, .items = {1000, 5}};
}

TEST(every_disturbed_ladder_is_caught_and_done_again) {
    struct driver clean, driver;
    assert_ok(run_with((struct injection){.kind = WRONG_BIT}, &clean, batch()));
    assert_int_equal(clean.piece.tally.errors[FAULT_LADDER], 0);
    for (int trial = 0; trial < 200; trial++) {
        struct injection fault = {trial % 10 ? WRONG_BIT : ZERO_POINT,
                                  2 + random_below(clean.piece.length - 1), .strikes = 1};
        assert_ok(run_with(fault, &driver, batch()));
        assert_int_equal(driver.piece.tally.errors[FAULT_LADDER], 1);
        assert_memory_equal(driver.piece.state->bytes, clean.piece.state->bytes, clean.piece.state->size);
        driver_clear(&driver);
    }
    driver_clear(&clean);
}

RUN_TESTS(CASE(too_short_a_transform_is_replaced_by_a_longer_one), CASE(not_a_number_is_caught),
          CASE(zeroed_data_is_never_a_prime), CASE(zeroed_data_does_not_hide_a_prime),
          CASE(a_device_that_keeps_failing_is_given_up),
          CASE(every_disturbed_ladder_is_caught_and_done_again))
