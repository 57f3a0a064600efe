#include "job/sweeps.h"

#include <string.h>

#include "job/outcomes.h"
#include "job/picker.h"
#include "job/stints.h"
#include "job/units.h"
#include "methods/ecm/cost.h"
#include "methods/ecm/ecm.h"

enum { MOST_BATCH_PIECES = 1 << 13 };

void sweeps_withdraw(struct scheduler *scheduler, struct handout *handout) {
    if (handout->piece.method == &METHOD_SCREEN) {
        handout->task->sweep->screening = false;
        scheduler->screenings_out--;
    }
    unit_withdraw(scheduler, handout);
}

static void conclude(struct scheduler *scheduler, struct task *task, const char *time) {
    outcome_conclude(scheduler->book, task, time);
    scheduler->finished++;
    for (struct handout *handout = NULL; task->pieces_out && (handout = units_next(scheduler, handout));) {
        if (handout->task == task) {
            scheduler->take_order(scheduler->context, ORDER_CANCEL, handout, NULL);
            sweeps_withdraw(scheduler, handout);
        }
    }
    ranges_clear(&task->sweep->handed_out);
}

// Moves curves in flight on to the cofactor.
static void amend(struct scheduler *scheduler, const struct task *task) {
    struct number cofactor;
    number_init(&cofactor);
    number_set(&cofactor, task_lineage(task)->cofactor);
    for (struct handout *handout = NULL; (handout = units_next(scheduler, handout));) {
        if (handout->task == task && handout->piece.method == &METHOD_ECM &&
            !number_equal(&handout->piece.number, &cofactor)) {
            number_set(&handout->piece.number, task_lineage(task)->cofactor);
            scheduler->take_order(scheduler->context, ORDER_AMEND, handout, NULL);
        }
    }
    number_clear(&cofactor);
}

static void make_ready(struct scheduler *scheduler, struct task *task) {
    struct picker picker;
    picker_init(&picker, &scheduler->offers, task);
    picker_clear(&picker);
    if (task->sweep->missing && !task->sweep->ready) {
        task->sweep->ready = true;
        APPEND(scheduler->ready.list, task);
    }
}

static void settle(struct scheduler *scheduler, struct task *task, const char *time) {
    struct sweep *sweep = task->sweep;
    const struct lineage *lineage = task_lineage(task);
    if (lineage->primality == PRIMALITY_UNKNOWN) {
        APPEND(scheduler->unscreened.list, task);
        return;
    }
    outcome_announce_finds(scheduler->book, task, time);
    struct venue venue = venue_of(scheduler->profiles, scheduler->ranks, scheduler->queue.list.count);
    size_t bits = mpz_sizeinbase(lineage->cofactor, 2);
    // A batch's pieces report one by one, so curves are counted only when that can change something.
    bool recount = !task->pieces_out || bits != sweep->bits || lineage->tasks.count > 1;
    if (lineage->primality != PRIMALITY_COMPOSITE || (sweep->asked.one && task_has_factor(task)) ||
        (recount && !stints_advance(scheduler->book, task, venue))) {
        conclude(scheduler, task, time);
        return;
    }
    if (task->pieces_out && bits != sweep->bits)
        amend(scheduler, task);
    if (recount)
        make_ready(scheduler, task);
    sweep->bits = bits;
}

// The second round is for those that counted on curves which another's end has cancelled.
void sweeps_settle(struct scheduler *scheduler, const struct task *changed, const char *time) {
    const struct lineage *lineage = task_lineage(changed);
    size_t before;
    do {
        before = scheduler->finished;
        FOR_EACH(task, lineage->tasks)
            if ((*task)->started && !(*task)->last_record)
                settle(scheduler, *task, time);
    } while (scheduler->finished > before);
}

static bool needs_screening(const struct task *task) {
    FOR_EACH(kin, task_lineage(task)->tasks)
        if ((*kin)->sweep->screening)
            return false;
    return !task->last_record && task_lineage(task)->primality == PRIMALITY_UNKNOWN;
}

bool sweeps_give_screening(struct scheduler *scheduler, int rank) {
    for (struct line *line = &scheduler->unscreened; line->served < line->list.count;) {
        struct task *task = line->list.items[line->served++];
        if (line->served == line->list.count)
            line->served = line->list.count = 0;
        if (!needs_screening(task))
            continue;
        struct piece piece;
        task_init_piece(&piece, task);
        piece.method = &METHOD_SCREEN;
        task->sweep->screening = true;
        scheduler->screenings_out++;
        scheduler->units[rank].seconds += METHOD_SCREEN.estimate(&piece, &scheduler->profiles[rank]).seconds;
        unit_give(scheduler, rank, task, piece, NULL);
        return true;
    }
    return false;
}

static bool wants_curves(const struct task *task) {
    return !task->last_record && task->sweep->missing && task_lineage(task)->primality == PRIMALITY_COMPOSITE;
}

// Drops from the line those that want nothing, as far as `end`.
static void tidy_ready(struct line *line, size_t end) {
    size_t place = end;
    for (size_t i = end; i-- > line->served;) {
        struct task *task = line->list.items[i];
        task->sweep->ready = wants_curves(task);
        if (task->sweep->ready)
            line->list.items[--place] = task;
    }
    line->served = place;
    if (line->served > line->list.count / 2) {
        line->list.count -= line->served;
        memmove(line->list.items, line->list.items + line->served,
                line->list.count * sizeof *line->list.items);
        line->served = 0;
    }
}

// A batch that is being filled.
struct filling {
    int rank;
    uint64_t room;
    size_t pieces;
    uint64_t position; // that all its pieces have
};

static void fill_from(struct scheduler *scheduler, struct filling *batch, struct task *task) {
    struct picker picker;
    picker_init(&picker, &scheduler->offers, task);
    for (struct range sigmas;
         batch->pieces < MOST_BATCH_PIECES && (sigmas = picker_peek(&picker, batch->room)).count;) {
        uint64_t position = picker.offer ? picker.offer->piece.position : 0;
        if (batch->pieces && position != batch->position)
            break;
        struct piece piece;
        task_init_piece(&piece, task);
        piece.items = sigmas;
        piece.keep = scheduler->keep_residues;
        if (task->sweep->asked.seeds)
            piece.state = seeds_state(task->sweep->asked.seeds, &piece);
        unit_give(scheduler, batch->rank, task, piece, picker.offer);
        picker_take(&picker, sigmas);
        batch->pieces++;
        batch->position = position;
        batch->room -= sigmas.count;
    }
    picker_clear(&picker);
}

static bool is_alike(const struct task *first, const struct task *task) {
    return wants_curves(task) &&
           ecm_alike(&first->parameters, first->sweep->bits, &task->parameters, task->sweep->bits);
}

// Whether more numbers will soon be ready to fill a card.
static bool more_are_coming(const struct scheduler *scheduler) {
    return (scheduler->screenings_out || scheduler->queue.served < scheduler->queue.list.count) &&
           scheduler->ready.list.count - scheduler->ready.served < MOST_BATCH_PIECES;
}

// A GPU's batch takes all the numbers that are like the first in line. A CPU's has one number, which is not
// divided while there are tasks enough to go round.
static bool give_batch(struct scheduler *scheduler, int rank, size_t askers) {
    const struct profile *profile = &scheduler->profiles[rank];
    struct line *line = &scheduler->ready;
    const struct task *first = line->list.items[line->served];
    uint64_t capacity = ecm_batch_curves(profile, first->sweep->bits, &first->parameters), wanted = 0;
    size_t end = line->served, reach = profile->has_gpu ? MOST_BATCH_PIECES : 1;
    for (; end < MIN(line->list.count, line->served + reach) && wanted < askers * capacity; end++)
        wanted += is_alike(first, line->list.items[end]) ? line->list.items[end]->sweep->missing : 0;
    if (profile->has_gpu && wanted < capacity && more_are_coming(scheduler))
        return false;

    uint64_t sharers = !profile->has_gpu            ? CEIL_DIV(askers, scheduler_tasks_left(scheduler))
                       : more_are_coming(scheduler) ? 1
                                                    : askers;
    uint64_t curves = MIN(capacity, CEIL_DIV(wanted, sharers));
    struct filling batch = {.rank = rank, .room = curves};
    for (size_t i = line->served; i < end && batch.room; i++)
        if (is_alike(first, line->list.items[i]))
            fill_from(scheduler, &batch, line->list.items[i]);
    scheduler->units[rank].seconds +=
        ecm_cost(profile, first->sweep->bits, &first->parameters, curves - batch.room).seconds;
    tidy_ready(line, end);
    return true;
}

bool sweeps_give_curves(struct scheduler *scheduler, int rank, size_t askers) {
    struct line *line = &scheduler->ready;
    for (size_t before = scheduler->units[rank].out; line->served < line->list.count;) {
        if (!wants_curves(line->list.items[line->served]))
            tidy_ready(line, line->served + 1);
        else if (!give_batch(scheduler, rank, askers))
            return false;
        if (scheduler->units[rank].out > before)
            return true;
    }
    return false;
}
