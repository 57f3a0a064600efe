// The command line. One table feeds both the parser and the help.
#pragma once

#include "base/stop.h"
#include "formats/credit_text.h"
#include "job/task.h"
#include "mpi/worker.h"

enum command_bit {
    ON_ECM = 1 << 0,
    ON_TEST = 1 << 1,
    ON_STATUS = 1 << 2,
    ON_RESULTS = 1 << 3,
    ON_FORGET = 1 << 4,
    ON_DEVICES = 1 << 5,
    ON_BENCH = 1 << 6,
    ON_COMPILE = 1 << 7,
};

enum results_format { FORMAT_TABLE, FORMAT_JSON, FORMAT_CSV, FORMAT_LLR, FORMAT_PRIMENET, FORMAT_REMAINING };

// The strings point into argv. Zero stands for an option that was not given, unless it has a default.
struct options {
    LIST(const char *) operands, inputs, directories;
    bool help, json, skip_bad, dry_run, again;
    enum results_format format;
    struct worker_settings worker;
    double time_limit;
    uint64_t shard, shards;
    struct request request;
    struct credits credits;
    const char *save, *resume, *check;
    bool has_param;

    LIST(uint64_t) sizes;
    double duration;
    uint64_t batch;
    uint64_t architecture;
};

// argv[0] is the command's name.
bool options_parse(struct options *options, enum command_bit command, int argc, char **argv,
                   struct error *error);

// The same in steps, for a command line of another kind. `name` is that of an option with a value.
void options_init(struct options *options, enum command_bit command);
bool options_read(struct options *options, const char *name, const char *value, struct error *error);

void options_clear(struct options *options);
void options_print_help(enum command_bit command);
