// Result records in words.
#pragma once

#include "base/text.h"

// Appends a line such as "M11 is composite: res64 00000000000006C8 (ll, 0.001s)".
void result_line_append(struct text *lines, const char *record);

// Appends what a record, or a task's standing, says besides its number, method and status.
void result_details_append(struct text *details, const char *row);
