// Result records as CSV by RFC 4180 (docs/result-formats.md).
#pragma once

#include "base/text.h"

void csv_header_append(struct text *lines);
void csv_line_append(struct text *lines, const char *record);
