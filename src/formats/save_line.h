// One stage 1 residue, as GMP-ECM or Prime95 writes it (docs/ecm.md).
#pragma once

#include <stdio.h>

#include "methods/ecm/seeds.h"

enum line_kind { LINE_EMPTY, LINE_GMP_ECM, LINE_PRIME95, LINE_OTHER };

enum line_kind save_line_kind(const char *line);

struct save_line {
    char *text; // the number as it is written
    mpz_t n;
    uint64_t param, b1; // B1 is 0 in Prime95's lines
    struct seed seed;
};

void save_line_init(struct save_line *saved);
void save_line_clear(struct save_line *saved);

// For a line of either program. It overwrites the line, and what `saved` holds of the last.
bool save_line_parse(struct save_line *saved, char *line, struct error *error);

// Writes the line of a curve whose seed has Z = 1.
void save_line_write(FILE *stream, const mpz_t n, const struct parameters *bounds, const struct seed *seed,
                     const char *comment);
