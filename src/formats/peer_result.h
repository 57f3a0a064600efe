// A result line of LLR, PRST, proth20 or CUDALucas, or one in GIMPS's JSON, to be checked by another run.
#pragma once

#include "base/text.h"

struct peer_result {
    char *number;       // to be freed
    const char *method; // NULL for the proof that suits the number
    struct label res64; // in upper case; empty if the number passed
    unsigned long base; // 0 if the line does not say
    bool from_prst;     // which labels two residues of k*2^n-1 alike
};

// `number` is NULL for a line that has nothing to check: an empty one, a comment, or a factor.
bool peer_result_parse(struct peer_result *result, const char *line, struct error *error);
