#include <stdio.h>

#include "base/expression.h"
#include "base/row.h"
#include "cli/commands.h"
#include "cli/input.h"
#include "cli/reading.h"
#include "cli/table.h"
#include "formats/results_file.h"
#include "store/store.h"

// Collects the tasks on each number, and counts them. A number that has none is probably mistyped.
static bool find_tasks(struct map *dropped, size_t *counts, const struct book *book,
                       const struct candidates *numbers, struct error *error) {
    for (size_t i = 0; i < numbers->list.count; i++) {
        FOR_EACH(task, book->tasks) {
            if (number_equal(&(*task)->number, &numbers->list.items[i].number)) {
                map_put(dropped, (*task)->key, dropped);
                counts[i]++;
            }
        }
        if (!counts[i])
            return fail(
                error,
                "the job has no task on %s, so nothing was forgotten; 'primefleet status' lists its tasks",
                abbreviate(numbers->list.items[i].text).chars);
    }
    return true;
}

// What was skipped for a prime is open again without it.
static void add_skipped(struct map *dropped, const struct book *book) {
    FOR_EACH(task, book->tasks) {
        bool skipped = (*task)->last_record && row_is((*task)->last_record, "status", "skipped");
        const struct task *prime = skipped ? book_least_prime(book, &(*task)->number) : NULL;
        if (prime && map_get(dropped, prime->key))
            map_put(dropped, (*task)->key, dropped);
    }
}

static void report(const char *text, size_t tasks, bool json) {
    struct text row = {0};
    row_put(&row, "number", "%s", text);
    row_put_count(&row, "tasks", tasks);
    if (json)
        print_json(row.chars);
    else
        printf("forgot %zu task%s on %s\n", tasks, tasks == 1 ? "" : "s", abbreviate(text).chars);
    text_clear(&row);
}

static int forget(const struct candidates *numbers, const char *directory, bool json) {
    struct error error;
    struct book book = {0};
    struct store store;
    struct map dropped = {0};
    size_t *counts = allocate(numbers->list.count, sizeof *counts);
    int status = EXIT_FAILURE;
    if (store_open(&store, directory, &book, &error)) {
        bool found = find_tasks(&dropped, counts, &book, numbers, &error);
        add_skipped(&dropped, &book);
        if (!found)
            status = EXIT_USAGE;
        else if (results_file_repair(directory, &book, &error) &&
                 store_drop_tasks(&store, &dropped, &error) && results_file_rewrite(directory, &book, &error))
            status = EXIT_SUCCESS;
    }
    for (size_t i = 0; status == EXIT_SUCCESS && i < numbers->list.count; i++)
        report(numbers->list.items[i].text, counts[i], json);
    free(counts);
    map_clear(&dropped);
    store_close(&store);
    book_clear(&book);
    return status == EXIT_SUCCESS ? status : complain(status, &error);
}

static int run(const struct options *options) {
    const char *directory = options->directories.items[0];
    struct error error;
    struct candidates numbers = {0};
    bool ok = (options->operands.count || fail(&error, "forget needs a number")) &&
              require_job(directory, &error) &&
              input_read(&numbers, options, &(struct input_rules){.most_bits = NUMBER_MOST_BITS}, &error);
    int status = ok ? forget(&numbers, directory, options->json) : complain(EXIT_USAGE, &error);
    candidates_clear(&numbers);
    return status;
}

const struct command COMMAND_FORGET = {
    .name = "forget",
    .operands = "NUMBER...",
    .summary = "remove a number from a job",
    .details = "Removes every task on a number, however it was spelled, with its results, factors, curves "
               "and checkpoints.\n"
               "This cannot be undone.",
    .examples = "  primefleet forget M86243\n"
                "  primefleet forget --dir sweep.job '(3^467-1)/2'\n",
    .bit = ON_FORGET,
    .run = run,
};
