#include "job/stints.h"

#include "base/row.h"
#include "methods/ecm/ecm.h"

// Beyond this, more numbers change no plan, as they fill any card.
enum { MOST_SHARERS = 1 << 13, HIGHEST_LEVEL = 100 };

struct venue venue_of(const struct profile *profiles, int ranks, size_t tasks) {
    struct venue venue = {.profile = profiles, .numbers = MAX(MIN(tasks, MOST_SHARERS), 1)};
    for (int rank = ranks; rank--;) {
        if (profiles[rank].has_gpu) {
            venue.profile = &profiles[rank];
            venue.devices++;
        }
    }
    if (!venue.devices)
        venue.devices = (uint64_t)ranks;
    return venue;
}

// A number keeps the B2 that was chosen for it first, so that more curves add to the same count.
static uint64_t chosen_b2(const struct task *task, const struct venue *venue) {
    const struct parameters *asked = &task->sweep->asked.parameters;
    FOR_EACH(kin, task_lineage(task)->tasks)
        FOR_EACH(stint, (*kin)->sweep->stints)
            if ((*kin)->sweep->asked.choose_b2 && stint->bounds.b1 == asked->b1 &&
                stint->bounds.param == asked->param)
                return stint->bounds.b2;
    return plan_b2(venue, *asked);
}

// False if nothing more is wanted.
static bool next_work(struct work *work, const struct task *task, const struct venue *venue) {
    const struct request *asked = &task->sweep->asked;
    *work = (struct work){asked->parameters, (double)asked->curves};
    if (asked->parameters.b1 && asked->choose_b2)
        work->bounds.b2 = chosen_b2(task, venue);
    if (asked->parameters.b1 && !(asked->digits > 0)) {
        work->curves = (double)(asked->curves ? asked->curves : plan_usual_curves(&work->bounds));
        return !task_stint(task);
    }
    double goal = asked->digits > 0 ? asked->digits : HIGHEST_LEVEL;
    struct works past = lineage_works(task_lineage(task));
    bool wanted = !ecm_has_reached(&past, goal);
    if (wanted)
        *work = plan_work(venue, &past, goal, work->bounds);
    free(past.list.items);
    return wanted;
}

// With --sigma, each stint goes on from the last. Those that a number has had at any bounds add less than was
// planned, which the next stint makes up for.
static struct range next_sigmas(const struct task *task, uint64_t curves) {
    const struct stint *last = task_stint(task);
    uint64_t first = last ? range_end(*last->sigmas.list.items) : task->sweep->asked.sigma;
    return (struct range){first, MIN(curves, range_end(ecm_sigmas(task->parameters.param)) - first)};
}

static struct stint stint_for(const struct task *task, const struct work *work) {
    const struct request *asked = &task->sweep->asked;
    struct stint stint = {work->bounds, (uint64_t)work->curves, {{0}}};
    if (asked->seeds)
        stint.sigmas = seeds_sigmas(asked->seeds);
    else if (asked->sigma)
        ranges_add(&stint.sigmas, next_sigmas(task, stint.curves));

    if (asked->seeds || asked->sigma) {
        stint.curves = ranges_size(&stint.sigmas);
    } else if (!asked->parameters.b1 || asked->digits > 0) { // the plan's curves come on top of the past
        stint.curves += stint_curves_done(task, &stint);
        stint.curves = MIN(stint.curves, ecm_random_sigmas(stint.bounds.param).count);
    }
    return stint;
}

static bool has_curves_left(const struct task *task, const struct stint *stint) {
    return stint && stint_curves_done(task, stint) < stint->curves;
}

static bool is_at_goal(const struct task *task) {
    struct works past = lineage_works(task_lineage(task));
    bool reached = task->sweep->asked.digits > 0 && ecm_has_reached(&past, task->sweep->asked.digits);
    free(past.list.items);
    return reached;
}

bool stints_advance(struct book *book, struct task *task, struct venue venue) {
    venue.bits = mpz_sizeinbase(task_lineage(task)->cofactor, 2);
    if (is_at_goal(task))
        return false;
    while (!has_curves_left(task, task_stint(task))) {
        struct work work;
        if (!next_work(&work, task, &venue))
            return false;
        struct stint stint = stint_for(task, &work);
        struct text entry = book_begin("stint", task);
        parameters_put(&entry, &stint.bounds);
        row_put_count(&entry, "curves", stint.curves);
        ranges_put(&entry, "sigmas", &stint.sigmas);
        ranges_clear(&stint.sigmas);
        size_t before = task->sweep->stints.count;
        book_enter(book, &entry);
        if (!stint.curves || task->sweep->stints.count == before) // the sigmas have run out
            return false;
        ranges_clear(&task->sweep->handed_out);
    }
    return true;
}
