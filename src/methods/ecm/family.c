#include "methods/ecm/family.h"

#include "base/modular.h"

static void divide(mpz_t r, const mpz_t denominator, const mpz_t n) {
    mpz_t inverse;
    mpz_init(inverse);
    invert_where_possible(inverse, denominator, n);
    multiply_mod(r, r, inverse, n);
    mpz_clear(inverse);
}

// With u = sigma^2 - 5 and v = 4 sigma: d = (v - u)^3 (3u + v) / (16 u^3 v), and x = (u / v)^3.
void family_suyama(mpz_t d, mpz_t x, mpz_t denominator, const mpz_t sigma, const mpz_t n) {
    mpz_t u, v;
    mpz_inits(u, v, NULL);
    mpz_mod(v, sigma, n);
    mpz_mul(u, v, v);
    mpz_sub_ui(u, u, 5);
    mpz_mul_ui(v, v, 4);

    mpz_pow_ui(denominator, u, 3);
    mpz_mul(denominator, denominator, v);
    mpz_mul_ui(denominator, denominator, 16);
    mpz_sub(d, v, u);
    mpz_pow_ui(d, d, 3);
    mpz_set(x, v);
    mpz_addmul_ui(x, u, 3);
    mpz_mul(d, d, x);
    divide(d, denominator, n);

    divide(u, v, n);
    mpz_powm_ui(x, u, 3, n);
    mpz_clears(u, v, NULL);
}

// (x, y) += (other_x, other_y) on y^2 = x^3 + 36. A point given twice is doubled.
static void add_affine(mpz_t x, mpz_t y, const mpz_t other_x, const mpz_t other_y, mpz_t denominator,
                       const mpz_t n) {
    mpz_t slope, run, sum_x;
    mpz_inits(slope, run, sum_x, NULL);
    if (x == other_x) {
        mpz_mul(slope, x, x);
        mpz_mul_ui(slope, slope, 3);
        mpz_mul_ui(run, y, 2);
    } else {
        mpz_sub(slope, y, other_y);
        mpz_sub(run, x, other_x);
    }
    divide(slope, run, n);
    multiply_mod(denominator, denominator, run, n);
    mpz_mul(sum_x, slope, slope);
    mpz_sub(sum_x, sum_x, x);
    mpz_sub(sum_x, sum_x, other_x);
    mpz_mod(sum_x, sum_x, n);
    mpz_sub(x, x, sum_x);
    mpz_neg(y, y);
    mpz_addmul(y, slope, x);
    mpz_mod(y, y, n);
    mpz_swap(x, sum_x);
    mpz_clears(slope, run, sum_x, NULL);
}

// Parametrization 2 starts from sigma * (-3, 3). The next sigma's is one addition away.
struct multiple {
    uint64_t sigma; // 0 at first
    mpz_t x, y, denominator;
};

static void move_multiple(struct multiple *p, uint64_t sigma, const mpz_t n) {
    mpz_t x, y;
    mpz_init_set_si(x, -3);
    mpz_init_set_si(y, 3);
    if (p->sigma + 1 == sigma && mpz_cmp_ui(p->denominator, 1) == 0) {
        add_affine(p->x, p->y, x, y, p->denominator, n);
    } else {
        mpz_set(p->x, x);
        mpz_set(p->y, y);
        mpz_set_ui(p->denominator, 1);
        for (int bit = 62 - __builtin_clzll(sigma); bit >= 0; bit--) {
            add_affine(p->x, p->y, p->x, p->y, p->denominator, n);
            if (sigma >> bit & 1)
                add_affine(p->x, p->y, x, y, p->denominator, n);
        }
    }
    mpz_gcd(p->denominator, p->denominator, n);
    p->sigma = sigma;
    mpz_clears(x, y, NULL);
}

// With t = (3x + y + 6) / (2y - 6): d = (1 - t)^3 (1 + 3t) / (16 t^3).
static void torsion_curve(mpz_t d, mpz_t denominator, const struct multiple *p, const mpz_t n) {
    mpz_t t, part;
    mpz_inits(t, part, NULL);
    mpz_add_ui(t, p->y, 6);
    mpz_addmul_ui(t, p->x, 3);
    mpz_sub_ui(part, p->y, 3);
    mpz_mul_ui(part, part, 2);
    divide(t, part, n);
    multiply_mod(denominator, p->denominator, part, n);
    multiply_mod(denominator, denominator, t, n);

    mpz_ui_sub(d, 1, t);
    mpz_pow_ui(d, d, 3);
    mpz_set_ui(part, 1);
    mpz_addmul_ui(part, t, 3);
    mpz_mul(d, d, part);
    mpz_pow_ui(part, t, 3);
    mpz_mul_ui(part, part, 16);
    divide(d, part, n);
    mpz_clears(t, part, NULL);
}

// r / 2^bits modulo the odd n, a bit at a time.
static void halve(mpz_t r, int bits, const mpz_t n) {
    while (bits--) {
        if (mpz_odd_p(r))
            mpz_add(r, r, n);
        mpz_tdiv_q_2exp(r, r, 1);
    }
    mpz_mod(r, r, n);
}

static void curve_after(struct multiple *last, mpz_t d, mpz_t x, mpz_t denominator, uint64_t param,
                        uint64_t sigma, const mpz_t n) {
    mpz_set_ui(d, sigma);
    mpz_set_ui(x, 2);
    mpz_set_ui(denominator, 1);
    if (param == PARAM_SUYAMA) {
        family_suyama(d, x, denominator, d, n);
    } else if (param == PARAM_SQUARE) {
        mpz_mul(d, d, d);
        halve(d, 64, n);
    } else if (param == PARAM_TORSION) {
        move_multiple(last, sigma, n);
        torsion_curve(d, denominator, last, n);
    } else {
        halve(d, 32, n);
    }
}

void family_curve(mpz_t d, mpz_t x, mpz_t denominator, uint64_t param, uint64_t sigma, const mpz_t n) {
    struct multiple last = {0};
    mpz_inits(last.x, last.y, last.denominator, NULL);
    curve_after(&last, d, x, denominator, param, sigma, n);
    mpz_clears(last.x, last.y, last.denominator, NULL);
}

// A seed is a point (X1 : Z1), with CURVE_D if it has no sigma.
static void take_seed(mpz_t d, mpz_t x, mpz_t denominator, const struct piece *piece, size_t curve,
                      const mpz_t n) {
    struct state seeds = state_in(piece->state, piece);
    mpz_t view;
    if (piece->parameters.param == PARAM_BY_A)
        mpz_mod(d, state_view(view, seeds, curve, CURVE_D), n);
    mpz_set(x, state_view(view, seeds, curve, X1));
    divide(x, state_view(view, seeds, curve, Z1), n);
    mpz_mul(denominator, denominator, view);
}

// A ladder starts from the point at infinity, (1 : 0), and the start point. Modulo a prime that the set-up
// has caught it starts from (0 : 0) instead, and stays there.
static void set_ladder(struct state state, size_t curve, const mpz_t x, const mpz_t caught) {
    mpz_t one;
    state_set(state, curve, X1, caught);
    state_set(state, curve, X2, x);
    state_set(state, curve, Z2, mpz_roinit_n(one, &(mp_limb_t){1}, 1));
}

static void set_general_curves(struct state state, const struct piece *piece, const mpz_t n) {
    struct multiple last = {0};
    mpz_t d, x, caught;
    mpz_inits(last.x, last.y, last.denominator, d, x, caught, NULL);
    for (size_t curve = 0; curve < state.curves; curve++) {
        curve_after(&last, d, x, caught, piece->parameters.param, piece->items.first + curve, n);
        if (piece->parameters.b1_done)
            take_seed(d, x, caught, piece, curve, n);
        mpz_gcd(caught, caught, n);
        if (mpz_cmp(caught, n) == 0 || !mpz_sgn(x) ||
            mpz_cmp_ui(d, 1) <= 0) { // no curve at all, so any will do
            mpz_set_ui(caught, 1);
            mpz_set_ui(d, 2);
            mpz_set_ui(x, 2);
        }
        set_ladder(state, curve, x, caught);
        state_set(state, curve, CURVE_D, d);
        state_set(state, curve, START_X, x);
    }
    mpz_clears(last.x, last.y, last.denominator, d, x, caught, NULL);
}

struct blob *family_first_state(const struct piece *piece, const mpz_t n) {
    struct blob *blob = state_new(piece);
    struct state state = state_in(blob, piece);
    if (!ecm_is_plain(&piece->parameters)) {
        set_general_curves(state, piece, n);
        return blob;
    }
    mpz_t one, two;
    mpz_init_set_ui(one, 1);
    mpz_init_set_ui(two, 2);
    for (size_t curve = 0; curve < state.curves; curve++)
        set_ladder(state, curve, two, one);
    mpz_clears(one, two, NULL);
    return blob;
}
