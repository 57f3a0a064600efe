// ECM stage 1 on the curves of GMP-ECM's parametrization 3. The state is that of engines/points.h, and the
// position counts bits of lcm(1..B1) from the top. The outcome has a row for each find, with its "divisor"
// and "sigma".
#pragma once

#include "methods/method.h"

#define ECM_MOST_B1 UINT64_C(10000000000)
#define ECM_SIGMAS ((struct range){1, UINT32_MAX})

enum { ECM_PARAMETRIZATION = 3, ECM_MOST_BITS = 32768 };
