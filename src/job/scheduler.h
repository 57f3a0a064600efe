// The scheduler decides which rank does what. It is a state machine with no I/O and no clock: reports go in,
// and orders and ledger entries come out.
//
// A rank with nothing in hand is asking for work, and gets a unit: one long piece, several short ones, or
// many that share a batch. Each hand-out has an epoch, counted by rank, and a report with an epoch that is no
// longer out is dropped.
#pragma once

#include "job/offers.h"

struct handout {
    int rank;
    uint64_t epoch;
    struct task *task;  // NULL once it is no longer out
    struct piece piece; // as last reported, without its state
    double rate;        // steps a second, as last reported
};

struct unit {
    LIST(struct handout) handouts; // of consecutive epochs
    size_t out;
    uint64_t last_epoch;
    double seconds; // that it is expected to take
};

enum order_kind {
    ORDER_WORK,
    ORDER_START, // with this hand-out the unit is complete
    ORDER_AMEND, // go on modulo the piece's new number, a divisor of the old
    ORDER_CANCEL,
};

// Carries out an order. For ORDER_WORK, `from` is the saved piece to go on from, if any.
typedef void order_taker(void *context, enum order_kind kind, const struct handout *handout,
                         const struct offer *from);

// Tasks that wait their turn.
struct line {
    LIST(struct task *) list;
    size_t served;
};

struct scheduler {
    struct book *book;
    const struct profile *profiles; // by rank
    int ranks;
    bool keep_residues;
    order_taker *take_order;
    void *context;
    uint64_t epochs_used; // by earlier schedulers on these ranks, whose last reports may still come
    struct offers offers;
    struct line queue; // the tasks to be done, in order

    struct unit *units; // by rank
    size_t finished;
    struct line unscreened, ready; // ECM tasks that may need screening, or curves
    size_t screenings_out;
    LIST(struct task *) sequels; // tests that are due to go on
    LIST(struct task *) claims;  // of primes that are not yet confirmed
    LIST(struct task *) waiting; // for a claim below them
};

// The caller sets the first group of fields, and leaves the rest zero.
void scheduler_clear(struct scheduler *scheduler);

// Gives work to the ranks that have none, as far as there is any.
void scheduler_hand_out(struct scheduler *scheduler, const char *time);

// NULL if that epoch is not out.
struct handout *scheduler_handout(struct scheduler *scheduler, int rank, uint64_t epoch);

// Takes the outcome of a hand-out, which ends it.
void scheduler_finish(struct scheduler *scheduler, struct handout *handout, const struct piece *piece,
                      const char *outcome, const char *time);

size_t scheduler_tasks_left(const struct scheduler *scheduler);
