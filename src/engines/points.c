#include "engines/points.h"

void points_copy(struct points to, struct points from, const mpz_t n) {
    mpz_t value;
    mpz_init(value);
    for (size_t curve = 0; curve < to.curves; curve++) {
        for (enum coordinate coordinate = X1; coordinate < COORDINATES; coordinate++) {
            points_get(value, from, curve, coordinate);
            if (mpz_cmp(value, n) >= 0)
                mpz_tdiv_r(value, value, n);
            points_set(to, curve, coordinate, value);
        }
    }
    mpz_clear(value);
}
