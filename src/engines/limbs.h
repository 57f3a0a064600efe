// GMP's mpn functions, written out in line where the size is a constant. At one or two limbs a call costs
// more than the arithmetic.
#pragma once

#include <gmp.h>

#define INLINE static inline __attribute__((always_inline))
#define IS_FIXED(size) __builtin_constant_p(size)
// NOLINTNEXTLINE(bugprone-macro-parentheses): `i` is a name being declared
#define FOR_LIMBS(i, size) _Pragma("GCC unroll 2") for (mp_size_t i = 0; i < (size); i++)

typedef unsigned __int128 limb_pair;

INLINE mp_limb_t limbs_add(mp_limb_t *r, const mp_limb_t *a, const mp_limb_t *b, mp_size_t size) {
    if (!IS_FIXED(size))
        return mpn_add_n(r, a, b, size);
    mp_limb_t carry = 0, sum;
    FOR_LIMBS(i, size) {
        mp_limb_t overflow = __builtin_add_overflow(a[i], b[i], &sum);
        carry = overflow + __builtin_add_overflow(sum, carry, &r[i]);
    }
    return carry;
}

INLINE mp_limb_t limbs_subtract(mp_limb_t *r, const mp_limb_t *a, const mp_limb_t *b, mp_size_t size) {
    if (!IS_FIXED(size))
        return mpn_sub_n(r, a, b, size);
    mp_limb_t borrow = 0, difference;
    FOR_LIMBS(i, size) {
        mp_limb_t overflow = __builtin_sub_overflow(a[i], b[i], &difference);
        borrow = overflow + __builtin_sub_overflow(difference, borrow, &r[i]);
    }
    return borrow;
}

// r += a * limb
INLINE mp_limb_t limbs_add_multiple(mp_limb_t *r, const mp_limb_t *a, mp_size_t size, mp_limb_t limb) {
    if (!IS_FIXED(size))
        return mpn_addmul_1(r, a, size, limb);
    mp_limb_t carry = 0;
    FOR_LIMBS(i, size) {
        limb_pair sum = (limb_pair)a[i] * limb + r[i] + carry;
        r[i] = (mp_limb_t)sum;
        carry = (mp_limb_t)(sum >> GMP_NUMB_BITS);
    }
    return carry;
}

INLINE void limbs_multiply(mp_limb_t *wide, const mp_limb_t *a, const mp_limb_t *b, mp_size_t size) {
    if (!IS_FIXED(size)) {
        a == b ? mpn_sqr(wide, a, size) : mpn_mul_n(wide, a, b, size);
        return;
    }
    FOR_LIMBS(i, size)
        wide[i] = 0;
    FOR_LIMBS(i, size)
        wide[size + i] = limbs_add_multiple(wide + i, a, size, b[i]);
}

// Montgomery's reduction, a limb at a time and all at once. GMP has exported both in this form since 5.1,
// though only its internal header declares them. The first takes -1/n and returns a carry; the second takes
// 1/n.
#define mpn_redc_1 __MPN(redc_1)
#define mpn_redc_n __MPN(redc_n)
mp_limb_t mpn_redc_1(mp_limb_t *r, mp_limb_t *wide, const mp_limb_t *n, mp_size_t size, mp_limb_t inverse);
void mpn_redc_n(mp_limb_t *r, mp_limb_t *wide, const mp_limb_t *n, mp_size_t size, const mp_limb_t *inverse);

// r = wide / 2^(64 size) mod n, for inverse = -1/n mod 2^64. It returns a carry, and overwrites `wide`.
INLINE mp_limb_t limbs_reduce(mp_limb_t *r, mp_limb_t *wide, const mp_limb_t *n, mp_size_t size,
                              mp_limb_t inverse) {
    if (!IS_FIXED(size))
        return mpn_redc_1(r, wide, n, size, inverse);
    FOR_LIMBS(i, size) // each row clears one limb, which then keeps that row's carry
        wide[i] = limbs_add_multiple(wide + i, n, size, wide[i] * inverse);
    return limbs_add(r, wide + size, wide, size);
}
