#include "methods/ecm/wheel.h"

#include <math.h>

#include "methods/ecm/ecm.h"

static const struct {
    unsigned modulus, units;
} MODULI[] = {{30, 8},     {90, 24},    {210, 48},    {630, 144},   {1050, 240},
              {2310, 480}, {4620, 960}, {9240, 1920}, {30030, 5760}};
static const unsigned SPANS[] = {1, 2, 3, 4, 6, 8, 12};

enum { SUM_PRODUCTS = 6, AFFINE_PRODUCTS = 4 };
static const double PAIRING_SECONDS = 1.5e-8; // the host's, for a prime

unsigned wheel_cells(const struct wheel *wheel) {
    return WHEEL_FIXED_CELLS + wheel->babies + 2 * wheel->giants;
}

// The share of primes that find no partner, where each expects so many primes among the candidates above it.
static double unpaired(double candidates) {
    return 1 / (1 + 2 * candidates + 0.4 * candidates * candidates);
}

// Sets the giants and the seconds, which are infinite if it does not fit.
static void fit(struct wheel *wheel, uint64_t low, uint64_t high, const struct curves_pace *pace) {
    double all_giants = (double)(high - low) / wheel->modulus + wheel->span + 1;
    // The table has to reach across one step and its partners. Beyond that, cells trade against inversions.
    double least = wheel->span + ceil((double)ECM_STAGE2_STRETCH / wheel->modulus) + 3;
    double room = floor(((double)pace->most_cells - WHEEL_FIXED_CELLS - wheel->babies) / 2);
    double wanted = fmin(sqrt(all_giants * pace->inversion_seconds / (2 * pace->cell_seconds)), all_giants);
    wheel->seconds = INFINITY;
    if (room < least)
        return;
    wheel->giants = (unsigned)fmin(least + wanted, room);

    double log_prime = log((double)high) - 1, primes = (double)(high - low) / fmax(log_prime, 1);
    double candidates =
        (double)wheel->span * wheel->span * wheel->modulus / wheel->babies / fmax(log_prime, 1);
    double products = primes * (1 + unpaired(candidates)) / 2 +
                      (SUM_PRODUCTS + AFFINE_PRODUCTS) * all_giants +
                      SUM_PRODUCTS * wheel->span * wheel->modulus / 2.0 + AFFINE_PRODUCTS * wheel->babies;
    double inversions =
        ceil(all_giants / (wheel->giants - least + 1)) + ceil(wheel->babies / (2.0 * wheel->giants));
    wheel->seconds = products * pace->product_seconds + inversions * pace->inversion_seconds +
                     wheel_cells(wheel) * pace->cell_seconds + primes * PAIRING_SECONDS;
}

struct wheel wheel_for(uint64_t low, uint64_t high, const struct curves_pace *pace) {
    struct wheel best = {.seconds = INFINITY};
    for (size_t i = 0; i < COUNT_OF(MODULI); i++) {
        for (size_t j = 0; j < COUNT_OF(SPANS); j++) {
            struct wheel wheel = {
                .modulus = MODULI[i].modulus, .span = SPANS[j], .babies = SPANS[j] * MODULI[i].units};
            fit(&wheel, low, high, pace);
            if (wheel.seconds < best.seconds)
                best = wheel;
        }
    }
    return best;
}
