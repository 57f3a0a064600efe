// Work done elsewhere, as users write it: t50, 5000@11e6 or 5000@11e6,35e9.
#pragma once

#include "job/lineage.h"

struct credits {
    LIST(struct credit) list;
};

bool parse_t_level(double *level, const char *text, struct error *error);
bool credits_add(struct credits *credits, const char *text, struct error *error);

// Takes such words, with or without --done, off the end of a number's text.
bool credits_strip(struct credits *credits, char *text, struct error *error);
