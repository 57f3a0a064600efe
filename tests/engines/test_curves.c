// Both curves engines against a ladder in plain GMP arithmetic, written from the textbook formulas.
#include "support.h"

#include "engines/ladder_shape.h"

// Doubles (x : z) and adds it to (other_x : other_z), on the curve with A = 4 d - 2.
static void reference_step(mpz_t x, mpz_t z, mpz_t other_x, mpz_t other_z, const mpz_t a, const mpz_t n) {
    mpz_t u, v;
    mpz_inits(u, v, NULL);
    mpz_mul(u, x, other_x);
    mpz_submul(u, z, other_z);
    mpz_mul(v, x, other_z);
    mpz_submul(v, z, other_x);
    mpz_powm_ui(other_x, u, 2, n);
    mpz_powm_ui(other_z, v, 2, n);
    mpz_mul_ui(other_z, other_z, 2);

    mpz_mul(u, x, z);
    mpz_mul(x, x, x);
    mpz_mul(z, z, z);
    mpz_sub(v, x, z);
    mpz_add(z, z, x);
    mpz_addmul(z, a, u);
    mpz_mul(z, z, u);
    mpz_mul_ui(z, z, 4);
    mpz_mod(z, z, n);
    mpz_powm_ui(x, v, 2, n);
    mpz_clears(u, v, NULL);
}

static void check_curve(struct points before, struct points after, size_t curve, uint64_t sigma,
                        const mpz_t n, const mpz_t multiplier, struct range bits) {
    mpz_t a, got[COORDINATES], expected[COORDINATES];
    mpz_init_set_ui(a, UINT64_C(1) << 30);
    mpz_invert(a, a, n);
    mpz_mul_ui(a, a, sigma);
    mpz_sub_ui(a, a, 2);
    for (enum coordinate c = X1; c < COORDINATES; c++) {
        mpz_inits(got[c], expected[c], NULL);
        points_get(expected[c], before, curve, c);
        points_get(got[c], after, curve, c);
        assert_true(mpz_cmp(got[c], n) < 0);
    }
    for (uint64_t bit = range_end(bits); bit-- > bits.first;) {
        int doubled = mpz_tstbit(multiplier, bit) ? X2 : X1, other = X2 - doubled;
        reference_step(expected[doubled], expected[doubled + 1], expected[other], expected[other + 1], a, n);
    }
    for (enum coordinate x = X1; x <= X2; x += 2) { // the same points, though not the same coordinates
        assert_true(mpz_sgn(got[x]) || mpz_sgn(got[x + 1]));
        mpz_mul(a, got[x], expected[x + 1]);
        mpz_submul(a, got[x + 1], expected[x]);
        assert_true(mpz_divisible_p(a, n));
    }
    for (enum coordinate c = X1; c < COORDINATES; c++)
        mpz_clears(got[c], expected[c], NULL);
    mpz_clear(a);
}

static void check_batch(struct device *device, const mpz_t n, size_t count, uint64_t steps) {
    struct range sigmas = {UINT32_MAX - count + 1, count}, bits = {random_below(200), steps};
    size_t size = count * COORDINATES * integer_width(mpz_sizeinbase(n, 2));
    struct blob *blobs[] = {blob_new(size), blob_new(size)};
    struct points before = points_in(blobs[0], count), after = points_in(blobs[1], count);
    mpz_t value;
    mpz_init(value);
    for (size_t curve = 0; curve < count; curve++) {
        for (enum coordinate c = X1; c < COORDINATES; c++) {
            mpz_urandomb(value, test_random(),
                         curve % 2 ? 16 : mpz_sizeinbase(n, 2) - 1); // so some are near N
            mpz_sub(value, n, value);
            mpz_sub_ui(value, value, 1);
            points_set(before, curve, c, value);
        }
    }
    mpz_urandomb(value, test_random(), range_end(bits));
    mpz_setbit(value, range_end(bits));
    struct range later = {bits.first, steps / 3}, earlier = {range_end(later), steps - later.count};

    struct curves *curves = device->open_curves(device, n, sigmas, &test_error);
    assert_ok(curves && curves->load(curves, before, &test_error) &&
              curves->advance(curves, value, earlier, &test_error) &&
              curves->advance(curves, value, later, &test_error) &&
              curves->store(curves, after, &test_error));
    assert_string_equal(curves->device_name, profile_name(&device->profile));
    curves->close(curves);
    for (size_t curve = count; curve--; curve -= MIN(curve, count / 200))
        check_curve(before, after, curve, sigmas.first + curve, n, value, bits);
    mpz_clear(value);
    blob_release(blobs[0]);
    blob_release(blobs[1]);
}

// With all bits set, with few, and with random ones.
static void check_size(struct device *device, uint64_t bits, size_t count) {
    mpz_t n;
    mpz_init(n);
    for (int shape = 0; shape < 3; shape++) {
        mpz_urandomb(n, test_random(), shape == 2 ? bits - 1 : 8);
        mpz_setbit(n, 0);
        if (shape == 0)
            mpz_neg(n, n);
        mpz_fdiv_r_2exp(n, n, bits);
        mpz_setbit(n, bits - 1);
        check_batch(device, n, count, 40);
    }
    mpz_clear(n);
}

TEST(gmp_engine_agrees_around_every_limb_boundary) {
    static const uint64_t sizes[] = {31,  58,  59,  64,  65,  122, 128,  186,  192,
                                     250, 256, 257, 506, 512, 513, 3520, 3578, 3584};
    struct device cpu;
    device_open_cpu(&cpu);
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        check_size(&cpu, sizes[i], 3);
}

TEST(kernel_agrees_at_every_limb_count) {
    for (unsigned limbs = 2; limbs <= LADDER_MOST_LIMBS; limbs++) {
        uint64_t most_bits = 32 * limbs - LADDER_SPARE_BITS;
        assert_int_equal(ladder_limbs(most_bits), limbs);
        check_size(test_gpu(), most_bits, 5);
        check_size(test_gpu(), most_bits - 31, 2);
    }
}

TEST(kernel_agrees_on_a_full_card_and_a_little_more) {
    static const uint64_t sizes[] = {248, 641, 1018};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        check_size(test_gpu(), sizes[i], ladder_capacity(&test_gpu()->profile, ladder_limbs(sizes[i])) + 37);
}

TEST(a_long_stretch_crosses_the_window_of_the_multiplier) {
    mpz_t n;
    mpz_init_set_str(n, "170141183460469231731687303715884105727", 10);
    check_batch(test_gpu(), n, 2, 200000);
    mpz_clear(n);
}

TEST(a_smaller_card_gets_a_smaller_launch) {
    struct device small = *test_gpu();
    small.profile.card.shared_per_block = small.profile.card.shared_per_multiprocessor = 32 << 10;
    small.profile.memory = 10 << 10;
    assert_true(ladder_grid(&small.profile.card, LADDER_MOST_LIMBS, 1000).shared_bytes <= 32 << 10);
    assert_int_equal(ladder_capacity(&small.profile, LADDER_MOST_LIMBS), 20);
    check_size(&small, LADDER_MOST_BITS, 70);
}

RUN_TESTS(CASE(gmp_engine_agrees_around_every_limb_boundary), CASE(kernel_agrees_at_every_limb_count),
          CASE(kernel_agrees_on_a_full_card_and_a_little_more),
          CASE(a_long_stretch_crosses_the_window_of_the_multiplier),
          CASE(a_smaller_card_gets_a_smaller_launch))
