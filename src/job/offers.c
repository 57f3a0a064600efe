#include "job/offers.h"

static struct key subject_of(const struct task *task) {
    return task->sweep ? task_lineage(task)->key : number_key(&task->number);
}

void offers_add(struct offers *offers, const struct book *book, const struct piece *saved,
                struct ticket ticket) {
    const struct task *task = book_task(book, saved->task);
    bool awaits_stage2 = ticket.kept && !saved->parameters.b2;
    if (!task || (task->sweep && task_has_done(task, saved) && !awaits_stage2))
        return;
    struct offer *offer = allocate(1, sizeof *offer), *first = map_get(&offers->by_number, subject_of(task)),
                 **link = &first;
    while (*link && (*link)->piece.position > saved->position)
        link = &(*link)->next;
    *offer = (struct offer){.ticket = ticket, .next = *link};
    piece_init_copy(&offer->piece, saved);
    *link = offer;
    map_put(&offers->by_number, subject_of(task), first);
    APPEND(offers->list, offer);
}

void offers_clear(struct offers *offers) {
    FOR_EACH(offer, offers->list) {
        piece_clear(&(*offer)->piece);
        free(*offer);
    }
    free(offers->list.items);
    map_clear(&offers->by_number);
}

// Curves that were saved with no stage 2 in view can go on to one.
static bool suits(const struct piece *saved, const struct task *task) {
    struct parameters bounds = saved->parameters;
    if (saved->method != task->method)
        return false;
    if (!task->sweep)
        return bounds.repeat == task->parameters.repeat && bounds.run == task->parameters.run &&
               (!task->parameters.iterations || saved->position <= task->parameters.iterations);
    bounds.b2 = bounds.b2 ? bounds.b2 : task->parameters.b2;
    return parameters_equal(&bounds, &task->parameters) &&
           lineage_can_use(task_lineage(task), &saved->number);
}

const struct offer *offers_next(const struct offers *offers, const struct task *task,
                                const struct offer *after) {
    if (!offers->list.count)
        return NULL;
    const struct offer *offer = after ? after->next : map_get(&offers->by_number, subject_of(task));
    while (offer && !suits(&offer->piece, task))
        offer = offer->next;
    return offer;
}
