// What the user sees of a running job: results on standard output, and progress on standard error, as a live
// bar on a terminal and as a line now and then in a log.
#pragma once

#include "mpi/coordinator.h"

struct display {
    const struct book *book;
    const char *directory;
    bool json, on_terminal;
    size_t shown; // of the book's records
    double log_due;
};

// The records that the book has already are not news.
struct display display_for(const struct book *book, const char *directory, bool json);
struct audience display_audience(struct display *display);

// Prints the earlier records of the tasks that the command names.
bool display_again(const struct display *display, struct error *error);

// Says what the ranks run on, and warns of any that share a card.
void display_devices(const struct profile *profiles, int ranks);
