#include "methods/ecm/stage2_plan.h"

#include "methods/ecm/ecm.h"

_Static_assert(CELL_CHAIN + 2 * CHAIN_POINTS <= (int)WHEEL_FIXED_CELLS, "the tables follow the fixed cells");

static const struct point Q = {CELL_X1, CELL_Z1}, STRIDE = {CELL_STRIDE, CELL_STRIDE + 1};

// Points that are being made affine: each `x` is the cell of a table, and each `z` lasts until the block
// ends.
struct block {
    LIST(struct point) points;
    struct stage2_part *part;
};

static void block_add(struct block *block, struct point p, unsigned cell) {
    put_product(&block->part->products, cell, p.x, CELL_RUNNING);
    put_product(&block->part->products, CELL_RUNNING, CELL_RUNNING, p.z);
    APPEND(block->points, (struct point){(unsigned short)cell, p.z});
}

static void block_end(struct block *block) {
    struct products *products = &block->part->products;
    put_product(products, CELL_ACCUMULATOR, CELL_ACCUMULATOR, CELL_RUNNING);
    block->part->invert_at = products->list.count;
    for (size_t i = block->points.count; i--;) {
        struct point p = block->points.items[i];
        put_product(products, p.x, p.x, CELL_RUNNING);
        put_product(products, CELL_RUNNING, CELL_RUNNING, p.z);
    }
    free(block->points.items);
}

static struct point chain_point(unsigned turn) {
    unsigned short x = (unsigned short)(CELL_CHAIN + 2 * (turn % CHAIN_POINTS));
    return (struct point){x, (unsigned short)(x + 1)};
}

// The new point's Z goes to the given cell, or for 0 to one that is soon used again.
static struct point chain_extend(struct stage2_plan *plan, struct products *products, unsigned z_cell) {
    struct point next = chain_point(plan->turn++);
    if (z_cell)
        next.z = (unsigned short)z_cell;
    put_sum(products, next, plan->last, plan->stride, plan->before);
    plan->before = plan->last;
    return plan->last = next;
}

// After the babies come two rings, for the giants' X and their Z. At first both hold the babies' Z.
static unsigned ring_cell(const struct stage2_plan *plan, uint64_t place) {
    return WHEEL_FIXED_CELLS + plan->wheel.babies + (unsigned)(place % (2 * plan->wheel.giants));
}

static unsigned giant_cell(const struct stage2_plan *plan, uint64_t giant) {
    return ring_cell(plan, giant % plan->wheel.giants);
}

static bool are_coprime(unsigned a, unsigned b) {
    return b ? are_coprime(b, a % b) : a == 1;
}

// The chain goes -Q, Q, 3Q, 5Q, ...
static void put_babies(struct stage2_plan *plan, struct block *block) {
    struct products *products = &block->part->products;
    if (plan->next_baby == 1) {
        plan->before = plan->last = Q;
        plan->stride = put_double(products, STRIDE, Q);
    }
    for (; plan->babies_made < plan->wheel.babies && block->points.count < 2 * plan->wheel.giants;
         plan->next_baby += 2) {
        bool wanted = are_coprime(plan->next_baby, plan->wheel.modulus);
        if (plan->next_baby > 1)
            chain_extend(plan, products, wanted ? ring_cell(plan, plan->babies_made) : 0);
        if (wanted) {
            plan->baby_cells[plan->next_baby / 2] = (unsigned short)(WHEEL_FIXED_CELLS + plan->babies_made++);
            block_add(block, plan->last, plan->baby_cells[plan->next_baby / 2]);
        }
    }
}

static void put_giants(struct stage2_plan *plan, struct block *block) {
    const struct wheel *wheel = &plan->wheel;
    struct products *products = &block->part->products;
    uint64_t oldest = plan->covered / wheel->modulus + 1; // that a pair may still need
    if (!plan->next_giant) {
        plan->stride = put_multiple(products, (struct rungs){STRIDE, chain_point(0)}, Q, wheel->modulus).low;
        struct rungs rungs =
            put_multiple(products, (struct rungs){chain_point(0), chain_point(1)}, plan->stride, oldest);
        block_add(block, plan->before = rungs.low, giant_cell(plan, oldest));
        block_add(block, plan->last = rungs.high, giant_cell(plan, oldest + 1));
        plan->turn = 2;
        plan->next_giant = oldest + 2;
    }
    uint64_t end = MIN(oldest + wheel->giants, plan->pairing.high / wheel->modulus + wheel->span + 1);
    for (; plan->next_giant < end; plan->next_giant++) {
        unsigned cell = giant_cell(plan, plan->next_giant);
        block_add(block, chain_extend(plan, products, cell + wheel->giants), cell);
    }
}

// The furthest bound, no more than that wanted, that the giants in the table serve.
static uint64_t bound_in_reach(const struct stage2_plan *plan, uint64_t wanted) {
    uint64_t end = (plan->next_giant - MIN(plan->next_giant, plan->wheel.span)) * plan->wheel.modulus;
    if (wanted < end)
        return wanted;
    return end > plan->covered ? end - 1 - (end - 1 - plan->covered) % ECM_STAGE2_STRETCH : plan->covered;
}

void stage2_plan_next(struct stage2_plan *plan, uint64_t bound, struct stage2_part *part) {
    part->products.list.count = part->invert_at = 0;
    bound = bound_in_reach(plan, MIN(bound, plan->pairing.high));
    if (bound == plan->covered) {
        struct block block = {.part = part};
        (plan->babies_made < plan->wheel.babies ? put_babies : put_giants)(plan, &block);
        block_end(&block);
        return;
    }
    for (struct pair pair; pairing_next(&plan->pairing, bound, &pair);)
        put_times_difference(&part->products, CELL_ACCUMULATOR, giant_cell(plan, pair.giant),
                             plan->baby_cells[pair.baby / 2]);
    plan->covered = bound;
}

void stage2_plan_init(struct stage2_plan *plan, const struct wheel *wheel, uint64_t low, uint64_t high) {
    *plan = (struct stage2_plan){.wheel = *wheel,
                                 .covered = low,
                                 .baby_cells =
                                     allocate(wheel->span * wheel->modulus / 2, sizeof *plan->baby_cells),
                                 .next_baby = 1};
    pairing_init(&plan->pairing, wheel, low, high);
}

void stage2_plan_clear(struct stage2_plan *plan) {
    pairing_clear(&plan->pairing);
    free(plan->baby_cells);
}
