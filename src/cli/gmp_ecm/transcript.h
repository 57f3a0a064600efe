// GMP-ECM's lines about numbers and their factors, and the exit status that goes with them.
#pragma once

#include "base/outlet.h"
#include "base/primes.h"
#include "cli/gmp_ecm/call.h"
#include "cli/input.h"

struct transcript {
    const struct call *call;
    struct outlet output;
    bool reader_gone;
    int status; // by the latest find

    // The number in hand, as far as its factors have been told.
    mpz_t cofactor;
    char *expression;    // of the cofactor; NULL for a number that was given in digits
    struct text factors; // each with a blank after it
    bool complete;       // the cofactor is prime
};

void transcript_open(struct transcript *transcript, const struct call *call);

// Prints as much as the reader has room for.
bool transcript_push(struct transcript *transcript, struct error *error);

// Prints the rest, unless a stop cuts that short.
bool transcript_close(struct transcript *transcript, bool stopping, struct error *error);

// A line, unless the call is quiet.
void transcript_say(struct transcript *transcript, const char *format, ...) PRINTF_LIKE(2);

void transcript_begin_number(struct transcript *transcript, const struct candidate *candidate);
void transcript_say_number(struct transcript *transcript);
void transcript_end_number(struct transcript *transcript, bool finished);

// Takes the find out of the cofactor, as often as it goes.
void transcript_say_find(struct transcript *transcript, const struct find *find,
                         const struct lineage *lineage);
