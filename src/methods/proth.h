#pragma once

#include "base/number.h"

// The base of Proth's test for a number; 0 if the search for it runs into a factor.
uint32_t proth_base(const struct number *number);
