// DIR/results.jsonl, a view of the ledger's result records. It is never synced, since it can be repaired.
#pragma once

#include "job/book.h"

// Makes the file hold exactly the book's records, if it does not. A file with records that the book lacks is
// first set aside, since it may be their last copy.
bool results_file_repair(const char *directory, const struct book *book, struct error *error);

// For when records were dropped on purpose.
bool results_file_rewrite(const char *directory, const struct book *book, struct error *error);

bool results_file_append(const char *directory, const struct book *book, struct range records,
                         struct error *error);
