#include "job/scheduler.h"

#include "job/outcomes.h"

// A unit is filled up to this much, so that asking for work takes a small share of a rank's time.
static const double UNIT_SECONDS = 0.1;
enum { MOST_UNIT_PIECES = 64 };

void scheduler_clear(struct scheduler *scheduler) {
    FOR_EACH(handout, scheduler->handouts)
        piece_clear(&handout->piece);
    free(scheduler->handouts.items);
    free(scheduler->active.items);
    free(scheduler->queue.items);
    offers_clear(&scheduler->offers);
}

size_t scheduler_tasks_left(const struct scheduler *scheduler) {
    return scheduler->queue.count - scheduler->started + scheduler->active.count;
}

struct handout *scheduler_handout(struct scheduler *scheduler, uint64_t epoch) {
    FOR_EACH(handout, scheduler->handouts)
        if (handout->epoch == epoch)
            return handout;
    return NULL;
}

static void withdraw(struct scheduler *scheduler, struct handout *handout) {
    piece_clear(&handout->piece);
    REMOVE(scheduler->handouts, handout);
}

static bool shares_lineage(const struct task *a, const struct task *b) {
    return a->sweep && b->sweep && task_lineage(a) == task_lineage(b);
}

// Moves curves in flight on to the cofactor, once that is known to be composite.
static void amend(struct scheduler *scheduler, struct handout *handout) {
    const struct lineage *lineage = task_lineage(handout->task);
    if (handout->piece.method == &METHOD_ECM && lineage->primality == PRIMALITY_COMPOSITE &&
        !key_equal(number_key(&handout->piece.number), integer_key(lineage->cofactor))) {
        number_set(&handout->piece.number, lineage->cofactor);
        scheduler->take_order(scheduler->context, ORDER_AMEND, handout, NULL);
    }
}

// Draws the consequences of news about a task, for it and for the others of its lineage.
static void settle(struct scheduler *scheduler, const struct task *changed, const char *time) {
    for (size_t i = scheduler->active.count; i--;) {
        struct task *task = scheduler->active.items[i];
        if (shares_lineage(task, changed))
            outcome_settle_sweep(scheduler->book, task, time);
        if (task->last_record)
            REMOVE(scheduler->active, &scheduler->active.items[i]);
    }
    for (size_t i = scheduler->handouts.count; i--;) {
        struct handout *handout = &scheduler->handouts.items[i];
        if (handout->task->last_record) {
            scheduler->take_order(scheduler->context, ORDER_CANCEL, handout, NULL);
            withdraw(scheduler, handout);
        } else if (shares_lineage(handout->task, changed)) {
            amend(scheduler, handout);
        }
    }
}

void scheduler_finish(struct scheduler *scheduler, struct handout *handout, const struct piece *piece,
                      const char *outcome, const char *time) {
    struct task *task = handout->task;
    withdraw(scheduler, handout);
    outcome_enter(scheduler->book, task, piece, outcome, time);
    settle(scheduler, task, time);
}

// A rank that is asking, and how far its unit has been filled.
struct unit {
    int rank;
    size_t pieces;
    double seconds;
};

// Takes over the piece.
static void give(struct scheduler *scheduler, struct unit *unit, struct task *task, struct piece piece,
                 const struct offer *from) {
    struct estimate estimate = piece.method->estimate(&piece, &scheduler->profiles[unit->rank]);
    unit->seconds += estimate.seconds;
    unit->pieces++;
    struct handout handout = {.epoch = ++scheduler->epoch, .rank = unit->rank, .task = task, .piece = piece};
    APPEND(scheduler->handouts, handout);
    scheduler->take_order(scheduler->context, ORDER_WORK, &handout, from);
}

static bool give_screening(struct scheduler *scheduler, struct unit *unit, struct task *task) {
    if (!task->sweep || task_lineage(task)->primality != PRIMALITY_UNKNOWN)
        return false;
    FOR_EACH(handout, scheduler->handouts)
        if (handout->piece.method == &METHOD_SCREEN && shares_lineage(handout->task, task))
            return false;
    struct piece piece;
    task_init_piece(&piece, task);
    piece.method = &METHOD_SCREEN;
    give(scheduler, unit, task, piece, NULL);
    return true;
}

// `sharers` ranks are about to divide the task's missing curves among them.
static bool give_curves(struct scheduler *scheduler, struct unit *unit, struct task *task, uint64_t sharers) {
    if (!task->sweep || task_lineage(task)->primality != PRIMALITY_COMPOSITE)
        return false;
    struct ranges taken = {0};
    ranges_add_all(&taken, task_sigmas_done(task));
    FOR_EACH(handout, scheduler->handouts)
        if (handout->piece.method == &METHOD_ECM && shares_lineage(handout->task, task))
            ranges_add(&taken, handout->piece.items);
    uint64_t missing = task->sweep->curves - MIN(task->sweep->curves, task_curves_among(task, &taken));
    if (missing) {
        struct piece piece;
        task_init_piece(&piece, task);
        uint64_t batch = task->method->estimate(&piece, &scheduler->profiles[unit->rank]).items;
        const struct offer *from;
        piece.items = offers_choose_sigmas(&scheduler->offers, task, &taken,
                                           MIN(batch, CEIL_DIV(missing, sharers)), &from);
        piece.keep = scheduler->keep_residues;
        give(scheduler, unit, task, piece, from);
    }
    ranges_clear(&taken);
    return missing > 0;
}

// Starts the next task of the queue. Returns whether the unit got a piece of it.
static bool start_task(struct scheduler *scheduler, struct unit *unit, uint64_t sharers, const char *time) {
    struct task *task = scheduler->queue.items[scheduler->started++];
    APPEND(scheduler->active, task);
    if (task->sweep) {
        settle(scheduler, task, time); // earlier work may have completed it
        return !task->last_record &&
               (give_screening(scheduler, unit, task) || give_curves(scheduler, unit, task, sharers));
    }
    struct piece piece;
    task_init_piece(&piece, task);
    give(scheduler, unit, task, piece, offers_next(&scheduler->offers, task, NULL));
    return true;
}

static bool give_piece(struct scheduler *scheduler, struct unit *unit, size_t askers, const char *time) {
    // Screening comes first: a find is not shown, and its cofactor not worked on, until that is done.
    FOR_EACH(task, scheduler->active)
        if (give_screening(scheduler, unit, *task))
            return true;
    // While there are tasks enough to go round, a batch is not divided.
    uint64_t sharers = CEIL_DIV(askers, MAX(scheduler_tasks_left(scheduler), 1));
    FOR_EACH(task, scheduler->active)
        if (give_curves(scheduler, unit, *task, sharers))
            return true;
    while (scheduler->started < scheduler->queue.count)
        if (start_task(scheduler, unit, sharers, time))
            return true;
    return false;
}

void scheduler_hand_out(struct scheduler *scheduler, const char *time) {
    bool *busy = allocate((size_t)scheduler->ranks, sizeof *busy);
    FOR_EACH(handout, scheduler->handouts)
        busy[handout->rank] = true;
    LIST(struct unit) open = {0};
    for (int rank = 0; rank < scheduler->ranks; rank++)
        if (!busy[rank])
            APPEND(open, (struct unit){.rank = rank});

    // The units take a piece each in turn, so that a short list is spread over all ranks.
    for (size_t turn = 0; open.count && give_piece(scheduler, &open.items[turn], open.count - turn, time);) {
        if (open.items[turn].seconds >= UNIT_SECONDS || open.items[turn].pieces == MOST_UNIT_PIECES)
            REMOVE(open, &open.items[turn]);
        else
            turn++;
        if (turn == open.count)
            turn = 0;
    }
    free(open.items);
    free(busy);
}
