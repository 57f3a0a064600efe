// Both curves engines against plain GMP arithmetic: the ladder by the textbook formulas, and random products.
#include "support.h"

#include "engines/curves_gpu.h"

enum { GROUPS = 3, CELLS = CELL_FIRST_FREE + 4, MOST_CHECKED = 100 };
static const struct curves_shape ON_CPU = {0};

// An engine, and what its cells should hold for some of its curves.
struct trial {
    struct curves *curves;
    mpz_t moduli[GROUPS];
    size_t count, checked;
    struct sample {
        size_t curve;
        mpz_srcptr n;
        mpz_t cells[CELLS];
    } samples[MOST_CHECKED];
};

// With all bits set, with few, or with random ones.
static void make_modulus(mpz_t n, uint64_t bits, uint64_t pattern) {
    mpz_urandomb(n, test_random(), pattern == 2 ? bits - 1 : 8);
    mpz_setbit(n, 0);
    if (pattern == 0)
        mpz_neg(n, n);
    mpz_fdiv_r_2exp(n, n, bits);
    mpz_setbit(n, bits - 1);
}

// Near N, with long runs of ones and zeros, or anywhere.
static void make_value(mpz_t value, const mpz_t n) {
    uint64_t pattern = random_below(3), bits = mpz_sizeinbase(n, 2) - 1;
    (pattern == 1 ? mpz_rrandomb : mpz_urandomb)(value, test_random(), pattern ? bits : 16);
    mpz_add_ui(value, value, 1);
    if (!pattern)
        mpz_sub(value, n, value);
    mpz_mod(value, value, n);
}

static void load_cell(struct trial *trial, unsigned cell, size_t groups) {
    mpz_t value;
    mpz_init(value);
    for (size_t curve = 0; curve < trial->count; curve++) {
        if (cell == CELL_SIGMA)
            mpz_set_ui(value, UINT32_MAX - curve);
        else
            make_value(value, trial->moduli[curve / (trial->count / groups)]);
        column_set(trial->curves, curve, value);
    }
    for (struct sample *sample = trial->samples; sample < trial->samples + trial->checked; sample++)
        mpz_set(sample->cells[cell], column_view((mpz_t){0}, trial->curves, sample->curve));
    assert_ok(trial->curves->load(trial->curves, cell, &test_error));
    mpz_clear(value);
}

// The groups have `each` curves. The last of several has a shorter modulus.
static void open_trial(struct trial *trial, struct device *device, struct curves_shape shape, uint64_t bits,
                       size_t groups, size_t each) {
    struct curve_group list[GROUPS];
    for (size_t i = 0; i < GROUPS; i++) {
        mpz_init(trial->moduli[i]);
        make_modulus(trial->moduli[i], i == GROUPS - 1 ? bits - bits / 5 : bits,
                     groups > 1 ? i : random_below(3));
        list[i] = (struct curve_group){trial->moduli[i], each};
    }
    struct curves_request request = {list, groups, CELLS};
    trial->curves =
        shape.team ? curves_gpu_open(device, &request, shape, &test_error) : curves_gmp_open(&request);
    assert_ok(trial->curves);
    trial->count = groups * each;
    trial->checked = MIN(trial->count, MOST_CHECKED);
    for (size_t i = 0; i < trial->checked; i++) {
        struct sample *sample = &trial->samples[i];
        sample->curve = trial->count - 1 - i * (trial->count / trial->checked);
        sample->n = trial->moduli[sample->curve / each];
        for (unsigned cell = 0; cell < CELLS; cell++)
            mpz_init(sample->cells[cell]);
    }
    for (unsigned cell = 0; cell < CELLS; cell++)
        if (cell != CELL_MODULUS)
            load_cell(trial, cell, groups);
}

static void close_trial(struct trial *trial) {
    trial->curves->close(trial->curves);
    for (size_t i = 0; i < trial->checked * CELLS; i++)
        mpz_clear(trial->samples[i / CELLS].cells[i % CELLS]);
    for (size_t i = 0; i < GROUPS; i++)
        mpz_clear(trial->moduli[i]);
}

// Doubles (x : z) and adds it to (other_x : other_z), on the curve with this A.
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

static void reference_ladder(struct sample *sample, const mpz_t multiplier, struct range bits) {
    mpz_t a, *cells = sample->cells;
    mpz_init_set_ui(a, UINT64_C(1) << 30);
    mpz_invert(a, a, sample->n);
    mpz_mul(a, a, cells[CELL_SIGMA]);
    mpz_sub_ui(a, a, 2);
    for (uint64_t bit = range_end(bits); bit-- > bits.first;) {
        int doubled = mpz_tstbit(multiplier, bit) ? CELL_X2 : CELL_X1, other = CELL_X2 - doubled;
        reference_step(cells[doubled], cells[doubled + 1], cells[other], cells[other + 1], a, sample->n);
    }
    mpz_clear(a);
}

// A value of the cell that was last stored.
static void fetch(mpz_t got, const struct trial *trial, const struct sample *sample) {
    mpz_set(got, column_view((mpz_t){0}, trial->curves, sample->curve));
    mpz_t quotient;
    mpz_init(quotient);
    mpz_tdiv_qr(quotient, got, got, sample->n);
    assert_true(mpz_cmp_ui(quotient, 4) < 0);
    mpz_clear(quotient);
}

// The points must be the same, though their coordinates are not.
static void compare_points(struct trial *trial, unsigned x) {
    struct sample *end = trial->samples + trial->checked;
    mpz_t got, cross[MOST_CHECKED];
    mpz_init(got);
    assert_ok(trial->curves->store(trial->curves, x, &test_error));
    for (struct sample *sample = trial->samples; sample < end; sample++) {
        fetch(got, trial, sample);
        mpz_init(cross[sample - trial->samples]);
        mpz_mul(cross[sample - trial->samples], got, sample->cells[x + 1]);
        mpz_set(sample->cells[x + 1], got);
    }
    assert_ok(trial->curves->store(trial->curves, x + 1, &test_error));
    for (struct sample *sample = trial->samples; sample < end; sample++) {
        fetch(got, trial, sample);
        assert_true(mpz_sgn(got) || mpz_sgn(sample->cells[x + 1]));
        mpz_submul(cross[sample - trial->samples], got, sample->cells[x]);
        assert_true(mpz_divisible_p(cross[sample - trial->samples], sample->n));
        mpz_clear(cross[sample - trial->samples]);
    }
    mpz_clear(got);
}

static void check_ladder(struct trial *trial, uint64_t steps) {
    struct range bits = {random_below(200), steps}, later = {bits.first, steps / 3},
                 earlier = {range_end(later), steps - later.count};
    mpz_t multiplier;
    mpz_init(multiplier);
    mpz_urandomb(multiplier, test_random(), range_end(bits));
    mpz_setbit(multiplier, range_end(bits));
    assert_ok(trial->curves->climb(trial->curves, multiplier, earlier, &test_error) &&
              trial->curves->climb(trial->curves, multiplier, later, &test_error));
    for (size_t i = 0; i < trial->checked; i++)
        reference_ladder(&trial->samples[i], multiplier, bits);
    compare_points(trial, CELL_X1);
    compare_points(trial, CELL_X2);
    mpz_clear(multiplier);
}

static unsigned short random_cell(void) {
    return (unsigned short)(CELL_FIRST_FREE + random_below(CELLS - CELL_FIRST_FREE));
}

// No cell is taken from itself, or all would soon be zero.
static struct term random_term(void) {
    struct term term = {random_cell(), random_cell(), (short)((int)random_below(3) - 1)};
    term.sign = (short)(term.first == term.second ? abs(term.sign) : term.sign);
    return term;
}

static void reference_products(struct sample *sample, const struct product *products, size_t count,
                               uint64_t radix_bits) {
    mpz_t inverse, terms[2];
    mpz_inits(inverse, terms[0], terms[1], NULL);
    mpz_setbit(inverse, radix_bits);
    mpz_invert(inverse, inverse, sample->n);
    for (const struct product *product = products; product < products + count; product++) {
        for (int side = 0; side < 2; side++) {
            struct term term = side ? product->right : product->left;
            mpz_mul_si(terms[side], sample->cells[term.second], term.sign);
            mpz_add(terms[side], terms[side], sample->cells[term.first]);
        }
        mpz_mul(terms[0], terms[0], terms[1]);
        mpz_mul(terms[0], terms[0], inverse);
        mpz_mod(sample->cells[product->to], terms[0], sample->n);
    }
    mpz_clears(inverse, terms[0], terms[1], NULL);
}

// Among them are squares, and runs of products in place as in stage 2.
static void check_products(struct trial *trial, size_t count) {
    struct product *products = allocate(count, sizeof *products);
    for (size_t i = 0; i < count; i++) {
        struct product *product = &products[i];
        *product = (struct product){random_term(), random_term(), random_cell()};
        if (random_below(4) == 0)
            product->right = product->left;
        else if (i && random_below(2))
            product->left = (struct term){.first = product->to = product[-1].to};
    }
    assert_ok(trial->curves->run(trial->curves, products, count, &test_error));
    for (size_t i = 0; i < trial->checked; i++)
        reference_products(&trial->samples[i], products, count, trial->curves->radix_bits);
    mpz_t got;
    mpz_init(got);
    for (unsigned cell = CELL_FIRST_FREE; cell < CELLS; cell++) {
        assert_ok(trial->curves->store(trial->curves, cell, &test_error));
        for (size_t i = 0; i < trial->checked; i++) {
            fetch(got, trial, &trial->samples[i]);
            assert_integer_equal(got, trial->samples[i].cells[cell]);
        }
    }
    mpz_clear(got);
    free(products);
}

static void check(struct device *device, struct curves_shape shape, uint64_t bits, size_t groups, size_t each,
                  uint64_t steps) {
    static struct trial trial;
    open_trial(&trial, device, shape, bits, groups, each);
    check_ladder(&trial, steps);
    check_products(&trial, steps);
    close_trial(&trial);
}

// At both ends of the sizes that the shape holds.
static void check_shape(struct curves_shape shape, uint64_t steps) {
    uint64_t most = UINT64_C(32) * shape.team * shape.limbs - SPARE_BITS;
    assert_int_equal(shape_with_team(most, shape.team, shape.mixed).limbs, shape.limbs);
    for (int round = 0; round < (shape.mixed ? 1 : 4); round++) {
        check(test_gpu(), shape, most, shape.mixed ? GROUPS : 1, 2, steps);
        check(test_gpu(), shape, most - UINT64_C(32) * shape.team + 1, shape.mixed ? GROUPS : 1, 1, steps);
    }
}

TEST(gmp_engine_agrees_around_every_limb_boundary) {
    static const uint64_t sizes[] = {31,  58,  59,  64,  65,  122,  128,  186,  192,  250,
                                     256, 257, 506, 512, 513, 3520, 3578, 3584, 32768};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        check(NULL, ON_CPU, sizes[i], GROUPS, 2, 40);
}

// Each shape takes a compilation, so the quick suite has a sample of them.
TEST(solo_kernels_agree) {
    for (unsigned limbs = 2; limbs <= SOLO_MOST_LIMBS; limbs++) {
        if (test_is_long() || limbs < 5 || limbs % 8 == 0 || limbs == 13 || limbs == 21)
            check_shape((struct curves_shape){1, limbs, false}, 40);
        if (test_is_long() || limbs == 2 || limbs == 15 || limbs == 32)
            check_shape((struct curves_shape){1, limbs, true}, 40);
    }
}

TEST(team_kernels_agree) {
    static const unsigned shapes[][2] = {{2, 4},  {2, 17}, {2, 32}, {4, 5},  {4, 8},
                                         {8, 16}, {16, 7}, {32, 4}, {32, 33}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        check_shape((struct curves_shape){shapes[i][0], shapes[i][1], true}, shapes[i][0] < 16 ? 40 : 6);
    for (unsigned limbs = 4; test_is_long() && limbs <= 32; limbs++)
        check_shape((struct curves_shape){2U << limbs % 5, limbs, true}, 12);
}

TEST(every_size_and_count_has_a_shape_that_holds_it) {
    const struct gpu_card *card = &test_gpu()->profile.card;
    for (uint64_t bits = 2; bits <= 32768; bits++) {
        struct curves_shape shape = shape_for(card, bits, UINT64_C(1) << bits % 20, bits % 3 == 0);
        assert_true(UINT64_C(32) * shape.team * shape.limbs >= bits + SPARE_BITS && shape.limbs <= 33);
        assert_true(shape.mixed || (shape.team == 1 && bits % 3));
    }
    assert_true(shape_for(card, 505, 8, false).team > 1);
    assert_int_equal(shape_for(card, 248, curves_capacity(&test_gpu()->profile, 248), false).team, 1);
}

TEST(kernels_agree_on_a_full_card_and_a_little_more) {
    static const uint64_t sizes[] = {248, 641, 1018, 2042};
    const struct profile *profile = &test_gpu()->profile;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        uint64_t curves = curves_capacity(profile, sizes[i]);
        check(test_gpu(), shape_for(&profile->card, sizes[i], curves, false), sizes[i], 1, curves + 37, 12);
    }
}

TEST(a_long_stretch_crosses_the_windows_of_a_launch) {
    check(test_gpu(), shape_with_team(122, 1, false), 122, 1, 2, 200000);
}

TEST(a_smaller_card_gets_a_smaller_launch) {
    struct device small = *test_gpu();
    small.profile.card.shared_per_block = small.profile.card.shared_per_multiprocessor = 32 << 10;
    small.profile.memory = 1 << 20;
    struct curves_shape shape = shape_with_team(1018, 1, false);
    assert_true(shape_grid(&small.profile.card, shape, 1000, true).shared_bytes <= 32 << 10);
    uint64_t curves = curves_capacity(&small.profile, 1018);
    struct curves_pace pace = curves_pace(&small.profile, 1018, curves);
    assert_true(pace.most_cells * pace.cell_bytes <= small.profile.memory);
    check(&small, shape, 1018, 1, 70, 12);
}

RUN_TESTS(CASE(gmp_engine_agrees_around_every_limb_boundary), CASE(solo_kernels_agree),
          CASE(team_kernels_agree), CASE(every_size_and_count_has_a_shape_that_holds_it),
          CASE(kernels_agree_on_a_full_card_and_a_little_more),
          CASE(a_long_stretch_crosses_the_windows_of_a_launch), CASE(a_smaller_card_gets_a_smaller_launch))
