// A task is what the user asked of one number.
#pragma once

#include "job/lineage.h"
#include "methods/method.h"

// The part of a request that is the same for all the numbers of a command. Zero leaves a value to its
// default.
struct request {
    const struct method *method;
    struct parameters parameters;
    uint64_t curves, sigma;
    bool one; // stop at the first factor
};

struct find {
    mpz_t divisor;
    uint64_t sigma; // 0 if no curve was needed
};

// What only an ECM task has.
struct sweep {
    uint64_t curves;
    uint64_t sigma; // the first if `exact`, else where fresh ones are sought from
    bool exact, one;
    struct lineage *lineage;
    LIST(struct find) finds; // by this task
    size_t announced;        // how many of those have their result record
    struct tally tally;
};

struct task {
    struct key key;
    char *text; // the number as it was first written
    struct number number;
    const struct method *method;
    struct parameters parameters;
    struct sweep *sweep;
    const char *last_record; // NULL until the task is finished
    bool named;              // by the command now running
};

// A task's identity: the number, the method and the parameters as asked.
struct key task_key(const struct number *number, const struct request *request);

// Writes the ledger entry of a new task, with its defaults resolved.
void task_put(struct text *row, const char *text, const struct number *number, const struct request *request,
              uint64_t random);
struct task *task_new_from(const char *row, struct lineages *lineages, struct error *error);
void task_free(struct task *task);

// A piece of the task at position 0: a test's only one, or for ECM one on the cofactor with no sigmas yet.
void task_init_piece(struct piece *piece, const struct task *task);

// For ECM tasks.
struct lineage *task_lineage(const struct task *task);
struct ranges *task_sigmas_done(const struct task *task); // at its bounds, by any task
struct range task_sigmas_allowed(const struct task *task);
uint64_t task_curves_among(const struct task *task, const struct ranges *sigmas); // those that count for it
