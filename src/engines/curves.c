#include "engines/curves.h"

uint64_t request_curves(const struct curves_request *request) {
    uint64_t curves = 0;
    for (size_t i = 0; i < request->group_count; i++)
        curves += request->groups[i].curves;
    return curves;
}

uint64_t request_bits(const struct curves_request *request) {
    uint64_t bits = 0;
    for (size_t i = 0; i < request->group_count; i++)
        bits = MAX(bits, mpz_sizeinbase(request->groups[i].n, 2));
    return bits;
}
