#include "cli/llr/reports.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "formats/llr_lines.h"

static const char RESULTS_FILE[] = "lresults.txt";

struct addition {
    const char *path;
    const struct text *lines;
};

// Not every file system has locks, so the lines go past the stream's buffer, in one write.
static bool write_at_once(FILE *stream, void *context, struct error *error) {
    const struct addition *addition = context;
    const struct text *lines = addition->lines;
    ssize_t size = fflush(stream) == 0 ? write(fileno(stream), text_string(lines), lines->length) : -1;
    return size == (ssize_t)lines->length ||
           fail(error, "cannot write %s: %s", addition->path, strerror(size < 0 ? errno : ENOSPC));
}

static bool append(const char *path, const struct text *lines, struct error *error) {
    return !path || file_append_with(path, write_at_once, &(struct addition){path, lines}, error);
}

bool reports_open(struct reports *reports, const struct llr_call *call, const char *directory,
                  struct error *error) {
    *reports = (struct reports){.call = call, .tally = format_string("%s/written", directory)};
    struct text tally = {0}, nothing = {0};
    bool ok = !file_exists(reports->tally) || file_read(&tally, reports->tally, error);
    reports->written = strtoull(text_string(&tally), NULL, 10);
    text_clear(&tally);
    return ok && append(call->primes_file, &nothing, error) && append(RESULTS_FILE, &nothing, error);
}

// The tally is written last, so a crash may repeat a line but never loses one.
static bool write_lines(const struct reports *reports, const struct text *lines, const struct text *primes,
                        struct error *error) {
    struct text tally = {0};
    text_printf(&tally, "%zu\n", reports->written);
    bool ok = (!primes->length || append(reports->call->primes_file, primes, error)) &&
              append(RESULTS_FILE, lines, error) && file_replace(reports->tally, &tally, error);
    text_clear(&tally);
    return ok;
}

bool reports_take(void *context, const struct book *book, size_t count, struct text *output,
                  struct error *error) {
    struct reports *reports = context;
    struct text lines = {0}, primes = {0};
    while (reports->written < count)
        llr_lines_append_record(&lines, &primes, &book->records.items[reports->written++]);
    bool ok = !lines.length || write_lines(reports, &lines, &primes, error);
    if (!ok)
        reports->written = SIZE_MAX; // a later tally would pass over these lines
    else if (lines.length && reports->call->prints)
        text_append(output, lines.chars, lines.length);
    text_clear(&primes);
    text_clear(&lines);
    return ok;
}
