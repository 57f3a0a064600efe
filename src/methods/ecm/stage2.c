// Stage 2: runs the products of stage2_plan.h. Only the accumulator is saved; a run makes its tables anew.
#include "methods/ecm/stage.h"
#include "methods/ecm/stage2_plan.h"

enum { PRODUCTS_A_STEP = 9, MOST_STEPS_AT_ONCE = 1 << 14 };

struct stage2 {
    struct stage stage;
    struct stage2_plan plan;
    struct stage2_part part;
    size_t done; // of the part's products
};

static uint64_t bound_at(const struct piece *piece, uint64_t position) {
    return MIN(piece->parameters.b1 + (position - ecm_stage1_length(piece)) * ECM_STAGE2_STRETCH,
               piece->parameters.b2);
}

// Up to `most` products, and the inversion if they reach it.
static bool run_part(struct stage2 *self, size_t most, struct error *error) {
    struct batch *batch = &self->stage.batch;
    const struct stage2_part *part = &self->part;
    size_t first = self->done, end = first < part->invert_at ? part->invert_at : part->products.list.count;
    self->done += MIN(most, end - first);
    return self->done == first ||
           (batch->curves->run(batch->curves, part->products.list.items + first, self->done - first, error) &&
            (self->done != part->invert_at || batch_invert(batch, CELL_RUNNING, error)));
}

// Work on the tables takes about as long as the steps would have, and takes none of them.
static bool step(struct stage *stage, struct range *steps, struct error *error) {
    struct stage2 *self = (struct stage2 *)stage;
    uint64_t before = self->plan.covered, budget = steps->count * PRODUCTS_A_STEP;
    if (self->done == self->part.products.list.count) {
        uint64_t end = steps->first + MIN(steps->count, MOST_STEPS_AT_ONCE);
        stage2_plan_next(&self->plan, bound_at(stage->batch.pieces, end), &self->part);
        self->done = 0;
    }
    steps->count = CEIL_DIV(self->plan.covered - before, ECM_STAGE2_STRETCH);
    return run_part(self, steps->count ? SIZE_MAX : budget, error);
}

static bool save(struct stage *stage, struct blob **states, struct error *error) {
    batch_copy_states(&stage->batch, states);
    return batch_store(&stage->batch, CELL_ACCUMULATOR, states, ACCUMULATOR, error);
}

static void close_stage(struct stage *stage) {
    struct stage2 *self = (struct stage2 *)stage;
    stage2_plan_clear(&self->plan);
    free(self->part.products.list.items);
    batch_clear(&stage->batch);
    free(self);
}

// Where others have taken the card's memory meanwhile, smaller tables are tried.
static bool open_engine(struct stage2 *self, struct device *device, struct error *error) {
    struct batch *batch = &self->stage.batch;
    struct curves_request request = batch_request(batch, 0);
    struct curves_pace pace = curves_pace(&device->profile, request_bits(&request), request_curves(&request));
    uint64_t low = bound_at(batch->pieces, batch->pieces->position), high = batch->pieces->parameters.b2;
    struct wheel wheel;
    bool ok;
    do {
        wheel = wheel_for(low, high, &pace);
        ok = batch_open(batch, device, wheel_cells(&wheel), false, error);
        pace.most_cells = wheel_cells(&wheel) / 2;
    } while (!batch->curves && pace.most_cells >= LEAST_CELLS);
    stage2_plan_init(&self->plan, &wheel, low, high);
    return ok;
}

struct stage *stage2_start(struct piece *pieces, size_t count, struct device *device, struct error *error) {
    struct stage2 *self = allocate(1, sizeof *self);
    self->stage = (struct stage){.step = step, .save = save, .close = close_stage};
    struct batch *batch = &self->stage.batch;
    batch_init(batch, pieces, count);
    bool fresh = pieces->position == ecm_stage1_length(pieces);
    for (size_t i = 0; fresh && i < count; i++)
        pieces[i].tally.stage1_seconds = pieces[i].tally.seconds;
    if (open_engine(self, device, error) && batch_load(batch, CELL_X1, X1, error) &&
        batch_load(batch, CELL_Z1, Z1, error) && batch_load(batch, CELL_RUNNING, Z1, error) &&
        batch_load(batch, CELL_D, CURVE_D, error) &&
        batch_load(batch, CELL_ACCUMULATOR, fresh ? Z1 : ACCUMULATOR, error))
        return &self->stage;
    close_stage(&self->stage);
    return NULL;
}
