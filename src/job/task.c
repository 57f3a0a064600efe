#include "job/task.h"

#include <fnmatch.h>

#include "base/row.h"
#include "methods/ecm/ecm.h"

static void put_request(struct text *row, const struct number *number, const struct request *request) {
    number_put(row, number);
    row_put(row, "method", "%s", request->method->name);
    parameters_put(row, &request->parameters);
    row_put_count(row, "curves", request->curves);
    row_put_count(row, "sigma", request->sigma);
    if (request->digits > 0)
        row_put(row, "digits", "%g", request->digits);
    row_put_count(row, "choose_b2", request->choose_b2);
    row_put_count(row, "one", request->one);
    row_put_count(row, "thorough", request->thorough);
    row_put_count(row, "stop_on_prime", request->stop_on_prime && request->method != &METHOD_ECM);
    if (*request->expected.chars)
        row_put(row, "expected", "%s", request->expected.chars);
    if (request->seeds)
        key_put(row, "seeds", seeds_key(request->seeds));
}

static struct request get_request(const char *row, const struct method *method) {
    return (struct request){.method = method,
                            .parameters = parameters_get(row),
                            .curves = row_count(row, "curves"),
                            .sigma = row_count(row, "sigma"),
                            .digits = row_real(row, "digits"),
                            .choose_b2 = row_has(row, "choose_b2"),
                            .one = row_has(row, "one")};
}

struct key task_key(const struct number *number, const struct request *request) {
    struct text row = {0};
    put_request(&row, number, request);
    struct key key = key_of(row.chars, row.length);
    text_clear(&row);
    return key;
}

void task_put(struct text *row, const char *text, const struct number *number, const struct request *request,
              uint64_t random) {
    key_put(row, "task", task_key(number, request));
    row_put(row, "number", "%s", text);
    put_request(row, number, request);
    struct range sigmas = ecm_random_sigmas(request->parameters.param);
    if (request->method == &METHOD_ECM)
        row_put_count(row, "origin", sigmas.first + random % sigmas.count);
}

struct task *task_new_from(const char *row, struct lineages *lineages, struct error *error) {
    const struct method *method = method_of_row(row, error);
    if (!method)
        return NULL;
    struct task *task = allocate(1, sizeof *task);
    *task = (struct task){.key = key_get(row, "task"),
                          .text = row_string(row, "number"),
                          .method = method,
                          .parameters = parameters_get(row),
                          .thorough = row_has(row, "thorough"),
                          .stop_on_prime = row_has(row, "stop_on_prime")};
    if (row_has(row, "expected"))
        task->expected = row_string(row, "expected");
    number_init(&task->number);
    number_get(&task->number, row);
    if (method == &METHOD_ECM) {
        task->sweep = allocate(1, sizeof *task->sweep);
        *task->sweep = (struct sweep){.asked = get_request(row, method),
                                      .origin = row_count(row, "origin"),
                                      .lineage = lineage_of(lineages, &task->number)};
        struct lineage *lineage = task_lineage(task);
        APPEND(lineage->tasks, task);
    }
    return task;
}

static void sweep_free(struct sweep *sweep) {
    FOR_EACH(stint, sweep->stints)
        ranges_clear(&stint->sigmas);
    FOR_EACH(find, sweep->finds)
        mpz_clear(find->divisor);
    free(sweep->stints.items);
    free(sweep->finds.items);
    seeds_free(sweep->asked.seeds);
    ranges_clear(&sweep->handed_out);
    free(sweep);
}

void task_free(struct task *task) {
    if (task->sweep)
        sweep_free(task->sweep);
    number_clear(&task->number);
    free(task->divides);
    free(task->expected);
    free(task->text);
    free(task);
}

void task_init_piece(struct piece *piece, const struct task *task) {
    *piece = (struct piece){.task = task->key,
                            .method = task->method,
                            .parameters = task->parameters,
                            .items = {0, 1},
                            .keep = task->parameters.iterations,
                            .seek_factors =
                                task->thorough && !task->parameters.run && task->method != &METHOD_TRIAL};
    number_init_copy(&piece->number, &task->number);
    if (task->sweep)
        number_set(&piece->number, task_lineage(task)->cofactor);
}

bool task_is_in_sequence(const struct task *task) {
    return fnmatch("*\\**( )2?(^1)*( )[+-]*( )1", task->text, FNM_EXTMATCH) != 0;
}

struct lineage *task_lineage(const struct task *task) {
    return lineage_current(task->sweep->lineage);
}

bool task_has_factor(const struct task *task) {
    return !key_equal(number_key(&task->number), integer_key(task_lineage(task)->cofactor));
}

bool task_has_done(const struct task *task, const struct piece *piece) {
    return !ranges_first_gap(lineage_sigmas(task_lineage(task), &piece->parameters), piece->items).count;
}

const struct stint *task_stint(const struct task *task) {
    size_t count = task->sweep->stints.count;
    return count ? &task->sweep->stints.items[count - 1] : NULL;
}

struct ranges stint_open_sigmas(const struct task *task, const struct stint *stint) {
    struct ranges open = {0};
    ranges_add_all(&open, &stint->sigmas);
    if (!open.list.count)
        ranges_add(&open, ecm_sigmas(stint->bounds.param));
    ranges_remove_all(&open, lineage_sigmas(task_lineage(task), &stint->bounds));
    return open;
}

uint64_t stint_curves_besides(const struct stint *stint, const struct ranges *open) {
    return (stint->sigmas.list.count ? stint->curves : ecm_sigmas(stint->bounds.param).count) -
           ranges_size(open);
}

uint64_t stint_curves_done(const struct task *task, const struct stint *stint) {
    struct ranges open = stint_open_sigmas(task, stint);
    uint64_t curves = stint_curves_besides(stint, &open);
    ranges_clear(&open);
    return curves;
}
