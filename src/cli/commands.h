// The commands, one to a file. Each returns the exit status.
#pragma once

#include "cli/options.h"

struct command {
    const char *name, *operands, *summary, *details, *examples;
    enum command_bit bit;
    int (*run)(const struct options *options);
    bool on_every_rank; // otherwise only rank 0 runs it
};

extern const struct command COMMAND_ECM, COMMAND_TEST, COMMAND_STATUS, COMMAND_RESULTS, COMMAND_FORGET,
    COMMAND_DEVICES, COMMAND_BENCH, COMMAND_COMPILE;

// The whole program, when it is called by the name primefleet-ecm or primefleet-llr.
int gmp_ecm_main(char **argv);
int llr_main(char **argv);

// Prints the error and returns the status.
int complain(int status, const struct error *error);
