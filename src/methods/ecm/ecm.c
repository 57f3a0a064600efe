#include "methods/ecm/ecm.h"

#include "methods/ecm/cost.h"
#include "methods/ecm/finds.h"
#include "methods/ecm/stage.h"

// Up to this size a product costs much the same; beyond it, a batch's moduli are within a quarter of the
// first.
enum { SHORT_BITS = 200 };

struct range ecm_sigmas(uint64_t param) {
    struct range sigmas = ecm_random_sigmas(param);
    if (param != PARAM_SQUARE && param != PARAM_GPU)
        sigmas.count = UINT64_MAX - sigmas.first;
    return sigmas;
}

struct range ecm_random_sigmas(uint64_t param) {
    uint64_t first = param == PARAM_SUYAMA ? 6 : param == PARAM_TORSION ? 2 : 1;
    return (struct range){first, (UINT64_C(1) << 32) - first};
}

bool ecm_is_plain(const struct parameters *bounds) {
    return bounds->param == PARAM_GPU && !bounds->b1_done;
}

bool ecm_alike(const struct parameters *a, uint64_t a_bits, const struct parameters *b, uint64_t b_bits) {
    return a->b1 == b->b1 && a->b2 == b->b2 && a->b1_done == b->b1_done &&
           ecm_is_plain(a) == ecm_is_plain(b) &&
           4 * MAX(a_bits, b_bits) <= 5 * MAX(MIN(a_bits, b_bits), SHORT_BITS);
}

static bool joins(const struct piece *first, const struct piece *other, const struct profile *profile) {
    return first->position == other->position &&
           ecm_alike(&first->parameters, number_bits(&first->number), &other->parameters,
                     number_bits(&other->number)) &&
           (profile->has_gpu || number_equal(&first->number, &other->number));
}

static uint64_t stage2_length(const struct parameters *bounds) {
    return bounds->b2 ? CEIL_DIV(bounds->b2 - bounds->b1, ECM_STAGE2_STRETCH) : 0;
}

static uint64_t length(const struct piece *piece) {
    return mpz_sizeinbase(stage1_multiplier(&piece->parameters), 2) + stage2_length(&piece->parameters);
}

uint64_t ecm_stage1_length(const struct piece *piece) {
    return piece->length - stage2_length(&piece->parameters);
}

static bool is_in_stage1(const struct piece *piece) {
    return piece->position < ecm_stage1_length(piece);
}

static uint64_t run_end(const struct piece *piece) {
    return is_in_stage1(piece) ? ecm_stage1_length(piece) : piece->length;
}

static void *start(struct piece *pieces, size_t count, struct device *device, struct error *error) {
    return (is_in_stage1(pieces) ? stage1_start : stage2_start)(pieces, count, device, error);
}

static bool step(void *run, struct range *steps, struct error *error) {
    return ((struct stage *)run)->step(run, steps, error);
}

static bool save(void *run, struct blob **states, struct error *error) {
    return ((struct stage *)run)->save(run, states, error);
}

static void close_run(void *run) {
    ((struct stage *)run)->close(run);
}

const struct method METHOD_ECM = {
    .name = "ecm",
    .estimate = ecm_estimate,
    .joins = joins,
    .length = length,
    .run_end = run_end,
    .start = start,
    .step = step,
    .save = save,
    .close = close_run,
    .finish = ecm_put_finds,
};
