// The search for a small factor that comes before a test. It takes a small share of the test's time.
#pragma once

#include "base/number.h"

// The least that it finds, or 0. The number must be odd, and of more than 40 bits.
uint64_t small_factor_of(const struct number *number);
