#include <inttypes.h>
#include <stdio.h>

#include "base/row.h"
#include "cli/commands.h"
#include "cli/reading.h"
#include "cli/table.h"
#include "formats/result_text.h"
#include "job/outcomes.h"
#include "store/lock.h"

// Both put a task's own fields, and return the share of it that is done or saved.

static double put_test(struct text *row, const struct task *task, const struct offers *offers) {
    if (task->last_record)
        return 1;
    const struct piece piece = {.number = task->number, .parameters = task->parameters};
    const struct offer *saved = offers_next(offers, task, NULL);
    uint64_t length = task->method->length ? task->method->length(&piece) : 0,
             position = saved ? saved->piece.position : 0;
    row_put(row, "iterations", "%" PRIu64, position);
    row_put(row, "total_iterations", "%" PRIu64, length);
    return (double)position / (double)MAX(length, 1);
}

// The curves of the present stint that are saved in mid-curve, and what they amount to.
static uint64_t curves_saved(double *effort, const struct task *task, const struct offers *offers) {
    struct ranges open = stint_open_sigmas(task, task_stint(task));
    uint64_t curves = 0;
    for (const struct offer *saved = NULL; (saved = offers_next(offers, task, saved));) {
        for (struct range sigmas; (sigmas = ranges_first_in(&open, saved->piece.items)).count;) {
            ranges_remove(&open, sigmas);
            curves += sigmas.count;
            *effort += (double)sigmas.count * (double)saved->piece.position / (double)saved->piece.length;
        }
    }
    ranges_clear(&open);
    return curves;
}

// With a t-level to reach, the share is that of the finds expected at it.
static double put_sweep(struct text *row, const struct task *task, const struct offers *offers) {
    const struct stint *stint = task_stint(task);
    double goal = task->sweep->asked.digits, effort = 0;
    outcome_put_standing(row, task);
    row_put(row, "curves_saved", "%" PRIu64, stint ? curves_saved(&effort, task, offers) : 0);
    row_put(row, "total_curves", "%" PRIu64, stint ? stint->curves : task->sweep->asked.curves);
    if (goal > 0)
        row_put(row, "digits", "%g", goal);
    if (task->last_record || !stint)
        return task->last_record != NULL;
    if (!(goal > 0))
        return MIN(((double)stint_curves_done(task, stint) + effort) / (double)stint->curves, 1);
    struct works works = lineage_works(task_lineage(task));
    APPEND(works.list, (struct work){stint->bounds, effort});
    double finds = ecm_expected_finds(&works, goal);
    free(works.list.items);
    return MIN(finds, 1);
}

static struct text task_row(const struct task *task, const struct offers *offers) {
    struct text row = {0};
    row_put(&row, "kind", "task");
    row_put(&row, "number", "%s", task->text);
    row_put(&row, "method", "%s", task->method->name);
    double progress = (task->sweep ? put_sweep : put_test)(&row, task, offers);
    row_put(&row, "state", "%s", task->last_record ? "finished" : progress > 0 ? "started" : "waiting");
    row_put(&row, "progress", "%.6f", progress);
    if (task->last_record)
        row_put(&row, "status", "%s", row_label(task->last_record, "status").chars);
    return row;
}

static void add_to_table(struct table *table, const struct task *task, const char *row) {
    struct text details = {0};
    result_details_append(&details, task->last_record && !task->sweep ? task->last_record : row);
    const char *separator = details.length ? "; " : "";
    if (!task->last_record && task->sweep)
        text_printf(&details, "%s%" PRIu64 " saved in mid-curve, %" PRIu64 " wanted at these bounds",
                    separator, row_count(row, "curves_saved"), row_count(row, "total_curves"));
    else if (!task->last_record)
        text_printf(&details, "iteration %" PRIu64 " of %" PRIu64, row_count(row, "iterations"),
                    row_count(row, "total_iterations"));
    table_add(table, "%s\t%s\t%s\t%5.1f%%\t%s", abbreviate(task->text).chars, task->method->name,
              row_label(row, task->last_record ? "status" : "state").chars, 100 * row_real(row, "progress"),
              text_string(&details));
    text_clear(&details);
}

static void print_summary(const struct book *book, const struct options *options) {
    size_t finished = 0;
    FOR_EACH(task, book->tasks)
        finished += (*task)->last_record != NULL;
    bool running = false;
    FOR_EACH(directory, options->directories) {
        struct text holder = {0};
        running |= lock_is_held(*directory, &holder);
        if (holder.length && !options->json)
            printf("%s is held by %s\n", *directory, holder.chars);
        text_clear(&holder);
    }
    if (!options->json) {
        printf("%zu of %zu tasks finished%s\n", finished, book->tasks.count,
               running ? "; progress is as last saved" : "");
        return;
    }
    struct text row = {0};
    row_put(&row, "kind", "job");
    row_put(&row, "tasks", "%zu", book->tasks.count);
    row_put(&row, "finished", "%zu", finished);
    row_put(&row, "running", "%s", running ? "true" : "false");
    print_json(row.chars);
    text_clear(&row);
}

static void print_status(const struct book *book, const struct offers *offers,
                         const struct options *options) {
    struct table table = {0};
    if (!options->json)
        table_add(&table, "NUMBER\tMETHOD\tSTATE\tDONE\tDETAILS");
    FOR_EACH(task, book->tasks) {
        struct text row = task_row(*task, offers);
        if (options->json)
            print_json(row.chars);
        else
            add_to_table(&table, *task, row.chars);
        text_clear(&row);
    }
    table_print(&table);
    print_summary(book, options);
}

static int run(const struct options *options) {
    struct book book = {0};
    struct offers offers = {0};
    int status = read_directories(&book, &offers, options);
    if (status == EXIT_SUCCESS)
        print_status(&book, &offers, options);
    offers_clear(&offers);
    book_clear(&book);
    return status;
}

const struct command COMMAND_STATUS = {
    .name = "status",
    .operands = "[DIR]...",
    .summary = "show how far each task of a job has come",
    .details =
        "Shows each task as it was last saved. The job may be running. Over several directories, each curve\n"
        "counts once.",
    .examples = "  primefleet status\n"
                "  primefleet status --json sweep.job/*\n",
    .bit = ON_STATUS,
    .run = run,
};
