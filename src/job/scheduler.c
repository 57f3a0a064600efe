#include "job/scheduler.h"

#include "job/outcomes.h"
#include "job/searches.h"
#include "job/sweeps.h"
#include "job/units.h"

// A unit is filled up to this much, so that asking for work takes a small share of a rank's time.
static const double UNIT_SECONDS = 0.1;
enum { MOST_UNIT_PIECES = 64 };

void scheduler_clear(struct scheduler *scheduler) {
    for (struct handout *handout = NULL; (handout = units_next(scheduler, handout));)
        sweeps_withdraw(scheduler, handout);
    for (int rank = 0; scheduler->units && rank < scheduler->ranks; rank++)
        free(scheduler->units[rank].handouts.items);
    free(scheduler->units);
    free(scheduler->queue.list.items);
    free(scheduler->unscreened.list.items);
    free(scheduler->ready.list.items);
    free(scheduler->sequels.items);
    free(scheduler->claims.items);
    free(scheduler->waiting.items);
    offers_clear(&scheduler->offers);
}

size_t scheduler_tasks_left(const struct scheduler *scheduler) {
    return scheduler->queue.list.count - scheduler->finished;
}

struct handout *scheduler_handout(struct scheduler *scheduler, int rank, uint64_t epoch) {
    if (!scheduler->units)
        return NULL;
    const struct unit *unit = &scheduler->units[rank];
    uint64_t age = unit->last_epoch - epoch;
    struct handout *handout =
        age < unit->handouts.count ? &unit->handouts.items[unit->handouts.count - 1 - age] : NULL;
    return handout && handout->task ? handout : NULL;
}

void scheduler_finish(struct scheduler *scheduler, struct handout *handout, const struct piece *piece,
                      const char *outcome, const char *time) {
    struct task *task = handout->task;
    if (piece->method != &METHOD_FERMAT_DIVISOR) // which is no run to be confirmed
        task->last_rank = handout->rank + 1;
    sweeps_withdraw(scheduler, handout);
    if (!task->sweep) {
        searches_finish(scheduler, task, piece, outcome, time);
        return;
    }
    outcome_enter(scheduler->book, task, piece, outcome);
    sweeps_settle(scheduler, task, time);
}

// Screening comes first: a find is not shown, and its cofactor not worked on, until that is done. While a
// card waits for numbers to fill it, they are started in growing bursts, so that few counts of them are
// needed.
static bool give_piece(struct scheduler *scheduler, int rank, size_t askers, const char *time) {
    struct line *queue = &scheduler->queue;
    while (!searches_give_sequel(scheduler, rank, time) && !sweeps_give_screening(scheduler, rank) &&
           !sweeps_give_curves(scheduler, rank, askers)) {
        if (queue->served == queue->list.count)
            return false;
        size_t burst = 1 + (scheduler->ready.list.count - scheduler->ready.served) / 4;
        while (burst-- && queue->served < queue->list.count) {
            struct task *task = queue->list.items[queue->served++];
            task->started = true;
            if (task->sweep)
                sweeps_settle(scheduler, task, time); // earlier work may have completed it
            else if (searches_start(scheduler, rank, task, askers, time))
                return true;
        }
    }
    return true;
}

void scheduler_hand_out(struct scheduler *scheduler, const char *time) {
    if (!scheduler->units) {
        scheduler->units = allocate((size_t)scheduler->ranks, sizeof *scheduler->units);
        for (int rank = 0; rank < scheduler->ranks; rank++)
            scheduler->units[rank].last_epoch = scheduler->epochs_used;
    }
    LIST(int) askers = {0};
    for (int rank = 0; rank < scheduler->ranks; rank++) {
        struct unit *unit = &scheduler->units[rank];
        if (!unit->out) {
            unit->handouts.count = 0;
            unit->seconds = 0;
            APPEND(askers, rank);
        }
    }

    // The units take a piece each in turn, so that a short list is spread over all ranks.
    for (size_t turn = 0; askers.count; turn = turn < askers.count ? turn : 0) {
        const struct unit *unit = &scheduler->units[askers.items[turn]];
        if (give_piece(scheduler, askers.items[turn], askers.count - turn, time) &&
            unit->seconds < UNIT_SECONDS && unit->handouts.count < MOST_UNIT_PIECES) {
            turn++;
            continue;
        }
        if (unit->handouts.count)
            scheduler->take_order(scheduler->context, ORDER_START,
                                  &unit->handouts.items[unit->handouts.count - 1], NULL);
        REMOVE(askers, &askers.items[turn]);
    }
    free(askers.items);
}
