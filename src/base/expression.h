// Numbers as users write them: GMP-ECM's expression grammar, with M<p> and F<m> (docs/commands.md).
#pragma once

#include "base/number.h"

#define NUMBER_MOST_BITS (UINT64_C(1) << 32)

// Fails unless the value is at least 2 and has at most `most_bits` bits. A number that is far too large is
// refused before it is computed.
bool expression_parse(struct number *number, const char *text, uint64_t most_bits, struct error *error);

// The same, but it reads what is ambiguous as GMP-ECM does: "1 0 1" is 101, 3^2^3 is 729 and 3.5 is 15. There
// is no M<p> or F<m>.
bool expression_parse_as_gmp_ecm(struct number *number, const char *text, uint64_t most_bits,
                                 struct error *error);
