#include "base/row.h"
#include "cli/commands.h"
#include "cli/reading.h"
#include "cli/table.h"
#include "formats/result_text.h"

static void print_table(const struct book *book) {
    struct table table = {0};
    table_add(&table, "NUMBER\tMETHOD\tSTATUS\tTIME\tDETAILS");
    FOR_EACH(record, book->records) {
        struct text details = {0};
        result_details_append(&details, record->row);
        table_add(&table, "%s\t%s\t%s\t%s\t%s", abbreviate(record->task->text).chars,
                  row_label(record->row, "method").chars, row_label(record->row, "status").chars,
                  row_label(record->row, "time").chars, text_string(&details));
        text_clear(&details);
    }
    table_print(&table);
}

static int run(const struct options *options) {
    struct book book = {0};
    int status = read_directories(&book, NULL, options);
    if (status == EXIT_SUCCESS && options->json) {
        FOR_EACH(record, book.records)
            print_json(record->row);
    } else if (status == EXIT_SUCCESS) {
        print_table(&book);
    }
    book_clear(&book);
    return status;
}

const struct command COMMAND_RESULTS = {
    .name = "results",
    .operands = "[DIR]...",
    .summary = "list what a job has found",
    .details =
        "Lists a record for each task that has ended and for each factor found. The job may be running.",
    .examples = "  primefleet results\n"
                "  primefleet results --format json sweep.job/*\n",
    .bit = ON_RESULTS,
    .run = run,
};
