// Results on Mersenne numbers as PrimeNet's JSON lines (docs/result-formats.md).
#pragma once

#include "job/book.h"

// A line for each whole LL or PRP run, and for each finished ECM task that ran curves.
void primenet_lines_append(struct text *lines, const struct book *book);
