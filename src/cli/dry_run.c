#include "cli/dry_run.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/quantity.h"
#include "base/row.h"
#include "cli/table.h"
#include "job/picker.h"
#include "job/searches.h"
#include "job/stints.h"

static const double FARTHEST_CLIMB_SECONDS = 86400; // where a task with no goal is left

struct preview {
    struct scheduler *scheduler;
    struct venue venue;
    bool json;
    struct table table;
    double seconds;
    uint64_t memory;
};

// Takes over the method's own fields and the same in words.
static void show(struct preview *preview, const struct task *task, struct text *fields, char *words,
                 double seconds, uint64_t memory) {
    struct text row = {0};
    row_put(&row, "kind", "work");
    row_put(&row, "number", "%s", task->text);
    row_put(&row, "method", "%s", task->method->name);
    row_put_all(&row, fields->chars);
    row_put(&row, "memory", "%" PRIu64, memory);
    row_put(&row, "seconds", "%.3g", seconds);
    if (preview->json)
        print_json(row.chars);
    else
        table_add(&preview->table, "%s\t%s\t%s\t%s\t%s", abbreviate(task->text).chars, task->method->name,
                  words, size_label(memory).chars, duration_label(seconds).chars);
    preview->memory = MAX(preview->memory, memory);
    text_clear(&row);
    text_clear(fields);
    free(words);
}

static void preview_test(struct preview *preview, const struct task *task) {
    const struct piece piece = {.number = task->number, .parameters = task->parameters};
    const struct offer *saved = offers_next(&preview->scheduler->offers, task, NULL);
    uint64_t length = task->method->length ? task->method->length(&piece) : 0,
             left = length - (saved ? saved->piece.position : 0);
    struct estimate estimate = task->method->estimate(&piece, preview->venue.profile);
    double seconds = estimate.seconds * (double)left / (double)MAX(length, 1);
    struct text fields = {0};
    row_put(&fields, "iterations", "%" PRIu64, left);
    show(preview, task, &fields, format_string("%" PRIu64 " iterations", left), seconds, estimate.memory);
    preview->seconds += seconds / (double)MIN(preview->venue.devices, preview->venue.numbers);
}

// Marks the stint's missing curves as done. Returns their number, and the share of their work that is not
// saved.
static uint64_t pretend_stint(struct preview *preview, struct task *task, double *effort) {
    struct picker picker;
    picker_init(&picker, &preview->scheduler->offers, task);
    uint64_t curves = task->sweep->missing;
    double saved = 0;
    for (struct range sigmas; (sigmas = picker_peek(&picker, UINT64_MAX)).count;) {
        if (picker.offer)
            saved += (double)sigmas.count * (double)picker.offer->piece.position /
                     (double)picker.offer->piece.length;
        picker_take(&picker, sigmas);
        ranges_add(lineage_sigmas(task_lineage(task), &task->parameters), sigmas);
    }
    picker_clear(&picker);
    *effort = 1 - saved / (double)curves;
    return curves;
}

static void preview_sweep(struct preview *preview, struct task *task) {
    const struct lineage *lineage = task_lineage(task);
    const struct request *asked = &task->sweep->asked;
    if (lineage->primality > PRIMALITY_COMPOSITE || (asked->one && task_has_factor(task)))
        return;
    preview->venue.bits = mpz_sizeinbase(lineage->cofactor, 2);
    bool has_end = asked->parameters.b1 || asked->digits > 0;
    for (double seconds = 0; (has_end || seconds < FARTHEST_CLIMB_SECONDS) &&
                             stints_advance(preview->scheduler->book, task, preview->venue);) {
        double effort;
        uint64_t curves = pretend_stint(preview, task, &effort);
        struct work work = {task->parameters, (double)curves};
        double level = lineage_t_level(lineage);
        seconds = effort * plan_seconds(&preview->venue, &work);
        struct text fields = {0};
        row_put(&fields, "b1", "%" PRIu64, work.bounds.b1);
        row_put(&fields, "b2", "%" PRIu64, work.bounds.b2);
        row_put_count(&fields, "curves", curves);
        row_put(&fields, "t_level", "%.1f", level);
        show(preview, task, &fields,
             format_string("%" PRIu64 " curve%s at B1 %" PRIu64 ", B2 %" PRIu64 ", to t%.1f", curves,
                           curves == 1 ? "" : "s", work.bounds.b1, work.bounds.b2, level),
             seconds, plan_memory(&preview->venue, &work));
        preview->seconds += seconds;
    }
}

static void print_total(const struct preview *preview) {
    const char *device = profile_name(preview->venue.profile);
    size_t tasks = preview->scheduler->queue.list.count;
    if (!preview->json) {
        printf("%zu task%s to do, in about %s on %" PRIu64
               " x %s if no factor is found; nothing was written\n",
               tasks, tasks == 1 ? "" : "s", duration_label(preview->seconds).chars, preview->venue.devices,
               device);
        return;
    }
    struct text row = {0};
    row_put(&row, "kind", "total");
    row_put(&row, "tasks", "%zu", tasks);
    row_put(&row, "device", "%s", device);
    row_put(&row, "memory", "%" PRIu64, preview->memory);
    row_put(&row, "seconds", "%.3g", preview->seconds);
    print_json(row.chars);
    text_clear(&row);
}

void dry_run(struct scheduler *scheduler, bool json) {
    struct preview preview = {scheduler,
                              venue_of(scheduler->profiles, scheduler->ranks, scheduler->queue.list.count),
                              .json = json};
    if (!json)
        table_add(&preview.table, "NUMBER\tMETHOD\tWORK\tMEMORY\tTIME");
    FOR_EACH(task, scheduler->queue.list) {
        if ((*task)->sweep)
            preview_sweep(&preview, *task);
        else if (!searches_is_needless(scheduler->book, *task))
            preview_test(&preview, *task);
    }
    table_print(&preview.table);
    print_total(&preview);
}
