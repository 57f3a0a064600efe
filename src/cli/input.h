// The numbers that a working command is given, on its command line, in files or on standard input.
#pragma once

#include "cli/options.h"

struct candidate {
    char *text;
    struct number number;
    struct request request; // with its seeds, if any
    struct credits credits;
};

struct candidates {
    LIST(struct candidate) list;
};

// What a command accepts.
struct input_rules {
    uint64_t most_bits;
    bool takes_credits; // after a number on its line
    bool as_gmp_ecm;    // by its grammar; and a number may come again, or none come at all
    // Optional: completes the request for one number, or refuses the number.
    bool (*admit)(struct candidate *candidate, struct error *error);
};

// Gives this shard's numbers, each once. Bad ones are listed on standard error; they fail the whole, except
// in a file under --skip-bad. Clear the candidates even after a failure.
bool input_read(struct candidates *candidates, const struct options *options, const struct input_rules *rules,
                struct error *error);
// Notes the key. Returns whether it is new, and falls to this shard.
bool is_new_and_ours(struct map *seen, struct key key, const struct options *options);

void candidate_clear(struct candidate *candidate);
void candidates_clear(struct candidates *candidates);
