#include "methods/ecm/odds.h"

#include <math.h>
#include <pthread.h>

#include "methods/ecm/ecm.h"

enum { GRID = 256, MOST_U = 32, SLICES = 16, LEVEL_STEP = 5 };
static const double EULER_GAMMA = 0.5772156649015329;

// A group order is as likely to be smooth as a random integer this many times smaller, by parametrization.
// These are GMP-ECM's figures.
static const double ORDER_ADVANTAGE[] = {22.966, 9.5626, 22.966, 7.5898, 7.5898};

// The customary B1 for factors of 5, 10, 15, ... digits.
static const double CUSTOMARY_B1[] = {10,   150,  2e3,  11e3, 5e4,  25e4, 1e6, 3e6,
                                      11e6, 43e6, 11e7, 26e7, 85e7, 29e8, 76e8};

static double rho_table[GRID * MOST_U + 1];

// u rho(u) is the integral of rho over [u - 1, u]. Unlike the differential equation, this form keeps its
// relative accuracy as rho falls.
static void fill_rho_table(void) {
    for (int i = 0; i <= GRID; i++)
        rho_table[i] = 1;
    for (int i = GRID + 1; i <= GRID * MOST_U; i++) {
        double sum = rho_table[i - GRID] / 2;
        for (int j = i - GRID + 1; j < i; j++)
            sum += rho_table[j];
        rho_table[i] = sum / (i - 0.5);
    }
}

static double rho(double u) {
    static pthread_once_t filled = PTHREAD_ONCE_INIT;
    pthread_once(&filled, fill_rho_table);
    if (u < 0 || u >= MOST_U)
        return 0;
    int i = (int)(u * GRID);
    return rho_table[i] + (u * GRID - i) * (rho_table[i + 1] - rho_table[i]);
}

// rho(u) is the share of smooth numbers up to x; the second term corrects it to the share near x.
static double smooth_share(double log_x, double log_bound) {
    double u = log_x / log_bound;
    return u <= 1 ? u >= 0 : fmax(rho(u) - EULER_GAMMA * rho(u - 1) / log_x, 0);
}

// Stage 2 adds the orders that are a smooth number times one prime q. The sum over q becomes an integral over
// t = log q, by Simpson's rule.
double ecm_chance(const struct parameters *bounds, double digits) {
    double log_order = fmax((digits - 0.5) * M_LN10 - log(ORDER_ADVANTAGE[bounds->param]), 0);
    double low = log((double)MAX(bounds->b1, 2)), chance = smooth_share(log_order, low);
    double slice = (log((double)MAX(bounds->b2, 2)) - low) / SLICES;
    for (int i = 0; slice > 0 && i <= SLICES; i++) {
        double t = low + i * slice, weight = i == 0 || i == SLICES ? 1 : i % 2 ? 4 : 2;
        chance += weight * slice / 3 * smooth_share(log_order - t, low) / t;
    }
    return fmin(chance, 1);
}

double ecm_expected_finds(const struct works *works, double digits) {
    double finds = 0;
    FOR_EACH(work, works->list)
        finds += work->curves * ecm_chance(&work->bounds, digits);
    return finds;
}

bool ecm_has_reached(const struct works *works, double digits) {
    return ecm_expected_finds(works, digits) > 1 - 1e-9;
}

double ecm_t_level(const struct works *works) {
    double low = 0, high = 128;
    while (high - low > 0.01) {
        double middle = (low + high) / 2;
        *(ecm_has_reached(works, middle) ? &low : &high) = middle;
    }
    return low;
}

uint64_t ecm_customary_b1(double digits) {
    double place = fmax(digits / LEVEL_STEP - 1, 0);
    size_t i = MIN((size_t)place, COUNT_OF(CUSTOMARY_B1) - 2);
    double b1 = CUSTOMARY_B1[i] * pow(CUSTOMARY_B1[i + 1] / CUSTOMARY_B1[i], place - (double)i);
    return (uint64_t)llround(fmin(b1, (double)ECM_MOST_B1));
}

double ecm_customary_digits(uint64_t b1) {
    size_t i = 1;
    while (i < COUNT_OF(CUSTOMARY_B1) && CUSTOMARY_B1[i] <= (double)b1)
        i++;
    return LEVEL_STEP * (double)i;
}

uint64_t ecm_gmp_ecm_b2(uint64_t b1) {
    return (uint64_t)fmin(pow(11 * (double)b1 / 6, 1.43), (double)ECM_MOST_B2);
}
