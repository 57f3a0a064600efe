// The results of tests as LLR 4 writes them in lresults.txt (docs/result-formats.md).
#pragma once

#include "job/book.h"

// One verdict for each number that has one, after the probable prime that led to it, if any.
void llr_lines_append(struct text *lines, const struct book *book);

// The same a record at a time, for a job that tests each number once. The number of a prime or a probable
// prime also goes on a line of `primes`.
void llr_lines_append_record(struct text *lines, struct text *primes, const struct record *record);
