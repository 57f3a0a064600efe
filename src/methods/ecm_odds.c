#include "methods/ecm_odds.h"

#include <math.h>
#include <pthread.h>

#include "base/memory.h"

enum { GRID = 256, MOST_U = 32 };
static const double EULER_GAMMA = 0.5772156649015329;

// A group order is as likely to be smooth as a random integer this many times smaller (GMP-ECM's figure).
static const double ORDER_ADVANTAGE = 0.33048 * 22.966;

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
double ecm_chance(uint64_t b1, double digits) {
    double log_order = (digits - 0.5) * M_LN10 - log(ORDER_ADVANTAGE), u = log_order / log((double)b1);
    return u <= 1 ? 1 : fmax(rho(u) - EULER_GAMMA * rho(u - 1) / log_order, 0);
}

uint64_t ecm_default_curves(uint64_t b1) {
    // The customary bounds for factors of 10, 15, 20, ... digits.
    static const double bounds[] = {150, 2e3, 11e3, 5e4, 25e4, 1e6, 3e6, 11e6, 43e6, 11e7, 26e7, 85e7, 29e8};
    double digits = 5;
    for (size_t i = 0; i < COUNT_OF(bounds) && bounds[i] <= (double)b1; i++)
        digits += 5;
    return (uint64_t)ceil(1 / fmax(ecm_chance(b1, digits), 1e-9));
}
