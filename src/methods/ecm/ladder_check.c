// With a = X1 Z2, b = X2 Z1, c = X1 X2 + Z1 Z2 and the start point's x, the relation is
//
//     (x (a + b) - c)^2 = 4 a b (x^2 + A x + 1)  (mod N)
//
// On a plain curve x^2 + A x + 1 = 1 + sigma / 2^29, which needs no division once both sides are multiplied
// by 2^27. When a wrong value has broken the relation, later steps do not mend it.
#include "methods/ecm/ladder_check.h"

#include <inttypes.h>

struct check {
    mpz_srcptr n;
    mpz_t x, factor; // the right side is a b factor / 2^shift
    unsigned shift;
    mpz_t a, b, c, wide;
};

static void set_curve(struct check *check, struct state state, size_t curve, uint64_t sigma) {
    if (state.fields <= CURVE_D) {
        mpz_set_ui(check->x, 2);
        mpz_set_ui(check->factor, sigma + (UINT64_C(1) << 29));
        check->shift = 27;
        return;
    }
    mpz_t view; // x^2 + A x + 1 = (x - 1)^2 + 4 d x
    mpz_set(check->x, state_view(view, state, curve, START_X));
    mpz_sub_ui(check->a, check->x, 1);
    mpz_mul(check->factor, check->x, state_view(view, state, curve, CURVE_D));
    mpz_mul_ui(check->factor, check->factor, 4);
    mpz_addmul(check->factor, check->a, check->a);
    mpz_mul_ui(check->factor, check->factor, 4);
}

static bool holds(struct check *check, struct state state, size_t curve) {
    mpz_t x1, z1, x2, z2;
    state_view(x1, state, curve, X1);
    state_view(z1, state, curve, Z1);
    state_view(x2, state, curve, X2);
    state_view(z2, state, curve, Z2);
    if ((!mpz_sgn(x1) && !mpz_sgn(z1)) || (!mpz_sgn(x2) && !mpz_sgn(z2))) // zeros satisfy the relation
        return false;
    mpz_mul(check->a, x1, z2);
    mpz_mul(check->b, x2, z1);
    mpz_mul(check->wide, x1, x2);
    mpz_addmul(check->wide, z1, z2);
    mpz_submul(check->wide, check->x, check->a);
    mpz_submul(check->wide, check->x, check->b);
    mpz_tdiv_r(check->c, check->wide, check->n);
    mpz_tdiv_r(check->a, check->a, check->n);
    mpz_tdiv_r(check->b, check->b, check->n);

    mpz_mul(check->wide, check->c, check->c);
    mpz_mul_2exp(check->wide, check->wide, check->shift);
    mpz_mul(check->c, check->a, check->b);
    mpz_submul(check->wide, check->c, check->factor);
    return mpz_divisible_p(check->wide, check->n);
}

bool ladder_check(const struct piece *piece, struct state state, const mpz_t n, struct error *error) {
    struct check check = {.n = n};
    mpz_inits(check.x, check.factor, check.a, check.b, check.c, check.wide, NULL);
    size_t curve = 0;
    for (; curve < state.curves; curve++) {
        set_curve(&check, state, curve, piece->items.first + curve);
        if (!holds(&check, state, curve))
            break;
    }
    mpz_clears(check.x, check.factor, check.a, check.b, check.c, check.wide, NULL);
    return curve == state.curves ||
           fail_check(error, FAULT_LADDER, "the curve with sigma %" PRIu64 " failed the ladder's check",
                      piece->items.first + curve);
}
