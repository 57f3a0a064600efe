#include "job/offers.h"

#include "methods/ecm.h"

static struct key subject_of(const struct task *task) {
    return task->sweep ? task_lineage(task)->key : number_key(&task->number);
}

void offers_add(struct offers *offers, const struct book *book, const struct piece *saved,
                struct ticket ticket) {
    const struct task *task = book_task(book, saved->task);
    if (!task || (task->sweep && !ranges_first_gap(task_sigmas_done(task), saved->items).count))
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

static bool suits(const struct piece *saved, const struct task *task) {
    const struct parameters *asked = &task->parameters;
    if (saved->method != task->method || saved->parameters.b1 != asked->b1 ||
        saved->parameters.b2 != asked->b2)
        return false;
    if (task->sweep)
        return lineage_can_use(task_lineage(task), &saved->number);
    return !asked->iterations || saved->position <= asked->iterations;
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

// Random sigmas run on from the task's origin, past those that the number has had at any bounds.
static struct range fresh_sigmas(const struct task *task, const struct ranges *taken) {
    if (task->sweep->exact)
        return ranges_first_gap(taken, task_sigmas_allowed(task));
    struct ranges used = {0};
    ranges_add_all(&used, taken);
    FOR_EACH(effort, task_lineage(task)->efforts)
        ranges_add_all(&used, &effort->sigmas);
    struct range sigmas = ranges_first_gap(
        &used, range_overlap(ECM_SIGMAS, (struct range){task->sweep->sigma, ECM_SIGMAS.count}));
    if (!sigmas.count)
        sigmas = ranges_first_gap(&used, ECM_SIGMAS);
    ranges_clear(&used);
    return sigmas.count ? sigmas : ranges_first_gap(taken, ECM_SIGMAS);
}

struct range offers_choose_sigmas(const struct offers *offers, const struct task *task,
                                  const struct ranges *taken, uint64_t most, const struct offer **from) {
    struct range sigmas = {0};
    for (*from = offers_next(offers, task, NULL); *from; *from = offers_next(offers, task, *from)) {
        sigmas = ranges_first_gap(taken, range_overlap((*from)->piece.items, task_sigmas_allowed(task)));
        if (sigmas.count)
            break;
    }
    if (!*from)
        sigmas = fresh_sigmas(task, taken);
    sigmas.count = MIN(sigmas.count, most);
    return sigmas;
}
