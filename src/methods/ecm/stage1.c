// Stage 1: a Montgomery ladder to the start point's multiple by lcm(1..B1).
#include "base/primes.h"
#include "methods/ecm/formulas.h"
#include "methods/ecm/ladder_check.h"
#include "methods/ecm/stage.h"

enum { CELL_START_X = CELL_FIRST_SPARE, CELLS, BITS_AT_ONCE = 4096 };

// Batch follows batch at one bound, so the last multiplier is kept. Only a rank's device thread comes here.
mpz_srcptr stage1_multiplier(const struct parameters *bounds) {
    static mpz_t multiplier;
    static struct parameters kept;
    if (!kept.b1)
        mpz_init(multiplier);
    if (kept.b1 != bounds->b1 || kept.b1_done != bounds->b1_done)
        primes_lcm_quotient(multiplier, bounds->b1_done, bounds->b1);
    kept = *bounds;
    return multiplier;
}

static bool climb_by_products(struct curves *curves, const mpz_t multiplier, struct range bits,
                              struct error *error) {
    const struct rungs rungs = {{CELL_X1, CELL_Z1}, {CELL_X2, CELL_Z2}};
    struct products products = {0};
    bool ok = true;
    for (uint64_t bit = range_end(bits); ok && bit-- > bits.first;) {
        put_ladder_step(&products, rungs, rungs, (struct point){CELL_START_X, AFFINE},
                        mpz_tstbit(multiplier, bit));
        if (bit == bits.first || bit % BITS_AT_ONCE == 0) {
            ok = curves->run(curves, products.list.items, products.list.count, error);
            products.list.count = 0;
        }
    }
    free(products.list.items);
    return ok;
}

static bool step(struct stage *stage, struct range *steps, struct error *error) {
    const struct piece *piece = stage->batch.pieces;
    struct curves *curves = stage->batch.curves;
    struct range bits = {ecm_stage1_length(piece) - range_end(*steps), steps->count};
    return (ecm_is_plain(&piece->parameters) ? curves->climb : climb_by_products)(
        curves, stage1_multiplier(&piece->parameters), bits, error);
}

static bool save(struct stage *stage, struct blob **states, struct error *error) {
    struct batch *batch = &stage->batch;
    batch_copy_states(batch, states);
    bool ok = true;
    for (enum field field = X1; ok && field <= Z2; field++)
        ok = batch_store(batch, CELL_X1 + field, states, field, error);
    for (size_t i = 0; ok && i < batch->count; i++)
        ok = ladder_check(&batch->pieces[i], state_in(states[i], &batch->pieces[i]), batch->members[i].n,
                          error);
    return ok;
}

static void close_stage(struct stage *stage) {
    batch_clear(&stage->batch);
    free(stage);
}

struct stage *stage1_start(struct piece *pieces, size_t count, struct device *device, struct error *error) {
    struct stage *stage = allocate(1, sizeof *stage);
    *stage = (struct stage){.step = step, .save = save, .close = close_stage};
    struct batch *batch = &stage->batch;
    batch_init(batch, pieces, count);
    stage1_multiplier(&pieces->parameters);
    bool plain = ecm_is_plain(&pieces->parameters), ok = batch_open(batch, device, CELLS, plain, error);
    for (enum field field = X1; ok && field <= Z2; field++)
        ok = batch_load(batch, CELL_X1 + field, field, error);
    if (ok && (plain ? batch_load_sigmas(batch, error)
                     : batch_load(batch, CELL_D, CURVE_D, error) &&
                           batch_load(batch, CELL_START_X, START_X, error)))
        return stage;
    close_stage(stage);
    return NULL;
}
