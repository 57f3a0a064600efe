// Turns what the methods report into ledger entries and result records. `time` is the present, as it is to
// stand in a record.
#pragma once

#include "job/book.h"

void outcome_enter_record(struct book *book, const struct task *task, const char *method, bool final,
                          const char *fields, const struct tally *tally, const char *time);

// For a piece of an ECM task that has reached its end.
void outcome_enter(struct book *book, struct task *task, const struct piece *piece, const char *outcome);

// The records of an ECM task whose cofactor has been screened: one for each new find, and its last.
void outcome_announce_finds(struct book *book, const struct task *task, const char *time);
void outcome_conclude(struct book *book, const struct task *task, const char *time);

// Puts the fields that say where an ECM task stands: its factors, cofactor, t-level, bounds and curves.
void outcome_put_standing(struct text *row, const struct task *task);
