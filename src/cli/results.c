#include <stdio.h>

#include "base/row.h"
#include "cli/commands.h"
#include "cli/reading.h"
#include "cli/table.h"
#include "formats/csv_line.h"
#include "formats/llr_lines.h"
#include "formats/primenet_lines.h"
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

static void print_survivor(const char *number, const struct lineage *lineage, bool json) {
    struct text row = {0};
    row_put(&row, "number", "%s", number);
    if (lineage)
        row_put(&row, "t_level", "%.1f", lineage_t_level(lineage));
    if (json)
        print_json(row.chars);
    else
        puts(number);
    text_clear(&row);
}

// Returns whether the key was new to the map.
static bool is_first(struct map *seen, struct key key) {
    bool first = !map_get(seen, key);
    map_put(seen, key, seen);
    return first;
}

// A factor can be composite too, if its curve would not split it.
static void print_composites(const struct task *task, struct map *seen, bool json) {
    const struct lineage *lineage = task_lineage(task);
    struct factors factors;
    lineage_init_factors(&factors, lineage, &task->number);
    for (size_t i = 0; i <= factors.list.count; i++) {
        mpz_srcptr part = factors_part(&factors, i);
        bool known = part == factors.cofactor && lineage->primality != PRIMALITY_UNKNOWN;
        if (is_first(seen, integer_key(part)) &&
            (known ? lineage->primality : primality_of(part)) == PRIMALITY_COMPOSITE) {
            char *digits = mpz_get_str(NULL, 10, part);
            print_survivor(digits, part == factors.cofactor ? lineage : NULL, json);
            free(digits);
        }
    }
    factors_clear(&factors);
}

static void print_remaining(const struct book *book, bool json) {
    struct map composites = {0}, candidates = {0};
    FOR_EACH(record, book->records) // one that has its verdict, or a factor, is no candidate
        if (!row_is(record->row, "status", "interim"))
            is_first(&candidates, number_key(&record->task->number));
    FOR_EACH(task, book->tasks) {
        if ((*task)->sweep)
            print_composites(*task, &composites, json);
        else if (is_first(&candidates, number_key(&(*task)->number)))
            print_survivor((*task)->text, NULL, json);
    }
    map_clear(&composites);
    map_clear(&candidates);
}

static void append_csv(struct text *lines, const struct book *book) {
    csv_header_append(lines);
    FOR_EACH(record, book->records)
        csv_line_append(lines, record->row);
}

static void print_lines(void (*append)(struct text *lines, const struct book *book),
                        const struct book *book) {
    struct text lines = {0};
    append(&lines, book);
    fputs(text_string(&lines), stdout);
    text_clear(&lines);
}

static void print_results(const struct book *book, enum results_format format, bool json) {
    if (format == FORMAT_REMAINING)
        print_remaining(book, json);
    else if (format == FORMAT_CSV)
        print_lines(append_csv, book);
    else if (format == FORMAT_LLR)
        print_lines(llr_lines_append, book);
    else if (format == FORMAT_PRIMENET)
        print_lines(primenet_lines_append, book);
    else if (format == FORMAT_TABLE && !json)
        print_table(book);
    else
        FOR_EACH(record, book->records)
            print_json(record->row);
}

static int run(const struct options *options) {
    if (options->json && (options->format == FORMAT_CSV || options->format == FORMAT_LLR))
        return complain(EXIT_USAGE, &(struct error){.text = "--json does not go with that --format"});
    struct book book = {0};
    int status = read_directories(&book, NULL, options);
    if (status == EXIT_SUCCESS)
        print_results(&book, options->format, options->json);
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
                "  primefleet results --format json sweep.job/*\n"
                "  primefleet results --format llr > lresults.txt\n"
                "  primefleet results --format remaining > survivors.txt\n",
    .bit = ON_RESULTS,
    .run = run,
};
