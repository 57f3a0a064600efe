#include "methods/ecm/cost.h"

#include <math.h>

#include "methods/ecm/ecm.h"
#include "methods/ecm/wheel.h"

enum { MOST_CPU_CURVES = 256, GENERAL_LADDER_PRODUCTS = 10 };
static const double CPU_BATCH_SECONDS = 0.5;
static const double SET_UP_INVERSIONS = 2; // what the host's set-up, checks and gcds amount to

static struct ecm_cost batch_cost(const struct profile *profile, uint64_t bits,
                                  const struct parameters *bounds, uint64_t curves) {
    if (!curves)
        return (struct ecm_cost){0};
    struct curves_pace pace = curves_pace(profile, bits, curves);
    double steps = (double)(bounds->b1 - bounds->b1_done) / M_LN2;
    double products = steps * (ecm_is_plain(bounds) ? pace.ladder_products : GENERAL_LADDER_PRODUCTS);
    struct wheel wheel = bounds->b2 ? wheel_for(bounds->b1, bounds->b2, &pace) : (struct wheel){0};
    return (struct ecm_cost){products * pace.product_seconds + wheel.seconds +
                                 SET_UP_INVERSIONS * pace.inversion_seconds,
                             wheel_cells(&wheel) * pace.cell_bytes};
}

uint64_t ecm_batch_curves(const struct profile *profile, uint64_t bits, const struct parameters *bounds) {
    if (profile->has_gpu)
        return curves_capacity(profile, bits);
    return (uint64_t)fmax(
        1, fmin(CPU_BATCH_SECONDS / batch_cost(profile, bits, bounds, 1).seconds, MOST_CPU_CURVES));
}

struct ecm_cost ecm_cost(const struct profile *profile, uint64_t bits, const struct parameters *bounds,
                         uint64_t curves) {
    uint64_t batch = MIN(ecm_batch_curves(profile, bits, bounds), MAX(curves, 1)), batches = curves / batch;
    struct ecm_cost cost = batch_cost(profile, bits, bounds, batch);
    cost.seconds = (double)batches * cost.seconds + batch_cost(profile, bits, bounds, curves % batch).seconds;
    return cost;
}

struct estimate ecm_estimate(const struct piece *piece, const struct profile *profile) {
    uint64_t bits = number_bits(&piece->number), curves = ecm_batch_curves(profile, bits, &piece->parameters);
    return (struct estimate){batch_cost(profile, bits, &piece->parameters, curves).seconds, curves,
                             LEAST_CELLS * curves_pace(profile, bits, 1).cell_bytes};
}
