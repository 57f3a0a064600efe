// Both ring engines against plain GMP arithmetic.
#include "support.h"

#include <inttypes.h>
#include <math.h>

#include "engines/ring_cufft.h"
#include "engines/transform_layout.h"

enum { MOST_MEMBERS = 3 };

enum pattern { RANDOM, RUNS_OF_ONES, MINUS_ONE, ZERO, PATTERNS };

static void make_value(mpz_t x, enum pattern pattern, const mpz_t n) {
    if (pattern == RANDOM)
        mpz_urandomm(x, test_random(), n);
    else if (pattern == RUNS_OF_ONES)
        mpz_rrandomb(x, test_random(), mpz_sizeinbase(n, 2) - 1);
    else
        mpz_set_si(x, pattern == MINUS_ONE ? -1 : 0);
    mpz_mod(x, x, n);
}

// Returns the largest round-off.
static double check_chain(struct ring *ring, const struct ring_request *request, enum pattern pattern,
                          unsigned times, int addend) {
    mpz_t n, got, expected[MOST_MEMBERS];
    mpz_inits(n, got, NULL);
    for (size_t member = 0; member < request->count; member++) {
        mpz_init(expected[member]);
        number_value(n, &request->moduli[member]);
        make_value(expected[member], pattern, n);
        assert_ok(ring->load(ring, 0, member, expected[member], &test_error));
        assert_ok(ring->store(ring, 0, member, got, &test_error));
        assert_integer_equal(got, expected[member]);
    }
    assert_ok(ring->square(ring, times, addend, &test_error));
    double worst = 0, roundoff;
    for (size_t member = 0; member < request->count; member++) {
        number_value(n, &request->moduli[member]);
        for (unsigned i = 0; i < times; i++) {
            mpz_set_si(got, addend);
            mpz_addmul(got, expected[member], expected[member]);
            mpz_mod(expected[member], got, n);
        }
        assert_ok(ring->roundoff(ring, &roundoff, &test_error));
        // Lengths are chosen for random words. Regular ones may overrun them, and then that must show.
        assert_true(roundoff < ROUNDOFF_LIMIT || pattern == RUNS_OF_ONES);
        worst = fmax(worst, roundoff);
        assert_ok(ring->store(ring, 0, member, got, &test_error));
        if (roundoff < ROUNDOFF_LIMIT)
            assert_integer_equal(got, expected[member]);
        mpz_clear(expected[member]);
    }
    mpz_clears(n, got, NULL);
    return worst;
}

// Slot 1 is multiplied by a copy of slot 0, and by itself.
static void check_products(struct ring *ring, const struct ring_request *request) {
    mpz_t n, a[MOST_MEMBERS], b[MOST_MEMBERS], got;
    mpz_inits(n, got, NULL);
    for (size_t member = 0; member < request->count; member++) {
        mpz_inits(a[member], b[member], NULL);
        number_value(n, &request->moduli[member]);
        make_value(a[member], RANDOM, n);
        make_value(b[member], RANDOM, n);
        assert_ok(ring->load(ring, 0, member, a[member], &test_error) &&
                  ring->load(ring, 1, member, b[member], &test_error));
    }
    assert_ok(ring->multiply(ring, 1, 0, &test_error) && ring->multiply(ring, 1, 1, &test_error) &&
              ring->multiply(ring, 1, 0, &test_error) && ring->copy(ring, 0, 1, &test_error));
    for (size_t member = 0; member < request->count; member++) {
        number_value(n, &request->moduli[member]);
        mpz_mul(b[member], b[member], a[member]);
        mpz_mul(b[member], b[member], b[member]);
        mpz_mul(b[member], b[member], a[member]);
        mpz_mod(b[member], b[member], n);
        assert_ok(ring->store(ring, 0, member, got, &test_error));
        assert_integer_equal(got, b[member]);
        mpz_clears(a[member], b[member], NULL);
    }
    mpz_clears(n, got, NULL);
}

// The first shifts put the addend in the first and in the last word.
static void check_shifts(struct ring *ring, const struct number *modulus) {
    enum { TIMES = 37 };
    const uint64_t shifts[] = {(modulus->n + 1) / 2, modulus->n / 2, random_below(modulus->n)};
    mpz_t n, x, got;
    mpz_inits(n, x, got, NULL);
    number_value(n, modulus);
    for (size_t i = 0; i < COUNT_OF(shifts); i++) {
        make_value(x, RANDOM, n);
        mpz_mul_2exp(got, x, shifts[i]);
        mpz_mod(got, got, n);
        assert_ok(ring->load(ring, 0, 0, got, &test_error) &&
                  ring->shift_addend(ring, 0, shifts[i], &test_error) &&
                  ring->square(ring, TIMES, -2, &test_error) && ring->store(ring, 0, 0, got, &test_error));
        for (int step = 0; step < TIMES; step++) {
            mpz_mul(x, x, x);
            mpz_sub_ui(x, x, 2);
            mpz_mod(x, x, n);
        }
        mpz_mul_2exp(x, x, shift_after(shifts[i], TIMES, modulus->n));
        mpz_mod(x, x, n);
        assert_integer_equal(got, x);
    }
    mpz_clears(n, x, got, NULL);
}

static void check_and_close(struct ring *ring, const struct ring_request *request) {
    assert_ok(ring);
    if (number_is_mersenne(request->moduli))
        check_shifts(ring, request->moduli);
    check_products(ring, request);
    for (enum pattern pattern = RANDOM; pattern < PATTERNS; pattern++) {
        check_chain(ring, request, pattern, 3, 0);
        check_chain(ring, request, pattern, pattern == RANDOM ? 37 : 3, -2); // 37 takes both graphs
    }
    ring->close(ring);
}

static struct number form(uint64_t k, uint64_t n, int c) {
    struct number number;
    number_init(&number);
    mpz_set_ui(number.k, k);
    number_set_form(&number, number.k, n, c);
    return number;
}

TEST(gmp_engine_agrees) {
    static const char *const moduli[] = {
        "5", "7", "M89", "F7", "3*2^200-1", "(2^70+1)*2^90+1", "(3^90)*2^64-1"};
    for (size_t i = 0; i < COUNT_OF(moduli); i++) {
        struct number modulus = number_of(moduli[i]);
        struct ring_request request = {&modulus, 1, 0, 2};
        check_and_close(ring_gmp_open(&request), &request);
        number_clear(&modulus);
    }
}

TEST(transform_agrees_for_every_size_of_k) {
    static const uint64_t ks[] = {1, 3, 5, 1001, 21181, 1000003, 536870911, 4294967311};
    for (size_t i = 0; i < COUNT_OF(ks); i++) {
        for (int c = -1; c <= 1; c += 2) {
            struct number modulus = form(ks[i], 4096 + random_below(ks[i] < 2000 ? 50000 : 12000), c);
            struct ring_request request = {&modulus, 1, 0, 2};
            uint64_t length = transform_least_length(&request);
            print_message("%" PRIu64 "*2^%" PRIu64 "%+d in %" PRIu64 " words\n", ks[i], modulus.n, c, length);
            assert_true(length > 0);
            check_and_close(ring_cufft_open(test_gpu(), &request, length, &test_error), &request);
            number_clear(&modulus);
        }
    }
}

TEST(transform_agrees_when_all_weights_are_one) {
    struct number modulus = number_of("F14");
    struct ring_request request = {&modulus, 1, 0, 2};
    check_and_close(ring_cufft_open(test_gpu(), &request, 1024, &test_error), &request);
    number_clear(&modulus);
}

TEST(members_of_a_batch_have_their_own_moduli) {
    for (int c = -1; c <= 1; c += 2) {
        struct number moduli[MOST_MEMBERS] = {form(1, 21701, c), form(1027, 21468, c), form(15, 9001, c)};
        struct ring_request request = {moduli, MOST_MEMBERS, 0, 2};
        check_and_close(test_gpu()->open_ring(test_gpu(), &request, &test_error), &request);
        check_and_close(ring_gmp_open(&request), &request);
        for (size_t member = 0; member < MOST_MEMBERS; member++)
            number_clear(&moduli[member]);
    }
}

// The largest odd n for which `length` is the least length, or 0.
static uint64_t largest_n(uint64_t k, int c, uint64_t length) {
    uint64_t low = 4096, high = 24 * length;
    while (high - low > 1) {
        struct number modulus = form(k, (low + high) / 2, c);
        uint64_t least = transform_least_length(&(struct ring_request){&modulus, 1, 0, 2});
        *(least <= length ? &low : &high) = modulus.n;
        number_clear(&modulus);
    }
    return low - 1 + low % 2;
}

TEST(every_length_holds_its_largest_number) {
    const uint64_t most = test_gpu_is_real() ? 1 << 19 : 1 << 12;
    double worst = 0;
    for (uint64_t length = 256; length <= most; length = transform_next_length(length)) {
        uint64_t k = random_below(2) ? 1 : 2 * random_below(16) + 1;
        int c = random_below(2) ? 1 : -1;
        struct number modulus = form(k, largest_n(k, c, length), c);
        struct ring_request request = {&modulus, 1, 0, 2};
        assert_int_equal(transform_least_length(&request), length);
        struct ring *ring = ring_cufft_open(test_gpu(), &request, length, &test_error);
        assert_ok(ring);
        double roundoff = check_chain(ring, &request, RANDOM, 2, -2);
        if (roundoff > 0.3)
            print_message("round-off %.3f for %" PRIu64 "*2^%" PRIu64 "%+d with %" PRIu64 " words\n",
                          roundoff, k, modulus.n, c, length);
        worst = fmax(worst, roundoff);
        ring->close(ring);
        number_clear(&modulus);
    }
    print_message("largest round-off: %.3f\n", worst);
    assert_true(worst > 0.05); // or the lengths are wasteful, or the watch is blind
}

TEST(too_short_a_transform_shows_in_the_roundoff) {
    struct number modulus = number_of("M9689");
    struct ring_request request = {&modulus, 1, 0, 2};
    mpz_t x;
    mpz_init(x);
    for (uint64_t length = 320; length <= 384; length += 64) { // far too short, and a little
        struct ring *ring = ring_cufft_open(test_gpu(), &request, length, &test_error);
        mpz_urandomb(x, test_random(), 9688);
        double roundoff = 0;
        assert_ok(ring && ring->load(ring, 0, 0, x, &test_error) && ring->square(ring, 3, 0, &test_error) &&
                  ring->roundoff(ring, &roundoff, &test_error));
        assert_false(roundoff < ROUNDOFF_LIMIT);
        ring->close(ring);
    }
    request.too_short = transform_least_length(&request);
    assert_true(transform_least_length(&request) > request.too_short);
    mpz_clear(x);
    number_clear(&modulus);
}

TEST(what_the_transform_does_not_cover_goes_to_gmp) {
    static const char *const moduli[] = {"M127", "(2^64+13)*2^9000+1", "(2^39+1)*2^100000+1"};
    for (size_t i = 0; i < COUNT_OF(moduli); i++) {
        struct number modulus = number_of(moduli[i]);
        struct ring *ring =
            test_gpu()->open_ring(test_gpu(), &(struct ring_request){&modulus, 1, 0, 2}, &test_error);
        assert_string_equal(ring->device_name, CPU_NAME);
        ring->close(ring);
        number_clear(&modulus);
    }
}

TEST(a_ring_that_does_not_fit_says_what_it_needs) {
    struct device small = *test_gpu();
    small.profile.memory = 1 << 20;
    struct number modulus = number_of("M57885161");
    assert_fails(small.open_ring(&small, &(struct ring_request){&modulus, 1, 0, 2}, &test_error),
                 "MiB of GPU memory");
    number_clear(&modulus);
}

RUN_TESTS(CASE(gmp_engine_agrees), CASE(transform_agrees_for_every_size_of_k),
          CASE(transform_agrees_when_all_weights_are_one), CASE(members_of_a_batch_have_their_own_moduli),
          CASE(every_length_holds_its_largest_number), CASE(too_short_a_transform_shows_in_the_roundoff),
          CASE(what_the_transform_does_not_cover_goes_to_gmp),
          CASE(a_ring_that_does_not_fit_says_what_it_needs))
