#include "job/outlook.h"

struct outlook outlook_of(const struct scheduler *scheduler) {
    struct outlook outlook = {.tasks_left = scheduler_tasks_left(scheduler)};
    FOR_EACH(handout, scheduler->handouts) {
        const struct piece *piece = &handout->piece;
        if (!piece->length || (outlook.task && handout->task != outlook.task))
            continue;
        outlook.task = handout->task;
        double per_step = handout->task->sweep ? (double)piece->items.count / (double)piece->length : 1;
        outlook.done += per_step * (double)piece->position;
        outlook.rate += per_step * handout->rate;
        outlook.goal = (double)piece->length;
    }
    if (outlook.task && outlook.task->sweep) {
        outlook.done += (double)task_curves_among(outlook.task, task_sigmas_done(outlook.task));
        outlook.goal = (double)outlook.task->sweep->curves;
    }
    return outlook;
}
