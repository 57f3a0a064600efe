#include "job/picker.h"

#include "methods/ecm/ecm.h"

// Random curves are not repeated at other bounds either.
static void prefer_unused(struct picker *picker) {
    const struct task *task = picker->task;
    ranges_add(&picker->fresh, ecm_random_sigmas(task->parameters.param));
    FOR_EACH(effort, task_lineage(task)->efforts)
        if (effort->bounds.param == task->parameters.param)
            ranges_remove_all(&picker->fresh, &effort->sigmas);
    FOR_EACH(kin, task_lineage(task)->tasks)
        ranges_remove_all(&picker->fresh, &(*kin)->sweep->handed_out);
}

void picker_init(struct picker *picker, const struct offers *offers, struct task *task) {
    const struct stint *stint = task_stint(task);
    *picker = (struct picker){offers, task, stint_open_sigmas(task, stint),
                              .offer = offers_next(offers, task, NULL)};
    FOR_EACH(kin, task_lineage(task)->tasks)
        if ((*kin)->pieces_out && parameters_equal(&(*kin)->parameters, &task->parameters))
            ranges_remove_all(&picker->open, &(*kin)->sweep->handed_out);
    if (!stint->sigmas.list.count)
        prefer_unused(picker);
    task->sweep->missing = stint->curves - MIN(stint->curves, stint_curves_besides(stint, &picker->open));
}

void picker_clear(struct picker *picker) {
    ranges_clear(&picker->open);
    ranges_clear(&picker->fresh);
}

struct range picker_peek(struct picker *picker, uint64_t most) {
    const struct sweep *sweep = picker->task->sweep;
    const struct range all = {0, UINT64_MAX}, onward = {sweep->origin, UINT64_MAX - sweep->origin};
    struct range sigmas = {0};
    while (picker->offer && !(sigmas = ranges_first_in(&picker->open, picker->offer->piece.items)).count)
        picker->offer = offers_next(picker->offers, picker->task, picker->offer);
    if (!sigmas.count)
        sigmas = ranges_first_in(&picker->fresh, onward);
    if (!sigmas.count)
        sigmas = ranges_first_in(picker->fresh.list.count ? &picker->fresh : &picker->open, all);
    sigmas.count = MIN(sigmas.count, MIN(most, sweep->missing));
    return sigmas;
}

void picker_take(struct picker *picker, struct range sigmas) {
    ranges_remove(&picker->open, sigmas);
    ranges_remove(&picker->fresh, sigmas);
    ranges_add(&picker->task->sweep->handed_out, sigmas);
    picker->task->sweep->missing -= sigmas.count;
}
