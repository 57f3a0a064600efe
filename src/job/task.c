#include "job/task.h"

#include "base/row.h"
#include "methods/ecm.h"
#include "methods/ecm_odds.h"

static void put_request(struct text *row, const struct number *number, const struct request *request) {
    number_put(row, number);
    row_put(row, "method", "%s", request->method->name);
    parameters_put(row, &request->parameters);
    row_put_count(row, "curves", request->curves);
    row_put_count(row, "sigma", request->sigma);
    row_put_count(row, "one", request->one);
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
    struct request resolved = *request;
    bool is_sweep = request->method == &METHOD_ECM;
    if (is_sweep && !request->curves)
        resolved.curves =
            MIN(ecm_default_curves(request->parameters.b1), range_end(ECM_SIGMAS) - request->sigma);
    put_request(row, number, &resolved);
    if (is_sweep && !request->sigma)
        row_put_count(row, "origin", ECM_SIGMAS.first + random % ECM_SIGMAS.count);
}

struct task *task_new_from(const char *row, struct lineages *lineages, struct error *error) {
    const struct method *method = method_of_row(row, error);
    if (!method)
        return NULL;
    struct task *task = allocate(1, sizeof *task);
    *task = (struct task){.key = key_get(row, "task"),
                          .text = row_string(row, "number"),
                          .method = method,
                          .parameters = parameters_get(row)};
    number_init(&task->number);
    number_get(&task->number, row);
    if (method == &METHOD_ECM) {
        bool exact = row_has(row, "sigma");
        task->sweep = allocate(1, sizeof *task->sweep);
        *task->sweep = (struct sweep){.curves = row_count(row, "curves"),
                                      .sigma = row_count(row, exact ? "sigma" : "origin"),
                                      .exact = exact,
                                      .one = row_has(row, "one"),
                                      .lineage = lineage_of(lineages, &task->number)};
    }
    return task;
}

void task_free(struct task *task) {
    if (task->sweep) {
        FOR_EACH(find, task->sweep->finds)
            mpz_clear(find->divisor);
        free(task->sweep->finds.items);
        free(task->sweep);
    }
    number_clear(&task->number);
    free(task->text);
    free(task);
}

void task_init_piece(struct piece *piece, const struct task *task) {
    *piece = (struct piece){.task = task->key,
                            .method = task->method,
                            .parameters = task->parameters,
                            .items = {0, 1},
                            .keep = task->parameters.iterations};
    number_init_copy(&piece->number, &task->number);
    if (task->sweep)
        number_set(&piece->number, task_lineage(task)->cofactor);
}

struct lineage *task_lineage(const struct task *task) {
    return lineage_current(task->sweep->lineage);
}

struct ranges *task_sigmas_done(const struct task *task) {
    return lineage_sigmas(task_lineage(task), task->parameters.b1, task->parameters.b2);
}

struct range task_sigmas_allowed(const struct task *task) {
    return task->sweep->exact ? (struct range){task->sweep->sigma, task->sweep->curves} : ECM_SIGMAS;
}

uint64_t task_curves_among(const struct task *task, const struct ranges *sigmas) {
    uint64_t curves = 0;
    FOR_EACH(range, sigmas->list)
        curves += range_overlap(*range, task_sigmas_allowed(task)).count;
    return curves;
}
