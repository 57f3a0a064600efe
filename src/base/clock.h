#pragma once

#include <time.h>

#include "base/text.h"

// Seconds since an arbitrary start; never goes back.
double clock_now(void);

// The present in UTC, like 2026-01-02T03:04:05Z.
struct label clock_stamp(void);

struct timespec clock_timespec(double seconds);
