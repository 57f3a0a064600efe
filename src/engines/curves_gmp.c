// The ladder on the CPU, in Montgomery arithmetic on GMP's mpn layer. kernels/ladder.cu has the formulas.
#include "engines/curves.h"

#include <string.h>

#include "engines/limbs.h"
#include "engines/profile.h"

_Static_assert(GMP_NUMB_BITS == 64 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "points are used as limbs in place");

enum {
    MOST_FIXED_LIMBS = 2,
    LIMBS_FOR_WHOLE_REDUCTION = 56, // where it overtakes the other on an AMD EPYC
    SCRATCH_NUMBERS = 6,
    SPARE_BITS = 6, // see kernels/ladder.cu
};

// Arithmetic modulo N. It is passed by value, so that a constant size reaches every function.
struct field {
    mp_size_t size;
    bool roomy; // with bits to spare above N, values are left below 9N; otherwise they are kept below N
    const mp_limb_t *n, *four_n, *inverse; // 1/N modulo 2^(64 size)
    mp_limb_t *wide;                       // room for a product
};

struct gmp_curves {
    struct curves curves;
    struct range sigmas;
    mpz_t modulus;
    struct field field;
    mp_limb_t *constants, *scratch, *points;
};

INLINE void normalize(struct field f, mp_limb_t *r, mp_limb_t carry) {
    if (!f.roomy && (carry || mpn_cmp(r, f.n, f.size) >= 0))
        limbs_subtract(r, r, f.n, f.size);
}

INLINE void add(struct field f, mp_limb_t *r, const mp_limb_t *a, const mp_limb_t *b) {
    normalize(f, r, limbs_add(r, a, b, f.size));
}

INLINE void subtract(struct field f, mp_limb_t *r, const mp_limb_t *a, const mp_limb_t *b) {
    mp_limb_t borrow = limbs_subtract(r, a, b, f.size);
    if (f.roomy || borrow)
        limbs_add(r, r, f.roomy ? f.four_n : f.n, f.size);
}

// r = a b / 2^(64 size)
INLINE void multiply(struct field f, mp_limb_t *r, const mp_limb_t *a, const mp_limb_t *b) {
    limbs_multiply(f.wide, a, b, f.size);
    if (f.size < LIMBS_FOR_WHOLE_REDUCTION)
        normalize(f, r, limbs_reduce(r, f.wide, f.n, f.size, -f.inverse[0]));
    else
        mpn_redc_n(r, f.wide, f.n, f.size, f.inverse);
}

// Returns a * sigma / 2^32, which lasts until the next product.
INLINE mp_limb_t *multiply_by_d(struct field f, const mp_limb_t *a, uint64_t sigma) {
    memset(f.wide, 0, (size_t)f.size * sizeof *f.wide);
    mp_limb_t top = limbs_add_multiple(f.wide, a, f.size, sigma << 32);
    f.wide[f.size] = top + limbs_add_multiple(f.wide, f.n, f.size, f.wide[0] * -f.inverse[0]);
    normalize(f, f.wide + 1, f.wide[f.size] < top);
    return f.wide + 1;
}

// Doubles the point at x and adds it to the other.
INLINE void step(struct field f, mp_limb_t *scratch, mp_limb_t *x, mp_limb_t *other_x, uint64_t sigma) {
    mp_limb_t *z = x + f.size, *other_z = other_x + f.size;
    mp_limb_t *s = scratch, *d = s + f.size, *u = d + f.size, *v = u + f.size;
    f.wide = v + f.size;
    add(f, s, x, z);
    subtract(f, d, x, z);
    add(f, u, other_x, other_z);
    subtract(f, v, other_x, other_z);

    multiply(f, u, u, d);
    multiply(f, v, v, s);
    add(f, other_x, u, v);
    subtract(f, other_z, u, v);
    multiply(f, other_x, other_x, other_x);
    multiply(f, other_z, other_z, other_z);
    add(f, other_z, other_z, other_z);

    multiply(f, s, s, s);
    multiply(f, d, d, d);
    multiply(f, x, s, d);
    subtract(f, u, s, d);
    add(f, v, d, multiply_by_d(f, u, sigma));
    multiply(f, z, u, v);
}

INLINE void climb(struct gmp_curves *self, mp_size_t size, const mpz_t multiplier, struct range bits) {
    mp_limb_t registers[SCRATCH_NUMBERS * MOST_FIXED_LIMBS],
        *scratch = IS_FIXED(size) ? registers : self->scratch;
    struct field f = self->field;
    f.size = size;
    for (uint64_t curve = 0; curve < self->sigmas.count; curve++) {
        mp_limb_t *points = self->points + curve * COORDINATES * (size_t)size;
        for (uint64_t bit = range_end(bits); bit-- > bits.first;) {
            mp_size_t doubled =
                2 * (mp_size_t)(mpz_getlimbn(multiplier, (mp_size_t)(bit / 64)) >> bit % 64 & 1);
            step(f, scratch, points + doubled * size, points + (2 - doubled) * size,
                 self->sigmas.first + curve);
        }
    }
}

static bool advance(struct curves *curves, const mpz_t multiplier, struct range bits, struct error *error) {
    (void)error;
    struct gmp_curves *self = (struct gmp_curves *)curves;
    mp_size_t size = self->field.size;
    if (size == 1)
        climb(self, 1, multiplier, bits);
    else if (size == MOST_FIXED_LIMBS)
        climb(self, MOST_FIXED_LIMBS, multiplier, bits);
    else
        climb(self, size, multiplier, bits);
    return true;
}

static struct points own_points(const struct gmp_curves *self) {
    return (struct points){(uint8_t *)self->points, self->sigmas.count,
                           (size_t)self->field.size * sizeof(mp_limb_t)};
}

static bool load(struct curves *curves, struct points points, struct error *error) {
    (void)error;
    struct gmp_curves *self = (struct gmp_curves *)curves;
    points_copy(own_points(self), points, self->modulus);
    return true;
}

static bool store(struct curves *curves, struct points points, struct error *error) {
    (void)error;
    struct gmp_curves *self = (struct gmp_curves *)curves;
    points_copy(points, own_points(self), self->modulus);
    return true;
}

static void close_curves(struct curves *curves) {
    struct gmp_curves *self = (struct gmp_curves *)curves;
    mpz_clear(self->modulus);
    free(self->constants);
    free(self);
}

static void set_field(struct gmp_curves *self, size_t size) {
    mp_limb_t *inverse = self->constants, *four_n = inverse + size;
    bool roomy = mpz_sizeinbase(self->modulus, 2) + SPARE_BITS <= size * GMP_NUMB_BITS;
    self->field =
        (struct field){(mp_size_t)size, roomy, mpz_limbs_read(self->modulus), four_n, inverse, NULL};
    mpn_lshift(four_n, self->field.n, self->field.size, 2);
    mpz_t radix, value;
    mpz_inits(radix, value, NULL);
    mpz_setbit(radix, size * GMP_NUMB_BITS);
    mpz_invert(value, self->modulus, radix);
    integer_write(inverse, size * sizeof *inverse, value);
    mpz_clears(radix, value, NULL);
}

struct curves *curves_gmp_open(const mpz_t n, struct range sigmas) {
    struct gmp_curves *self = allocate(1, sizeof *self);
    size_t size = mpz_size(n);
    self->curves = (struct curves){CPU_NAME, load, store, advance, close_curves};
    self->sigmas = sigmas;
    mpz_init_set(self->modulus, n);
    self->constants = allocate((2 + SCRATCH_NUMBERS + COORDINATES * sigmas.count) * size, sizeof(mp_limb_t));
    self->scratch = self->constants + 2 * size;
    self->points = self->scratch + SCRATCH_NUMBERS * size;
    set_field(self, size);
    return &self->curves;
}
