// lresults.txt and the file of primes, which other processes may be appending to as well.
#pragma once

#include "cli/llr/call.h"
#include "job/book.h"

struct reports {
    const struct llr_call *call;
    char *tally;    // the file that keeps `written` for a call that resumes
    size_t written; // of the book's records
};

// Fails at once if a file cannot be written. Free the tally even after a failure.
bool reports_open(struct reports *reports, const struct llr_call *call, const char *directory,
                  struct error *error);

// For a scribe, whose context is the reports.
bool reports_take(void *context, const struct book *book, size_t count, struct text *output,
                  struct error *error);
