#include "job/phases.h"

#include <string.h>

#include "base/row.h"
#include "job/outcomes.h"

// `divides` goes with each phase, to stand in the last record.
static void enter_phase(struct book *book, const struct task *task, const struct method *method,
                        struct label divides) {
    struct text entry = book_begin("phase", task);
    row_put(&entry, "method", "%s", method->name);
    row_put_count(&entry, "run", task->parameters.run + 1);
    if (*divides.chars)
        row_put(&entry, "divides", "%s", divides.chars);
    book_enter(book, &entry);
}

static bool agree_on(const char *a, const char *b, const char *name) {
    return strcmp(row_label(a, name).chars, row_label(b, name).chars) == 0;
}

static bool agree(const char *a, const char *b) {
    return agree_on(a, b, "status") && agree_on(a, b, "res64");
}

static bool is_as_expected(const char *outcome, const char *expected) {
    bool passed = strstr(row_label(outcome, "status").chars, "prime");
    return passed ? strcmp(expected, EXPECTED_PASS) == 0 : row_is(outcome, "res64", expected);
}

// NULL if the outcome is the last word.
static const struct method *next_method(const struct task *task, const char *outcome, bool repeated) {
    if (!task->thorough || !task->method->start || (repeated && agree(outcome, task->earlier_record)))
        return NULL;
    if (row_is(outcome, "status", "probable-prime"))
        return method_proving(&task->number);
    // After a probable prime, the verdict "composite" is as much in doubt as "prime".
    if (!task->earlier_record && !row_is(outcome, "status", "prime"))
        return NULL;
    return task->method == &METHOD_PROTH && !repeated ? &METHOD_FERMAT_DIVISOR : task->method;
}

void phases_enter(struct book *book, struct task *task, const struct piece *piece, const char *outcome,
                  const char *time) {
    if (task->method == &METHOD_FERMAT_DIVISOR) {
        enter_phase(book, task, &METHOD_PROTH, row_label(outcome, "divides"));
        return;
    }
    bool repeated = task->earlier_record && row_is(task->earlier_record, "method", task->method->name);
    const struct method *next = next_method(task, outcome, repeated);
    struct text fields = {0};
    row_put_all(&fields, outcome);
    if (task->expected)
        row_put(&fields, "matches", "%s", is_as_expected(outcome, task->expected) ? "true" : "false");
    if (repeated && !next)
        row_put(&fields, "confirmed", "true");
    if (task->divides && row_is(outcome, "status", "prime"))
        row_put(&fields, "divides", "%s", task->divides);
    const struct method *method =
        row_is(outcome, "status", "factor") && task->thorough ? &METHOD_TRIAL : task->method;
    outcome_enter_record(book, task, method->name, !next, fields.chars, &piece->tally, time);
    text_clear(&fields);
    if (next)
        enter_phase(book, task, next, abbreviate(task->divides ? task->divides : ""));
}

void phases_skip(struct book *book, const struct task *task, const char *time) {
    outcome_enter_record(book, task, task->method->name, true, "status=skipped", &(struct tally){0}, time);
}
