#include "methods/ecm/planner.h"

#include <math.h>

#include "methods/ecm/cost.h"
#include "methods/ecm/ecm.h"

enum { FIRST_LEVEL = 15, LEVEL_STEP = 5, LEAST_B1 = 100 };

// A level is passed over if the next one takes the whole job no longer than this.
static const double BRIEF_SECONDS = 0.2;

static const uint64_t B2_RATIOS[] = {10, 15, 20, 30, 40, 50, 70, 100, 150, 200};

// B1 is sought between these powers of two times the customary one. One number needs a fine choice, so that
// its curves just fill the card. A list gets a coarse one, so that its numbers agree and can share batches.
enum { LEAST_B1_OCTAVE = -6, MOST_B1_OCTAVE = 2, FINE_STEPS = 8, COARSE_STEPS = 2 };

static struct ecm_cost cost_on_a_device(const struct venue *venue, const struct work *work) {
    uint64_t curves = CEIL_DIV((uint64_t)work->curves * venue->numbers, venue->devices);
    return ecm_cost(venue->profile, venue->bits, &work->bounds, curves);
}

double plan_seconds(const struct venue *venue, const struct work *work) {
    return cost_on_a_device(venue, work).seconds / (double)venue->numbers;
}

uint64_t plan_memory(const struct venue *venue, const struct work *work) {
    return cost_on_a_device(venue, work).memory;
}

uint64_t plan_b2(const struct venue *venue, struct parameters bounds) {
    double digits = ecm_customary_digits(bounds.b1), most = -1;
    uint64_t best = 0;
    bounds.b1_done = 0; // stage 1 has to be paid for, by whomever
    for (size_t i = 0; i < COUNT_OF(B2_RATIOS); i++) {
        bounds.b2 = bounds.b1 * B2_RATIOS[i];
        uint64_t curves = ecm_batch_curves(venue->profile, venue->bits, &bounds);
        double yield = (double)curves * ecm_chance(&bounds, digits) /
                       ecm_cost(venue->profile, venue->bits, &bounds, curves).seconds;
        if (yield > most) {
            most = yield;
            best = bounds.b2;
        }
    }
    return best;
}

static struct work work_for(struct parameters bounds, double digits, double finds) {
    return (struct work){bounds, fmin(ceil(finds / ecm_chance(&bounds, digits)), PLAN_MOST_CURVES)};
}

uint64_t plan_usual_curves(const struct parameters *bounds) {
    return (uint64_t)work_for(*bounds, ecm_customary_digits(bounds->b1), 1).curves;
}

static uint64_t to_two_digits(double value) {
    double unit = pow(10, floor(log10(value)) - 1);
    return (uint64_t)llround(round(value / unit) * unit);
}

// A card that is not full runs more curves at no cost, so it is best served by a smaller B1 than the
// customary.
static struct work fastest_to(const struct venue *venue, const struct works *past, double level,
                              struct parameters bounds) {
    double finds = 1 - ecm_expected_finds(past, level), least = INFINITY;
    uint64_t customary = bounds.b1 = ecm_customary_b1(level), ratio = plan_b2(venue, bounds) / customary;
    struct work best = {0};
    const int steps = venue->numbers == 1 ? FINE_STEPS : COARSE_STEPS;
    for (int i = LEAST_B1_OCTAVE * steps; i <= MOST_B1_OCTAVE * steps; i++) {
        bounds.b1 =
            MIN(to_two_digits(fmax((double)customary * exp2((double)i / steps), LEAST_B1)), ECM_MOST_B1);
        bounds.b2 = bounds.b1 * ratio;
        struct work work = work_for(bounds, level, finds);
        double seconds = plan_seconds(venue, &work) * (work.curves < PLAN_MOST_CURVES ? 1 : INFINITY);
        if (seconds <= least) {
            least = seconds;
            best = work;
        }
    }
    return best;
}

struct work plan_work(const struct venue *venue, const struct works *past, double goal,
                      struct parameters asked) {
    if (asked.b1)
        return work_for(asked, goal, 1 - ecm_expected_finds(past, goal));
    double level = FIRST_LEVEL, half_the_digits = (double)venue->bits * M_LN2 / M_LN10 / 2;
    while (level < goal && ecm_has_reached(past, level))
        level += LEVEL_STEP;
    struct work work = fastest_to(venue, past, fmin(level, goal), asked);
    while (level < fmin(goal, half_the_digits)) {
        level += LEVEL_STEP;
        struct work further = fastest_to(venue, past, fmin(level, goal), asked);
        if (plan_seconds(venue, &further) * (double)venue->numbers > BRIEF_SECONDS)
            break;
        work = further;
    }
    return work;
}
