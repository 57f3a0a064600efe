// GMP-ECM's command line (docs/primefleet-ecm.md).
#pragma once

#include "cli/options.h"

struct call {
    struct options options; // all that primefleet has an option for
    char **arguments;
    bool quiet, timestamps, skips_primes, appends;
    bool gpu;              // curves are run and reported in batches
    uint64_t batch;        // 0 leaves it to the devices
    uint64_t given_b2;     // even if it is too low for a stage 2
    double b2_scale, rise; // -B2scale and -I
};

// Clear the options even after a failure.
bool call_parse(struct call *call, char **argv, struct error *error);
void call_print_help(void);
