// Job directories as the commands that only look see them. They may be in use meanwhile.
#pragma once

#include "cli/options.h"
#include "job/offers.h"

// Reads all the directories into one book, and their saved pieces into `offers` unless that is NULL.
// Returns an exit status, having printed any error.
int read_directories(struct book *book, struct offers *offers, const struct options *options);

bool require_job(const char *directory, struct error *error);
