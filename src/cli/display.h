// What the user sees of a running job: results on standard output, and progress on standard error, as a live
// bar on a terminal and as a line now and then in a log.
#pragma once

#include "base/outlet.h"
#include "mpi/coordinator.h"

// Takes the results in place of standard output. It is told, again and again, that the book's first `count`
// records are durable, and may add to what is printed.
struct scribe {
    void *context;
    bool (*take)(void *context, const struct book *book, size_t count, struct text *output,
                 struct error *error);
};

struct display {
    const struct book *book;
    const char *directory;
    bool json, on_terminal;
    size_t durable, printed; // of the book's records; the printing lags while the reader does
    struct outlet output;
    double log_due;
    const struct scribe *scribe; // optional
};

// The records that the book has already are not news. Until display_finish, nothing waits for a reader.
struct display display_for(const struct book *book, const char *directory, bool json);
struct audience display_audience(struct display *display);

// Has the earlier records of the tasks that the command names printed too. For before the job runs.
void display_again(struct display *display);

// Prints what is left, unless a stop cuts that short. Takes the job's exit status and returns the command's.
int display_finish(struct display *display, int status);

// Says what the ranks run on, and warns of any that share a card.
void display_devices(const struct profile *profiles, int ranks);
