#include "job/book.h"

#include <assert.h>

#include "base/row.h"

void book_clear(struct book *book) {
    FOR_EACH(task, book->tasks)
        task_free(*task);
    FOR_EACH(record, book->records)
        free(record->row);
    free(book->tasks.items);
    free(book->records.items);
    map_clear(&book->tasks_by_key);
    map_clear(&book->records_by_id);
    map_clear(&book->least_primes);
    lineages_clear(&book->lineages);
    text_clear(&book->unwritten);
    *book = (struct book){0};
}

struct task *book_task(const struct book *book, struct key key) {
    return map_get(&book->tasks_by_key, key);
}

static bool apply_task(struct book *book, const char *entry, struct error *error) {
    struct task *task = task_new_from(entry, &book->lineages, error);
    if (task) {
        APPEND(book->tasks, task);
        map_put(&book->tasks_by_key, task->key, task);
    }
    return task != NULL;
}

static void apply_stint(struct task *task, const char *entry) {
    struct stint stint = {parameters_get(entry), row_count(entry, "curves"), ranges_get(entry, "sigmas")};
    FOR_EACH(earlier, task->sweep->stints) {
        if (parameters_equal(&earlier->bounds, &stint.bounds) && earlier->curves == stint.curves &&
            (!stint.sigmas.list.count ||
             !ranges_first_gap(&earlier->sigmas, *stint.sigmas.list.items).count)) {
            ranges_clear(&stint.sigmas);
            return;
        }
    }
    APPEND(task->sweep->stints, stint);
    task->parameters = stint.bounds;
}

static void apply_credit(struct task *task, const char *entry) {
    struct credit credit = {row_real(entry, "t_level"), row_count(entry, "curves"), row_count(entry, "b1"),
                            row_count(entry, "b2")};
    lineage_add_credit(task_lineage(task), credit);
}

static void apply_curves(struct task *task, const char *entry) {
    struct parameters bounds = parameters_get(entry);
    struct ranges *done = lineage_sigmas(task_lineage(task), &bounds);
    struct range sigmas = {row_count(entry, "first"), row_count(entry, "count")};
    if (ranges_first_gap(done, sigmas).count) {
        ranges_add(done, sigmas);
        tally_add_from(&task->sweep->tally, entry);
    }
}

static void apply_find(struct book *book, struct task *task, const char *entry) {
    struct find find = {.sigma = row_count(entry, "sigma"),
                        .stage = row_count(entry, "stage"),
                        .bounds = parameters_get(entry)};
    mpz_init(find.divisor);
    row_integer(find.divisor, entry, "divisor", 10);
    FOR_EACH(earlier, task->sweep->finds) {
        if (mpz_cmp(earlier->divisor, find.divisor) == 0) {
            mpz_clear(find.divisor);
            return;
        }
    }
    lineage_add_divisor(&book->lineages, task_lineage(task), find.divisor);
    APPEND(task->sweep->finds, find);
}

static void apply_screened(struct task *task, const char *entry) {
    struct lineage *lineage = task_lineage(task);
    if (key_equal(key_get(entry, "cofactor"), integer_key(lineage->cofactor)))
        lineage->primality = primality_named(row_label(entry, "primality").chars);
}

static struct key sequence_key(const struct number *number) {
    struct number sequence = *number;
    sequence.n = 0;
    return number_key(&sequence);
}

const struct task *book_least_prime(const struct book *book, const struct number *number) {
    return map_get(&book->least_primes, sequence_key(number));
}

static void apply_result(struct book *book, struct task *task, const char *entry) {
    struct key id = key_get(entry, "id");
    if (map_get(&book->records_by_id, id))
        return;
    size_t length;
    const char *fields = row_find(entry, "task", &length);
    fields += length + 1;
    struct record record = {task, copy_string(fields, row_length(fields))};
    APPEND(book->records, record);
    map_put(&book->records_by_id, id, record.row);
    if (row_is(entry, "final", "true"))
        task->last_record = record.row;
    else if (task->sweep)
        task->sweep->announced++;
    else
        task->earlier_record = record.row;
    const struct task *least =
        task->last_record && row_is(entry, "status", "prime") && task_is_in_sequence(task)
            ? book_least_prime(book, &task->number)
            : task;
    if (!least || least->number.n > task->number.n)
        map_put(&book->least_primes, sequence_key(&task->number), task);
}

static bool apply_phase(struct task *task, const char *entry, struct error *error) {
    const struct method *method = method_of_row(entry, error);
    if (method && row_count(entry, "run") > task->parameters.run) {
        task->method = method;
        task->parameters.run = row_count(entry, "run");
        if (!task->divides && row_has(entry, "divides"))
            task->divides = row_string(entry, "divides");
    }
    return method != NULL;
}

bool book_apply(struct book *book, const char *entry, struct error *error) {
    if (row_is(entry, "entry", "job")) {
        book->job = row_label(entry, "id");
        return true;
    }
    struct task *task = book_task(book, key_get(entry, "task"));
    if (row_is(entry, "entry", "task"))
        return task || apply_task(book, entry, error);
    if (!task)
        return fail(error, "an entry names a task that the ledger lacks");
    if (!task->sweep && row_is(entry, "entry", "phase"))
        return apply_phase(task, entry, error);
    if (row_is(entry, "entry", "result"))
        apply_result(book, task, entry);
    else if (task->sweep && row_is(entry, "entry", "stint"))
        apply_stint(task, entry);
    else if (task->sweep && row_is(entry, "entry", "credit"))
        apply_credit(task, entry);
    else if (task->sweep && row_is(entry, "entry", "curves"))
        apply_curves(task, entry);
    else if (task->sweep && row_is(entry, "entry", "find"))
        apply_find(book, task, entry);
    else if (task->sweep && row_is(entry, "entry", "screened"))
        apply_screened(task, entry);
    else
        return fail(error, "the entry '%s' is unknown; use a newer primefleet",
                    row_label(entry, "entry").chars);
    return true;
}

struct text book_begin(const char *kind, const struct task *task) {
    struct text entry = {0};
    row_put(&entry, "entry", "%s", kind);
    if (task)
        key_put(&entry, "task", task->key);
    return entry;
}

void book_enter(struct book *book, struct text *entry) {
    row_end(entry);
    struct error error;
    bool applied = book_apply(book, entry->chars, &error);
    assert(applied);
    text_append(&book->unwritten, entry->chars, entry->length);
    text_clear(entry);
}

struct task *book_ask(struct book *book, const char *text, const struct number *number,
                      const struct request *request, uint64_t random) {
    // A test that has run to its end is as good with --stop-on-prime as without.
    struct request twin = *request;
    twin.stop_on_prime = !request->stop_on_prime;
    struct key key = task_key(number, request);
    struct task *other =
        book_task(book, key) || request->parameters.repeat ? NULL : book_task(book, task_key(number, &twin));
    if (other && other->last_record && !row_is(other->last_record, "status", "skipped"))
        return other;
    if (!book_task(book, key)) {
        struct text entry = book_begin("task", NULL);
        task_put(&entry, text, number, request, random);
        book_enter(book, &entry);
    }
    return book_task(book, key);
}

void book_credit(struct book *book, const struct task *task, struct credit credit) {
    if (lineage_has_credit(task_lineage(task), credit))
        return;
    struct text entry = book_begin("credit", task);
    if (credit.t_level > 0)
        row_put(&entry, "t_level", "%.17g", credit.t_level);
    row_put_count(&entry, "curves", credit.curves);
    row_put_count(&entry, "b1", credit.b1);
    row_put_count(&entry, "b2", credit.b2);
    book_enter(book, &entry);
}

static bool whole_test_is_finished(const struct book *book, const struct task *task) {
    for (int thorough = 0; thorough <= 1; thorough++) {
        const struct task *whole =
            book_task(book, task_key(&task->number, &(struct request){task->method,
                                                                      {.repeat = task->parameters.repeat},
                                                                      .thorough = thorough}));
        if (whole && whole->last_record)
            return true;
    }
    return false;
}

bool book_wants(const struct book *book, const struct piece *saved, bool kept) {
    const struct task *task = book_task(book, saved->task);
    if (!task)
        return false;
    if (task->sweep)
        return kept || (!task->last_record && !task_has_done(task, saved));
    if (saved->parameters.run != task->parameters.run)
        return false;
    return !task->last_record || (kept && !whole_test_is_finished(book, task));
}
