#include "job/scheduler.h"

#include <string.h>

#include "base/row.h"
#include "job/outcomes.h"
#include "job/phases.h"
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

static bool skips(struct scheduler *scheduler, struct task *task, const char *time) {
    if (!phases_is_needless(scheduler->book, task))
        return false;
    phases_skip(scheduler->book, task, time);
    scheduler->finished++;
    return true;
}

static void finish_test(struct scheduler *scheduler, struct task *task, const struct piece *piece,
                        const char *outcome, const char *time) {
    phases_enter(scheduler->book, task, piece, outcome, time);
    if (!task->last_record) {
        APPEND(scheduler->sequels, task);
        return;
    }
    scheduler->finished++;
    for (struct handout *handout = NULL;
         row_is(task->last_record, "status", "prime") && (handout = units_next(scheduler, handout));) {
        if (skips(scheduler, handout->task, time)) {
            scheduler->take_order(scheduler->context, ORDER_CANCEL, handout, NULL);
            unit_withdraw(scheduler, handout);
        }
    }
}

void scheduler_finish(struct scheduler *scheduler, struct handout *handout, const struct piece *piece,
                      const char *outcome, const char *time) {
    struct task *task = handout->task;
    task->last_rank = handout->rank + 1;
    sweeps_withdraw(scheduler, handout);
    if (!task->sweep) {
        finish_test(scheduler, task, piece, outcome, time);
        return;
    }
    outcome_enter(scheduler->book, task, piece, outcome);
    sweeps_settle(scheduler, task, time);
}

static void give_test(struct scheduler *scheduler, int rank, struct task *task) {
    struct piece piece;
    task_init_piece(&piece, task);
    scheduler->units[rank].seconds += task->method->estimate(&piece, &scheduler->profiles[rank]).seconds;
    unit_give(scheduler, rank, task, piece, offers_next(&scheduler->offers, task, NULL));
}

static bool is_other_card(const struct profile *profile, const struct profile *than) {
    return profile->has_gpu && strcmp(profile->card.uuid, than->card.uuid) != 0;
}

// A test's next phase goes to another card, where the job has one.
static bool may_follow(const struct scheduler *scheduler, int rank, const struct task *task) {
    const struct profile *last = &scheduler->profiles[task->last_rank - 1];
    for (int other = 0; other < scheduler->ranks; other++)
        if (is_other_card(&scheduler->profiles[other], last))
            return is_other_card(&scheduler->profiles[rank], last);
    return scheduler->profiles[rank].has_gpu == last->has_gpu;
}

static bool give_sequel(struct scheduler *scheduler, int rank, const char *time) {
    for (size_t i = scheduler->sequels.count; i--;) {
        struct task *task = scheduler->sequels.items[i];
        if (!may_follow(scheduler, rank, task))
            continue;
        REMOVE(scheduler->sequels, &scheduler->sequels.items[i]);
        if (!skips(scheduler, task, time)) {
            give_test(scheduler, rank, task);
            return true;
        }
    }
    return false;
}

// Screening comes first: a find is not shown, and its cofactor not worked on, until that is done. While a
// card waits for numbers to fill it, they are started in growing bursts, so that few counts of them are
// needed.
static bool give_piece(struct scheduler *scheduler, int rank, size_t askers, const char *time) {
    struct line *queue = &scheduler->queue;
    while (!give_sequel(scheduler, rank, time) && !sweeps_give_screening(scheduler, rank) &&
           !sweeps_give_curves(scheduler, rank, askers)) {
        if (queue->served == queue->list.count)
            return false;
        size_t burst = 1 + (scheduler->ready.list.count - scheduler->ready.served) / 4;
        while (burst-- && queue->served < queue->list.count) {
            struct task *task = queue->list.items[queue->served++];
            task->started = true;
            if (task->sweep) {
                sweeps_settle(scheduler, task, time); // earlier work may have completed it
            } else if (!skips(scheduler, task, time)) {
                give_test(scheduler, rank, task);
                return true;
            }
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
