// A task is what the user asked of one number.
#pragma once

#include "job/lineage.h"
#include "methods/ecm/seeds.h"
#include "methods/method.h"

#define EXPECTED_PASS "pass"

// Zero leaves a value to its default.
struct request {
    const struct method *method;
    struct parameters parameters;
    bool thorough;         // for a test: small factors first, and a prime is proved and confirmed
    struct label expected; // for a test that checks another program: its res64, or EXPECTED_PASS

    // For ECM. Without a B1, the bounds rise until the t-level is reached, or for ever.
    uint64_t curves, sigma;
    double digits;
    bool choose_b2;
    bool one;            // stop at the first factor
    struct seeds *seeds; // the curves to resume, if any; they are not in the ledger
    bool stop_on_prime;  // a prime of this k ends the search at larger n
};

// Curves at one pair of bounds, with all defaults resolved. A task with a B1 and no t-level has a single
// stint.
struct stint {
    struct parameters bounds;
    uint64_t curves;      // in all, whichever task ran them
    struct ranges sigmas; // exactly these; if there are none, any
};

struct find {
    mpz_t divisor;
    uint64_t sigma, stage; // 0 if no curve was needed
    struct parameters bounds;
};

// What only an ECM task has.
struct sweep {
    struct request asked;
    uint64_t origin; // from which random sigmas are sought
    struct lineage *lineage;
    LIST(struct stint) stints;
    LIST(struct find) finds; // by this task
    size_t announced;        // how many of those have their result record
    struct tally tally;

    // The scheduler's.
    struct ranges handed_out; // of the present stint
    uint64_t missing;         // curves that are neither done nor handed out, when last counted
    size_t bits;              // of the cofactor, when last settled
    bool screening, ready;
};

struct task {
    struct key key;
    char *text; // the number as it was first written
    struct number number;
    const struct method *method;
    struct parameters parameters; // for ECM those of the present stint
    struct sweep *sweep;
    const char *last_record; // NULL until the task is finished

    // For a test, whose method and run are those of its present phase.
    bool thorough, stop_on_prime;
    const char *earlier_record; // that of the phase before
    char *divides;              // the Fermat number that it has been found to divide
    char *expected;
    int last_rank; // in this command, counted from 1

    bool named, started; // by the command now running
    size_t pieces_out;
};

// A task's identity: the number, the method and the parameters as asked.
struct key task_key(const struct number *number, const struct request *request);

// Writes the ledger entry of a new task.
void task_put(struct text *row, const char *text, const struct number *number, const struct request *request,
              uint64_t random);
struct task *task_new_from(const char *row, struct lineages *lineages, struct error *error);
void task_free(struct task *task);

// A piece of the task at position 0: a test's only one, or for ECM one on the cofactor with no sigmas yet.
void task_init_piece(struct piece *piece, const struct task *task);

// Whether a test is of k*2^n+c as the number is held. One that was written with n = 1 is held with another k.
bool task_is_in_sequence(const struct task *task);

// For ECM tasks.
struct lineage *task_lineage(const struct task *task);
bool task_has_factor(const struct task *task);
bool task_has_done(const struct task *task, const struct piece *piece); // or another on its number has
const struct stint *task_stint(const struct task *task);                // the present one, or NULL

// The sigmas that would count for a stint and are not done; to be cleared.
struct ranges stint_open_sigmas(const struct task *task, const struct stint *stint);

// The curves that it has, if only these sigmas are open.
uint64_t stint_curves_besides(const struct stint *stint, const struct ranges *open);
uint64_t stint_curves_done(const struct task *task, const struct stint *stint);
