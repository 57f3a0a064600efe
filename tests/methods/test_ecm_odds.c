#include "support.h"

#include <math.h>

#include "methods/ecm/odds.h"

// What GMP-ECM 7.0.5 expects for parametrization 3 with no stage 2.
TEST(expected_curves_agree_with_gmp_ecm) {
    static const struct {
        uint64_t b1;
        double digits, curves;
    } rows[] = {{1000000, 35, 17880}, {11000000, 45, 103007}, {43000000, 50, 174580}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_true(fabs(ecm_chance(rows[i].b1, rows[i].digits) * rows[i].curves - 1) < 0.02);
        assert_true(fabs((double)ecm_default_curves(rows[i].b1) / rows[i].curves - 1) < 0.02);
    }
}

RUN_TESTS(CASE(expected_curves_agree_with_gmp_ecm))
