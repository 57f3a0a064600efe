// A call's private directory in the current folder. It holds a job directory for each number of the input.
#pragma once

#include "base/key.h"

struct directory {
    char *path;
    int lock;
    bool resumed; // it has the work of an interrupted call
};

// Takes one that an interrupted call with this key has left, or else makes one. No other process has it.
bool directory_claim(struct directory *directory, struct key call, struct error *error);

// For the number with that index; to be freed.
char *directory_job(const struct directory *directory, size_t index);

void directory_release(struct directory *directory, bool keep);
