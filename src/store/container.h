// The one kind of HDF5 file in a job directory: some rows of text, and a state for each row if it has one
// (docs/job-directory.md). Every call is safe from any thread.
#pragma once

#include "base/blob.h"
#include "base/text.h"

enum { FORMAT_VERSION = 1 };

enum reading {
    READ_OK,
    READ_MISSING,
    READ_DAMAGED,
    READ_FAILED,  // the system could not deliver its bytes, and may do so later
    READ_REFUSED, // it may well be sound: it is of a newer format, or not ours to read
};

// Durable and all or nothing.
bool container_write(const char *path, const struct text *rows, struct blob *const *states,
                     size_t state_count, struct error *error);

// Both verify a checksum, and set the error unless they give READ_OK. The rows are appended.
enum reading container_read_rows(struct text *rows, const char *path, struct error *error);
enum reading container_read_state(struct blob **state, const char *path, size_t row, struct error *error);
