#include "job/outlook.h"

#include "job/units.h"

struct outlook outlook_of(const struct scheduler *scheduler) {
    struct outlook outlook = {.tasks_left = scheduler_tasks_left(scheduler)};
    for (const struct handout *handout = NULL; (handout = units_next(scheduler, handout));) {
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
        outlook.done += (double)stint_curves_done(outlook.task, task_stint(outlook.task));
        outlook.goal = (double)task_stint(outlook.task)->curves;
    }
    return outlook;
}
