// The Jacobi check of a Lucas-Lehmer value: (s - 2 | N) = -1 and (s + 2 | N) = 1 from the first step on, and
// about half of all errors break that for good. It takes a minute at 136M bits, so it has a thread of its
// own, for which nobody waits.
#pragma once

#include "base/blob.h"
#include "base/number.h"

enum verdict { VERDICT_PENDING, VERDICT_SOUND, VERDICT_BROKEN };

// Shares the state, which begins with s.
struct audit *audit_start(struct blob *state, const struct number *modulus);

// Sleeps up to `seconds` for it.
enum verdict audit_verdict(struct audit *audit, double seconds);

void audit_release(struct audit *audit); // accepts NULL
