#include "cli/display.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/note.h"
#include "base/quantity.h"
#include "base/stop.h"
#include "formats/json_line.h"
#include "formats/result_text.h"
#include "formats/results_file.h"

static const double FIRST_LOG_SECONDS = 10, LOG_SECONDS = 60;
enum { BAR_WIDTH = 16, USUAL_COLUMNS = 80 };

struct display display_for(const struct book *book, const char *directory, bool json) {
    note_begin_queue();
    return (struct display){.book = book,
                            .directory = directory,
                            .json = json,
                            .on_terminal = isatty(STDERR_FILENO),
                            .durable = book->records.count,
                            .printed = book->records.count,
                            .output = outlet_open(STDOUT_FILENO),
                            .log_due = clock_now() + FIRST_LOG_SECONDS};
}

// As many as the reader has room for.
static bool print_records(struct display *display, struct error *error) {
    struct outlet *output = &display->output;
    bool ok = outlet_push(output);
    while (ok && display->printed < display->durable && outlet_is_free(output)) {
        const struct record *record = &display->book->records.items[display->printed++];
        if (record->task->named) {
            note_live("");
            (display->json ? json_line_append : result_line_append)(&output->waiting, record->row);
            ok = outlet_push(output);
        }
    }
    return ok || fail(error, "cannot write to standard output: %s", strerror(errno));
}

void display_again(struct display *display) {
    display->printed = 0;
}

static bool is_behind(const struct display *display) {
    return display->printed < display->durable || display->output.waiting.length;
}

int display_finish(struct display *display, int status) {
    struct error error;
    bool ok = true;
    while (ok && is_behind(display) && outlet_wait(&display->output, status == EXIT_STOPPED))
        ok = print_records(display, &error);
    if (!ok && status != EXIT_FAILURE) {
        note("%s", error.text);
        status = EXIT_FAILURE;
    } else if (ok && is_behind(display)) {
        note("stopped before all results were printed; they are in %s/results.jsonl", display->directory);
        status = status == EXIT_SUCCESS ? EXIT_STOPPED : status;
    }
    outlet_close(&display->output);
    note_end_queue(status == EXIT_STOPPED);
    return status;
}

static bool show_records(void *context, size_t count, struct error *error) {
    struct display *display = context;
    struct range fresh = {display->durable, count - display->durable};
    const struct scribe *scribe = display->scribe;
    display->durable = count;
    if (scribe)
        display->printed = count;
    return (!fresh.count || results_file_append(display->directory, display->book, fresh, error)) &&
           (!scribe ||
            scribe->take(scribe->context, display->book, count, &display->output.waiting, error)) &&
           print_records(display, error);
}

static void append_pace(struct text *line, const struct outlook *outlook) {
    if (outlook->task->sweep)
        text_printf(line, "%.0f of %.0f curves, %.4g a second", outlook->done, outlook->goal, outlook->rate);
    else
        text_printf(line, "iteration %.0f of %.0f, %.1f us each", outlook->done, outlook->goal,
                    1e6 / outlook->rate);
    text_printf(line, ", ETA %s",
                duration_label(MAX(outlook->goal - outlook->done, 0) / outlook->rate).chars);
}

// A line that wrapped could not be drawn over.
static void show_live(struct text *line) {
    struct winsize window;
    size_t columns =
        ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col : USUAL_COLUMNS;
    if (line->length >= columns)
        line->chars[columns - 1] = '\0';
    note_live(text_string(line));
}

static void show_progress(void *context, const struct outlook *outlook) {
    struct display *display = context;
    if (!display->on_terminal && clock_now() < display->log_due)
        return;
    struct text line = {0};
    if (outlook->task && outlook->rate > 0) {
        double share = MIN(outlook->done / outlook->goal, 1);
        if (display->on_terminal)
            text_printf(&line, "[%-*.*s] ", BAR_WIDTH, (int)(share * BAR_WIDTH), "################");
        text_printf(&line, "%.1f%% of %s: ", 100 * share, abbreviate(outlook->task->text).chars);
        append_pace(&line, outlook);
    }
    if (outlook->tasks_left > 1)
        text_printf(&line, "%s%zu tasks left", line.length ? "; " : "", outlook->tasks_left);
    if (display->on_terminal) {
        show_live(&line);
    } else if (line.length) {
        note("%s %s", clock_stamp().chars, line.chars);
        display->log_due = clock_now() + LOG_SECONDS;
    }
    text_clear(&line);
}

static void show_milestone(void *context, const struct handout *handout, const char *res64) {
    const struct display *display = context;
    if (!display->on_terminal)
        note("%s %s: res64 %s at iteration %" PRIu64, clock_stamp().chars,
             abbreviate(handout->task->text).chars, res64, handout->piece.position);
}

struct audience display_audience(struct display *display) {
    return (struct audience){display, show_records, show_progress, show_milestone};
}

// The first rank on the same card as `rank`, which may be that rank itself.
static int first_on_card(const struct profile *profiles, int rank) {
    int first = 0;
    while (strcmp(profiles[first].card.uuid, profiles[rank].card.uuid) != 0)
        first++;
    return first;
}

void display_devices(const struct profile *profiles, int ranks) {
    const struct profile *without = NULL, *with = NULL;
    int cards = 0, sharers = 0;
    for (int rank = ranks; rank--;) {
        if (profiles[rank].has_gpu) {
            with = &profiles[rank];
            *(first_on_card(profiles, rank) == rank ? &cards : &sharers) += 1;
        } else if (*profiles[rank].why_no_gpu) {
            without = &profiles[rank];
        }
    }
    if (with)
        note("running on %d GPU%s (%s)", cards, cards == 1 ? "" : "s", with->card.name);
    if (sharers)
        note("%d ranks share %d GPU%s; one rank a GPU is fastest", cards + sharers, cards,
             cards == 1 ? "" : "s");
    if (without && with)
        note("%d of the ranks run on the CPU: %s", ranks - cards - sharers, without->why_no_gpu);
    else if (without)
        note("running on the CPU: %s", without->why_no_gpu);
}
