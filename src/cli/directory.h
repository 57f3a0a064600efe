// The private directory, in the current folder, of a call that stands in for another program. It holds
// numbered job directories.
#pragma once

#include "cli/input.h"

struct directory {
    char *path;
    int lock;
    bool resumed; // it has the work of an interrupted call
};

// Takes one that an interrupted call with these arguments and candidates has left, or else makes one. No
// other process has it.
bool directory_claim(struct directory *directory, const char *program, char **arguments,
                     const struct candidates *candidates, struct error *error);

// For the job with that index; to be freed.
char *directory_job(const struct directory *directory, size_t index);

void directory_release(struct directory *directory, bool keep);
