// The odds against those that GMP-ECM 7.0.5 prints, and the planner on made-up devices.
#include "support.h"

#include <math.h>

#include "engines/curves_shape.h"
#include "methods/ecm/ecm.h"
#include "methods/ecm/planner.h"

static const struct profile CPU = {0},
                            CARD = {true,
                                    {"card", "", 90, 132, 227 << 10, 228 << 10, UINT64_C(80) << 30, 1.98e9},
                                    UINT64_C(78) << 30,
                                    "",
                                    false};

static double expected_curves(uint64_t param, double b1, double b2, double digits) {
    return 1 /
           ecm_chance(&(struct parameters){.b1 = (uint64_t)b1, .b2 = (uint64_t)b2, .param = param}, digits);
}

TEST(expected_curves_agree_with_gmp_ecm_where_it_has_no_extension) {
    static const double rows[][4] = {{1e6, 0, 35, 17880},  {11e6, 0, 45, 103007},   {43e6, 0, 50, 174580},
                                     {1e6, 1e8, 35, 2073}, {11e6, 11e8, 45, 12452}, {43e6, 43e8, 50, 22254}};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_true(fabs(expected_curves(PARAM_GPU, rows[i][0], rows[i][1], rows[i][2]) / rows[i][3] - 1) <
                    0.02);
}

// At the smallest bounds GMP-ECM expects more curves than real ones need: 46 and 113. docs/ecm.md has the
// counts.
TEST(expected_curves_agree_with_a_count_of_real_finds) {
    assert_true(fabs(expected_curves(PARAM_GPU, 2000, 147396, 15) / 32.2 - 1) < 0.1);
    assert_true(fabs(expected_curves(PARAM_GPU, 11000, 1873422, 20) / 104 - 1) < 0.1);
}

// Its Brent-Suyama extension catches a little beyond B2, so it needs a few curves less.
TEST(expected_curves_are_near_gmp_ecms_at_its_default_bounds) {
    static const double rows[][5] = {{5e4, 12746592, 25, 274, 214},
                                     {25e4, 128992510, 30, 538, 430},
                                     {1e6, 1045563762, 35, 1116, 910},
                                     {3e6, 5706890290, 40, 2872, 2351},
                                     {11e6, 35133391030, 45, 5429, 4482},
                                     {43e6, 240490660426, 50, 9009, 7557},
                                     {11e7, 776278396540, 55, 21207, 17884},
                                     {26e7, 3178559884516, 60, 49588, 42057},
                                     {85e7, 15892628251516, 65, 81676, 69471},
                                     {29e8, 105101237217912, 70, 119095, 102212}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        for (int column = 3; column <= 4; column++) {
            double ratio =
                expected_curves(column == 3 ? PARAM_GPU : PARAM_SUYAMA, rows[i][0], rows[i][1], rows[i][2]) /
                rows[i][column];
            assert_true(1 < ratio && ratio < 1.15);
        }
    }
}

TEST(the_default_b2_beats_its_neighbours) {
    const struct profile *profiles[] = {&CPU, &CARD};
    for (size_t i = 0; i < COUNT_OF(profiles); i++) {
        struct venue venue = {profiles[i], 1, 1000, 505};
        struct parameters bounds = {.b1 = 1000000, .param = PARAM_GPU};
        uint64_t b2 = plan_b2(&venue, bounds), tried[] = {b2, b2 / 3, b2 * 3, 0};
        double seconds[COUNT_OF(tried)];
        for (size_t j = 0; j < COUNT_OF(tried); j++) {
            bounds.b2 = tried[j];
            seconds[j] = plan_seconds(&venue, &(struct work){bounds, (double)plan_usual_curves(&bounds)});
            assert_true(seconds[0] <= seconds[j]);
        }
    }
}

// Returns the last work of the way.
static struct work climb(const struct venue *venue, struct works *past, double goal) {
    struct work work = {0};
    for (uint64_t b1 = 0; !ecm_has_reached(past, goal); b1 = work.bounds.b1) {
        work = plan_work(venue, past, goal, (struct parameters){.param = PARAM_GPU});
        assert_true(work.bounds.b1 > b1 && work.bounds.b2 > work.bounds.b1 && work.curves >= 1);
        APPEND(past->list, work);
    }
    assert_true(fabs(ecm_t_level(past) - goal) < 0.1);
    return work;
}

TEST(the_way_to_a_level_suits_the_devices_and_counts_the_past) {
    struct works on_cpu = {0}, on_cards = {0}, credited = {0};
    struct work slow = climb(&(struct venue){&CPU, 1, 1, 505}, &on_cpu, 40);
    struct work wide = climb(&(struct venue){&CARD, 8, 1, 505}, &on_cards, 40);
    assert_true(wide.curves > 4 * slow.curves && 2 * wide.bounds.b1 < slow.bounds.b1);

    APPEND(credited.list, (struct work){slow.bounds, slow.curves / 2});
    struct work rest = climb(&(struct venue){&CPU, 1, 1, 505}, &credited, 40);
    assert_int_equal(credited.list.count, 2);
    assert_true(rest.curves < 0.7 * slow.curves);
    free(on_cpu.list.items);
    free(on_cards.list.items);
    free(credited.list.items);
}

TEST(a_handful_of_curves_is_left_to_the_host_unless_the_card_was_asked_for) {
    struct profile insisted = CARD;
    insisted.gpu_only = true;
    assert_true(!curves_suit_gpu(&CARD, 505, 1) && curves_suit_gpu(&CARD, 505, 32) &&
                curves_suit_gpu(&insisted, 505, 1));
}

TEST(the_highest_level_has_a_plan) {
    struct works past = {0};
    assert_true(climb(&(struct venue){&CARD, 1, 1, ECM_MOST_BITS}, &past, 70).bounds.b1 <= ECM_MOST_B1);
    free(past.list.items);
}

RUN_TESTS(CASE(expected_curves_agree_with_a_count_of_real_finds),
          CASE(expected_curves_agree_with_gmp_ecm_where_it_has_no_extension),
          CASE(expected_curves_are_near_gmp_ecms_at_its_default_bounds),
          CASE(the_default_b2_beats_its_neighbours),
          CASE(the_way_to_a_level_suits_the_devices_and_counts_the_past),
          CASE(a_handful_of_curves_is_left_to_the_host_unless_the_card_was_asked_for),
          CASE(the_highest_level_has_a_plan))
