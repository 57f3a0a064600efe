#pragma once

#include "base/text.h"

// Appends a row as one line of JSON. docs/results.md lists the keys; each has one type wherever it appears.
void json_line_append(struct text *lines, const char *row);
