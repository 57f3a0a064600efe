// The results of tests as LLR 4 writes them in lresults.txt (docs/result-formats.md).
#pragma once

#include "job/book.h"

// One verdict for each number that has one, after the probable prime that led to it, if any.
void llr_lines_append(struct text *lines, const struct book *book);
