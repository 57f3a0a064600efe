#include "job/outcomes.h"

#include <inttypes.h>

#include "base/row.h"
#include "base/version.h"
#include "methods/ecm/ecm.h"

void outcome_enter_record(struct book *book, const struct task *task, const char *method, bool final,
                          const char *fields, const struct tally *tally, const char *time) {
    struct text body = {0}, seed = {0};
    row_put(&body, "final", "%s", final ? "true" : "false");
    row_put(&body, "number", "%s", task->text);
    row_put(&body, "method", "%s", method);
    row_put_all(&body, fields);
    struct tally shown = *tally;
    shown.stage1_seconds = 0; // which is no field of a record
    tally_put(&body, &shown);
    row_put(&body, "version", "%s", PRIMEFLEET_VERSION);
    row_put(&body, "time", "%s", time);
    text_printf(&seed, "%s %zu %s", book->job.chars, book->records.count, body.chars);

    struct text entry = book_begin("result", task);
    key_put(&entry, "id", key_of(seed.chars, seed.length));
    row_put_all(&entry, body.chars);
    book_enter(book, &entry);
    text_clear(&seed);
    text_clear(&body);
}

// A divisor is entered only if it splits something further. Several ranks may find the same one. Returns the
// rows after the finds.
static const char *enter_finds(struct book *book, const struct task *task, const struct piece *piece,
                               const char *row) {
    if (!row_has(row, "divisor"))
        return row;
    mpz_t divisor;
    mpz_init(divisor);
    struct factors factors;
    lineage_init_factors(&factors, task_lineage(task), &task->number);
    for (; row_has(row, "divisor"); row = row_next(row)) {
        row_integer(divisor, row, "divisor", 10);
        if (!factors_split(&factors, divisor))
            continue;
        struct text entry = book_begin("find", task);
        row_put_all(&entry, row);
        if (row_has(row, "sigma"))
            parameters_put(&entry, &piece->parameters);
        book_enter(book, &entry);
    }
    factors_clear(&factors);
    mpz_clear(divisor);
    return row;
}

void outcome_enter(struct book *book, struct task *task, const struct piece *piece, const char *outcome) {
    outcome = enter_finds(book, task, piece, outcome);
    struct text entry = book_begin(piece->method == &METHOD_SCREEN ? "screened" : "curves", task);
    if (piece->method == &METHOD_SCREEN) {
        row_put_all(&entry, outcome);
    } else {
        parameters_put(&entry, &piece->parameters);
        row_put_count(&entry, "first", piece->items.first);
        row_put_count(&entry, "count", piece->items.count);
        tally_put(&entry, &piece->tally);
    }
    book_enter(book, &entry);
}

static void put_cofactor(struct text *row, const struct lineage *lineage) {
    row_put_integer(row, "cofactor", lineage->cofactor, 10);
    row_put(row, "cofactor_status", "%s", primality_name(lineage->primality));
    row_put(row, "t_level", "%.1f", lineage_t_level(lineage));
}

static void put_bounds(struct text *row, const struct parameters *bounds) {
    row_put(row, "b1", "%" PRIu64, bounds->b1);
    row_put(row, "b2", "%" PRIu64, bounds->b2);
}

static void put_curve(struct text *row, const struct find *find) {
    if (find->bounds.param != PARAM_BY_A) {
        row_put_count(row, "sigma", find->sigma);
        row_put(row, "param", "%" PRIu64, find->bounds.param);
    }
    row_put_count(row, "stage", find->stage);
}

void outcome_put_standing(struct text *row, const struct task *task) {
    const struct stint *stint = task_stint(task);
    struct factors factors;
    lineage_init_factors(&factors, task_lineage(task), &task->number);
    factors_put(row, &factors, NULL);
    factors_clear(&factors);
    put_cofactor(row, task_lineage(task));
    put_bounds(row, &task->parameters);
    row_put(row, "curves", "%" PRIu64, stint ? stint_curves_done(task, stint) : 0);
}

static void announce(struct book *book, const struct task *task, const struct find *find,
                     const struct factors *factors, const char *time) {
    struct text fields = {0};
    row_put(&fields, "status", "factor");
    factors_put(&fields, factors, find->divisor);
    put_cofactor(&fields, task_lineage(task));
    if (find->sigma) {
        put_curve(&fields, find);
        put_bounds(&fields, &find->bounds);
    }
    const struct method *method = find->sigma ? &METHOD_ECM : &METHOD_TRIAL;
    outcome_enter_record(book, task, method->name, false, fields.chars,
                         find->sigma ? &task->sweep->tally : &(struct tally){0}, time);
    text_clear(&fields);
}

void outcome_announce_finds(struct book *book, const struct task *task, const char *time) {
    const struct sweep *sweep = task->sweep;
    if (sweep->announced == sweep->finds.count)
        return;
    struct factors factors;
    lineage_init_factors(&factors, task_lineage(task), &task->number);
    while (sweep->announced < sweep->finds.count)
        announce(book, task, &sweep->finds.items[sweep->announced], &factors, time);
    factors_clear(&factors);
}

// A find of the task's one lucky curve; NULL if it has none or several.
static const struct find *sole_curve(const struct sweep *sweep) {
    const struct find *sole = NULL;
    FOR_EACH(find, sweep->finds) {
        if (find->sigma && sole && find->sigma != sole->sigma)
            return NULL;
        sole = find->sigma ? find : sole;
    }
    return sole;
}

void outcome_conclude(struct book *book, const struct task *task, const char *time) {
    enum primality primality = task_lineage(task)->primality;
    struct text fields = {0};
    row_put(&fields, "status", "%s",
            task_has_factor(task)              ? "factor"
            : primality == PRIMALITY_COMPOSITE ? "no-factor"
                                               : primality_name(primality));
    outcome_put_standing(&fields, task);
    if (sole_curve(task->sweep))
        put_curve(&fields, sole_curve(task->sweep));
    outcome_enter_record(book, task, task->method->name, true, fields.chars, &task->sweep->tally, time);
    text_clear(&fields);
}
