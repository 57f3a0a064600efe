// Stage 1 residues as GMP-ECM save lines. The file is a view of the states that the job directory keeps, so
// it holds each curve once, modulo the cofactor as it stands, however often the job was stopped.
#pragma once

#include "store/store.h"

// Fails unless the file can be written, and is missing or holds nothing but this job's lines.
bool save_file_check(const char *path, const struct book *book, struct error *error);

// Writes the finished curves of the tasks that the command names. The job's other lines stay.
bool save_file_write(const char *path, struct store *store, struct error *error);

// Appends them to any file instead. If the job may be doing so `again`, those that are there are left out.
bool save_file_append(const char *path, struct store *store, bool again, struct error *error);
