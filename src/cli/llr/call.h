// LLR's command line (docs/primefleet-llr.md).
#pragma once

#include "cli/options.h"

struct llr_call {
    struct options options; // all that primefleet has an option for
    char **arguments;
    const char *primes_file; // optional
    bool prints, version;
};

// Clear the options even after a failure.
bool llr_call_parse(struct llr_call *call, char **argv, struct error *error);
void llr_call_print_help(void);
