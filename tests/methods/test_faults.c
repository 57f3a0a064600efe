// Faults enter through engines that wrap the GPU's. The driver and the methods must end right, or fail.
#include "support.h"

#include <math.h>
#include <string.h>

#include "base/row.h"
#include "engines/ring_cufft.h"
#include "job/driver.h"
#include "methods/ecm/ecm.h"

static struct injection {
    enum { SHORT_TRANSFORM, ZEROS, NOT_A_NUMBER, ZERO_ON_STORE, FLIP, WRONG_BIT, ZERO_POINT } kind;
    uint64_t at;       // the step after which it strikes
    int strikes;       // that are left
    uint64_t position; // counted from the last start, which in these tests is from 0

    double checkpoint_every;
    uint64_t operations, shift;
    struct number modulus; // the ring's own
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

static void flip_bit(mpz_t value) {
    mpz_combit(value, random_below(number_bits(&injection.modulus) - 1));
    number_reduce(value, &injection.modulus);
}

// Here `at` counts the ring's operations, of any kind.
static bool flips_now(void) {
    return injection.kind == FLIP && ++injection.operations == injection.at;
}

// A ring forgets its shift on a load, so it is told again.
static bool overwrite(struct ring *ring, unsigned slot, const mpz_t value, struct error *error) {
    uint64_t shift = shift_after(injection.shift, injection.position, injection.modulus.n);
    return injection.real_ring.load(ring, slot, 0, value, error) &&
           injection.real_ring.shift_addend(ring, 0, shift, error);
}

static bool flip_in(struct ring *ring, unsigned slot, struct error *error) {
    mpz_t value;
    mpz_init(value);
    bool ok = injection.real_ring.store(ring, slot, 0, value, error);
    flip_bit(value);
    ok = ok && overwrite(ring, slot, value, error);
    mpz_clear(value);
    return ok;
}

static bool faulty_load(struct ring *ring, unsigned slot, size_t member, const mpz_t value,
                        struct error *error) {
    return injection.real_ring.load(ring, slot, member, value, error) &&
           (!flips_now() || flip_in(ring, slot, error));
}

static bool faulty_copy(struct ring *ring, unsigned to, unsigned from, struct error *error) {
    return injection.real_ring.copy(ring, to, from, error) && (!flips_now() || flip_in(ring, to, error));
}

static bool faulty_multiply(struct ring *ring, unsigned slot, unsigned by, struct error *error) {
    return injection.real_ring.multiply(ring, slot, by, error) &&
           (!flips_now() || flip_in(ring, random_below(2) ? slot : by, error));
}

static bool noted_shift(struct ring *ring, size_t member, uint64_t shift, struct error *error) {
    return injection.real_ring.shift_addend(ring, member, injection.shift = shift, error);
}

static bool faulty_square(struct ring *ring, uint64_t times, int addend, struct error *error) {
    mpz_t zero;
    mpz_init(zero);
    bool ok = injection.real_ring.square(ring, times, addend, error) &&
              (injection.kind != ZEROS || !strikes_now(times) || overwrite(ring, 0, zero, error));
    injection.position += injection.kind == ZEROS ? 0 : times;
    mpz_clear(zero);
    return ok && (!flips_now() || flip_in(ring, 0, error));
}

static bool faulty_store(struct ring *ring, unsigned slot, size_t member, mpz_t value, struct error *error) {
    bool ok = injection.real_ring.store(ring, slot, member, value, error);
    if (injection.kind == ZERO_ON_STORE && injection.position == injection.at && injection.strikes-- > 0)
        mpz_set_ui(value, 0);
    if (flips_now())
        flip_bit(value);
    return ok;
}

static bool faulty_roundoff(struct ring *ring, double *roundoff, struct error *error) {
    bool ok = injection.real_ring.roundoff(ring, roundoff, error);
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
    injection.shift = 0;
    injection.modulus = *request->moduli;
    ring->load = faulty_load;
    ring->copy = faulty_copy;
    ring->multiply = faulty_multiply;
    ring->shift_addend = noted_shift;
    ring->square = faulty_square;
    ring->store = faulty_store;
    ring->roundoff = faulty_roundoff;
    return ring;
}

static bool spoil(struct curves *curves, unsigned cell, size_t curve, struct error *error) {
    if (!curves->store(curves, cell, error))
        return false;
    uint8_t *value = curves->column + curve * curves->width;
    if (injection.kind == WRONG_BIT)
        value[random_below(234 / 8)] ^= (uint8_t)(1 << random_below(8));
    else
        memset(value, 0, curves->width);
    return curves->load(curves, cell, error);
}

static bool strike_ladder(struct curves *curves, uint64_t steps, struct error *error) {
    size_t curve = random_below(injection.curve_count);
    unsigned cell = (unsigned)random_below(CELL_Z2 + 1);
    return !strikes_now(steps) || (spoil(curves, cell, curve, error) &&
                                   (injection.kind == WRONG_BIT || spoil(curves, cell ^ 1, curve, error)));
}

static bool faulty_climb(struct curves *curves, const mpz_t multiplier, struct range bits,
                         struct error *error) {
    return injection.real_curves.climb(curves, multiplier, bits, error) &&
           strike_ladder(curves, bits.count, error);
}

static bool faulty_run(struct curves *curves, const struct product *products, size_t count,
                       struct error *error) {
    enum { PRODUCTS_A_STEP = 10 };
    return injection.real_curves.run(curves, products, count, error) &&
           strike_ladder(curves, count / PRODUCTS_A_STEP, error);
}

static struct curves *open_faulty_curves(struct device *device, const struct curves_request *request,
                                         struct error *error) {
    struct curves *curves = test_gpu()->open_curves(device, request, error);
    injection.real_curves = *curves;
    injection.curve_count = request_curves(request);
    injection.position = 0;
    curves->climb = faulty_climb;
    curves->run = faulty_run;
    return curves;
}

// Returns whether the piece was finished. The driver is to be cleared.
static bool run_with(struct injection fault, struct driver *driver, struct piece piece) {
    static struct device device;
    device = *test_gpu();
    device.open_ring = open_faulty_ring;
    device.open_curves = open_faulty_curves;
    injection = fault;
    driver_init(driver, &device, &piece, 1, fault.checkpoint_every > 0 ? fault.checkpoint_every : INFINITY);
    enum driver_event event;
    do
        event = driver_step(driver, &test_error);
    while (event != DRIVER_FINISHED && event != DRIVER_FAILED);
    return event == DRIVER_FINISHED;
}

static struct piece test_of(const char *text, uint64_t iterations) {
    struct piece piece = {.number = number_of(text), .parameters.iterations = iterations, .items = {0, 1}};
    piece.method = METHOD_LL.decides(&piece.number) ? &METHOD_LL : method_for(&piece.number);
    return piece;
}

static void assert_repaired(struct injection fault, struct piece piece, enum fault caught, const char *status,
                            const char *res64) {
    struct driver driver;
    assert_ok(run_with(fault, &driver, piece));
    assert_string_equal(row_label(driver.outcomes->chars, "status").chars, status);
    assert_string_equal(row_label(driver.outcomes->chars, "res64").chars, res64);
    const uint64_t *errors = driver.pieces->tally.errors; // the Jacobi check may be the first to see zeros
    assert_int_equal(errors[caught] + (caught == FAULT_DEGENERATE ? errors[FAULT_JACOBI] : 0), 1);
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
    assert_int_equal(driver.pieces->position, 0);
    driver_clear(&driver);
}

static struct piece test_by(const struct method *method, const char *text) {
    return (struct piece){.method = method, .number = number_of(text), .items = {0, 1}};
}

// Returns whether the residue is right, and counts the errors that were caught.
static bool survives_flip(const struct method *method, const char *text, uint64_t iterations,
                          const char *res64, uint64_t *caught) {
    struct driver driver;
    struct piece piece = test_by(method, text), again = test_by(method, text);
    piece.parameters.iterations = again.parameters.iterations = iterations;
    // With a checkpoint after every step, or with none. The first run counts the operations.
    struct injection fault = {FLIP, .checkpoint_every = iterations && random_below(2) ? 1e-9 : 0};
    assert_ok(run_with(fault, &driver, piece));
    assert_true(row_is(driver.outcomes->chars, "res64", res64));
    driver_clear(&driver);
    fault.at = 1 + random_below(injection.operations);
    assert_ok(run_with(fault, &driver, again));
    bool right = row_is(driver.outcomes->chars, "res64", res64);
    *caught += driver.pieces->tally.errors[FAULT_GERBICZ] + driver.pieces->tally.errors[FAULT_JACOBI];
    driver_clear(&driver);
    return right;
}

// A few of the runs are long enough for the GPU's ring.
TEST(a_thousand_flipped_bits_never_get_past_the_gerbicz_check) {
    uint64_t caught = 0;
    for (int trial = 0; trial < 1000; trial++) {
        if (trial % 200 == 0)
            assert_true(survives_flip(&METHOD_PRP, "M9697", 100, "6E9389E261D87497", &caught));
        else if (trial % 4 == 0)
            assert_true(survives_flip(&METHOD_PRP, "3*2^1000-1", 0, "0E4B9751F919CEF2", &caught));
        else if (trial % 4 == 1)
            assert_true(survives_flip(&METHOD_PROTH, "5*2^1015+1", 0, "2169C9EF9F36AF8A", &caught));
        else if (trial % 4 == 2)
            assert_true(survives_flip(&METHOD_PEPIN, "F10", 0, "E035DD28798E8098", &caught));
        else
            assert_true(survives_flip(&METHOD_PRP, "M523", 20, "3C41E0917AF7D648", &caught));
    }
    print_message("caught: %d\n", (int)caught);
    assert_true(caught > 900); // the others struck a value that was no longer needed
}

TEST(the_jacobi_check_catches_about_half_and_mends_those) {
    uint64_t caught = 0, right = 0;
    for (int trial = 0; trial < 200; trial++)
        right += survives_flip(&METHOD_LL, "M523", 0, "42154E4AB2F76FAF", &caught);
    print_message("caught: %d, right: %d\n", (int)caught, (int)right);
    assert_true(caught > 60 && right >= caught);
}

// Saved after every step, a wrong value is audited with no squaring in between.
TEST(no_wrong_value_becomes_a_mark_that_cannot_be_left) {
    for (int trial = 0; trial < 40; trial++) {
        struct driver driver;
        assert_ok(run_with((struct injection){FLIP, 2 + random_below(2), .checkpoint_every = 1e-9}, &driver,
                           test_of("M131", 0)));
        assert_true(driver.pieces->tally.errors[FAULT_JACOBI] <= 1);
        driver_clear(&driver);
    }
}

TEST(zeroed_data_is_no_prime_in_the_other_lucas_tests) {
    for (uint64_t at = 996; at <= 998; at++)
        assert_repaired((struct injection){ZEROS, at, .strikes = 1}, test_by(&METHOD_LLR, "3*2^1000-1"),
                        FAULT_DEGENERATE, "composite", "75B1B346F44CE145");
    assert_repaired((struct injection){ZEROS, 100, .strikes = 1}, test_by(&METHOD_LUCAS5, "F9"),
                    FAULT_DEGENERATE, "composite", "21524E3BDCB55B71");
}

static struct piece batch(uint64_t param) {
    return (struct piece){.method = &METHOD_ECM,
                          .number = number_of("M127*M107"),
                          .parameters = {.b1 = 200, .param = param},
                          .items = {1000, 5}};
}

static void disturb_ladders(uint64_t param) {
    struct driver clean, driver;
    assert_ok(run_with((struct injection){.kind = WRONG_BIT}, &clean, batch(param)));
    assert_int_equal(clean.pieces->tally.errors[FAULT_LADDER], 0);
    for (int trial = 0; trial < 100; trial++) {
        struct injection fault = {trial % 10 ? WRONG_BIT : ZERO_POINT,
                                  2 + random_below(clean.pieces->length - 1), .strikes = 1};
        assert_ok(run_with(fault, &driver, batch(param)));
        assert_int_equal(driver.pieces->tally.errors[FAULT_LADDER], 1);
        assert_memory_equal(driver.pieces->state->bytes, clean.pieces->state->bytes,
                            clean.pieces->state->size);
        driver_clear(&driver);
    }
    driver_clear(&clean);
}

TEST(every_disturbed_ladder_is_caught_and_done_again) {
    disturb_ladders(PARAM_GPU);
    disturb_ladders(PARAM_SUYAMA);
}

RUN_TESTS(CASE(a_thousand_flipped_bits_never_get_past_the_gerbicz_check),
          CASE(the_jacobi_check_catches_about_half_and_mends_those),
          CASE(no_wrong_value_becomes_a_mark_that_cannot_be_left),
          CASE(zeroed_data_is_no_prime_in_the_other_lucas_tests),
          CASE(too_short_a_transform_is_replaced_by_a_longer_one), CASE(not_a_number_is_caught),
          CASE(zeroed_data_is_never_a_prime), CASE(zeroed_data_does_not_hide_a_prime),
          CASE(a_device_that_keeps_failing_is_given_up),
          CASE(every_disturbed_ladder_is_caught_and_done_again))
