#include "job/searches.h"

#include <string.h>

#include "job/phases.h"
#include "job/units.h"

enum { LOOK_AHEAD = 16 }; // times the room in a batch

static bool is_above(const struct number *number, const struct number *prime) {
    return number->n > prime->n && number->c == prime->c && mpz_cmp(number->k, prime->k) == 0;
}

static void open_claim(struct scheduler *scheduler, struct task *task) {
    FOR_EACH(claim, scheduler->claims)
        if (*claim == task)
            return;
    APPEND(scheduler->claims, task);
}

static void close_claim(struct scheduler *scheduler, const struct task *task) {
    for (size_t i = scheduler->claims.count; i--;)
        if (scheduler->claims.items[i] == task)
            REMOVE(scheduler->claims, &scheduler->claims.items[i]);
    for (size_t i = scheduler->waiting.count; i--;) {
        if (is_above(&scheduler->waiting.items[i]->number, &task->number)) {
            APPEND(scheduler->sequels, scheduler->waiting.items[i]);
            REMOVE(scheduler->waiting, &scheduler->waiting.items[i]);
        }
    }
}

// A task that may be a prime itself is always seen through.
static bool may_skip(const struct task *task) {
    return task->stop_on_prime && !task->earlier_record && task_is_in_sequence(task);
}

bool searches_is_needless(const struct book *book, const struct task *task) {
    const struct task *prime = may_skip(task) ? book_least_prime(book, &task->number) : NULL;
    return prime && is_above(&task->number, &prime->number);
}

// Under --stop-on-prime, a task above a prime is skipped, and one above a prime that is not yet confirmed
// waits.
static bool holds_back(struct scheduler *scheduler, struct task *task, const char *time) {
    if (!may_skip(task))
        return false;
    if (searches_is_needless(scheduler->book, task)) {
        phases_skip(scheduler->book, task, time);
        scheduler->finished++;
        return true;
    }
    FOR_EACH(claim, scheduler->claims) {
        if (is_above(&task->number, &(*claim)->number)) {
            APPEND(scheduler->waiting, task);
            return true;
        }
    }
    return false;
}

void searches_finish(struct scheduler *scheduler, struct task *task, const struct piece *piece,
                     const char *outcome, const char *time) {
    phases_enter(scheduler->book, task, piece, outcome, time);
    if (task->last_record) {
        scheduler->finished++;
        if (task->earlier_record)
            close_claim(scheduler, task);
    } else {
        open_claim(scheduler, task);
        APPEND(scheduler->sequels, task);
    }
    if (task->last_record && book_least_prime(scheduler->book, &task->number) != task)
        return;
    for (struct handout *handout = NULL; (handout = units_next(scheduler, handout));) {
        if (is_above(&handout->task->number, &task->number) && holds_back(scheduler, handout->task, time)) {
            scheduler->take_order(scheduler->context, ORDER_CANCEL, handout, NULL);
            unit_withdraw(scheduler, handout);
        }
    }
}

static void give_test(struct scheduler *scheduler, int rank, struct task *task) {
    struct piece piece;
    task_init_piece(&piece, task);
    if (task->earlier_record)
        open_claim(scheduler, task);
    scheduler->units[rank].seconds += task->method->estimate(&piece, &scheduler->profiles[rank]).seconds;
    unit_give(scheduler, rank, task, piece, offers_next(&scheduler->offers, task, NULL));
}

// The piece as the rank would start it; to be cleared.
static struct piece resumed_piece(const struct scheduler *scheduler, const struct task *task) {
    struct piece piece;
    task_init_piece(&piece, task);
    const struct offer *from = offers_next(&scheduler->offers, task, NULL);
    piece.position = from ? from->piece.position : 0;
    return piece;
}

// Adds the tests from a little way down the queue that can share the first's run. The ranks that ask divide
// what is left.
static void give_companions(struct scheduler *scheduler, int rank, const struct task *task, size_t askers,
                            const char *time) {
    const struct profile *profile = &scheduler->profiles[rank];
    struct line *queue = &scheduler->queue;
    struct piece first = resumed_piece(scheduler, task);
    size_t left = queue->list.count - queue->served;
    size_t room = MIN(task->method->estimate(&first, profile).items - 1, left / askers);
    for (size_t i = queue->served, end = i + MIN(left, LOOK_AHEAD * room); room && i < end; i++) {
        struct task *other = queue->list.items[i], **front = &queue->list.items[queue->served];
        struct piece piece = resumed_piece(scheduler, other);
        if (pieces_join(&first, &piece, profile)) {
            memmove(front + 1, front, (i - queue->served++) * sizeof *front);
            *front = other;
            other->started = true;
            if (!holds_back(scheduler, other, time)) {
                give_test(scheduler, rank, other);
                room--;
            }
        }
        piece_clear(&piece);
    }
    piece_clear(&first);
}

bool searches_start(struct scheduler *scheduler, int rank, struct task *task, size_t askers,
                    const char *time) {
    if (holds_back(scheduler, task, time))
        return false;
    give_test(scheduler, rank, task);
    give_companions(scheduler, rank, task, askers, time);
    return true;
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

bool searches_give_sequel(struct scheduler *scheduler, int rank, const char *time) {
    for (size_t i = 0; i < scheduler->sequels.count;) {
        struct task *task = scheduler->sequels.items[i];
        if (task->last_rank && !may_follow(scheduler, rank, task)) {
            i++;
            continue;
        }
        REMOVE(scheduler->sequels, &scheduler->sequels.items[i]);
        if (!holds_back(scheduler, task, time)) {
            give_test(scheduler, rank, task);
            return true;
        }
    }
    return false;
}
