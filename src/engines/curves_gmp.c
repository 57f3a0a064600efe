// The ladder on the CPU, in Montgomery arithmetic on GMP's mpn layer. kernels/ladder.cu has the formulas.
#include "engines/curves.h"

#include "engines/profile.h"

_Static_assert(GMP_NUMB_BITS == 64 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "points are used as limbs in place");

// From this size on, two whole products reduce faster than one row a limb (measured on AMD Zen 4).
enum { LIMBS_FOR_WHOLE_REDUCTION = 160 };

// Every value is below N.
struct gmp_curves {
    struct curves curves;
    struct range sigmas;
    mpz_t modulus;
    const mp_limb_t *n;
    mp_size_t size;
    mp_limb_t *inverse;      // -1/N modulo 2^(64 size)
    mp_limb_t *wide, *spare; // for a product, and for the two that reduce it
    mp_limb_t *s, *d, *u, *v, *points;
};

static void normalize(const struct gmp_curves *self, mp_limb_t *r, mp_limb_t carry) {
    if (carry || mpn_cmp(r, self->n, self->size) >= 0)
        mpn_sub_n(r, r, self->n, self->size);
}

static void add(const struct gmp_curves *self, mp_limb_t *r, const mp_limb_t *a, const mp_limb_t *b) {
    normalize(self, r, mpn_add_n(r, a, b, self->size));
}

static void subtract(const struct gmp_curves *self, mp_limb_t *r, const mp_limb_t *a, const mp_limb_t *b) {
    if (mpn_sub_n(r, a, b, self->size))
        mpn_add_n(r, r, self->n, self->size);
}

// r = wide / 2^(64 size)
static void reduce(const struct gmp_curves *self, mp_limb_t *r) {
    mp_size_t size = self->size;
    mp_limb_t *wide = self->wide;
    if (size < LIMBS_FOR_WHOLE_REDUCTION) {
        // Each row clears one limb, which then keeps that row's carry.
        for (mp_size_t i = 0; i < size; i++)
            wide[i] = mpn_addmul_1(wide + i, self->n, size, wide[i] * self->inverse[0]);
        normalize(self, r, mpn_add_n(r, wide + size, wide, size));
    } else {
        mp_limb_t *quotient = self->spare, *multiple = self->spare + 2 * size;
        mpn_mul_n(quotient, wide, self->inverse, size);
        mpn_mul_n(multiple, quotient, self->n, size);
        mp_limb_t carry = mpn_add_n(wide, wide, multiple, 2 * size);
        mpn_copyi(r, wide + size, size);
        normalize(self, r, carry);
    }
}

static void multiply(const struct gmp_curves *self, mp_limb_t *r, const mp_limb_t *a, const mp_limb_t *b) {
    mpn_mul_n(self->wide, a, b, self->size);
    reduce(self, r);
}

static void square(const struct gmp_curves *self, mp_limb_t *r, const mp_limb_t *a) {
    mpn_sqr(self->wide, a, self->size);
    reduce(self, r);
}

// r = a * sigma / 2^32
static void multiply_by_d(const struct gmp_curves *self, mp_limb_t *r, const mp_limb_t *a, uint64_t sigma) {
    mp_limb_t *wide = self->wide, top = mpn_mul_1(wide, a, self->size, sigma << 32);
    wide[self->size] = top + mpn_addmul_1(wide, self->n, self->size, wide[0] * self->inverse[0]);
    mpn_copyi(r, wide + 1, self->size);
    normalize(self, r, wide[self->size] < top);
}

// Doubles the point at x and adds it to the other.
static void step(const struct gmp_curves *self, mp_limb_t *x, mp_limb_t *other_x, uint64_t sigma) {
    mp_limb_t *z = x + self->size, *other_z = other_x + self->size, *s = self->s, *d = self->d, *u = self->u,
              *v = self->v;
    add(self, s, x, z);
    subtract(self, d, x, z);
    add(self, u, other_x, other_z);
    subtract(self, v, other_x, other_z);

    multiply(self, u, u, d);
    multiply(self, v, v, s);
    add(self, other_x, u, v);
    subtract(self, other_z, u, v);
    square(self, other_x, other_x);
    square(self, other_z, other_z);
    add(self, other_z, other_z, other_z);

    square(self, s, s);
    square(self, d, d);
    multiply(self, x, s, d);
    subtract(self, u, s, d);
    multiply_by_d(self, v, u, sigma);
    add(self, v, v, d);
    multiply(self, z, u, v);
}

static bool advance(struct curves *curves, const mpz_t multiplier, struct range bits, struct error *error) {
    (void)error;
    struct gmp_curves *self = (struct gmp_curves *)curves;
    for (uint64_t curve = 0; curve < self->sigmas.count; curve++) {
        mp_limb_t *first = self->points + curve * COORDINATES * (size_t)self->size,
                  *second = first + 2 * self->size;
        for (uint64_t bit = range_end(bits); bit-- > bits.first;) {
            bool set = mpz_tstbit(multiplier, bit);
            step(self, set ? second : first, set ? first : second, self->sigmas.first + curve);
        }
    }
    return true;
}

static struct points own_points(const struct gmp_curves *self) {
    return (struct points){(uint8_t *)self->points, self->sigmas.count,
                           (size_t)self->size * sizeof(mp_limb_t)};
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
    free(self->inverse);
    free(self);
}

static void set_inverse(struct gmp_curves *self) {
    mpz_t radix, inverse;
    mpz_inits(radix, inverse, NULL);
    mpz_setbit(radix, (mp_bitcnt_t)self->size * GMP_NUMB_BITS);
    mpz_invert(inverse, self->modulus, radix);
    mpz_sub(inverse, radix, inverse);
    integer_write(self->inverse, own_points(self).width, inverse);
    mpz_clears(radix, inverse, NULL);
}

struct curves *curves_gmp_open(const mpz_t n, struct range sigmas) {
    struct gmp_curves *self = allocate(1, sizeof *self);
    size_t size = mpz_size(n);
    self->curves = (struct curves){CPU_NAME, load, store, advance, close_curves};
    self->sigmas = sigmas;
    mpz_init_set(self->modulus, n);
    self->n = mpz_limbs_read(self->modulus);
    self->size = (mp_size_t)size;
    self->inverse = allocate((11 + COORDINATES * sigmas.count) * size, sizeof(mp_limb_t));
    self->wide = self->inverse + size;
    self->spare = self->wide + 2 * size;
    self->s = self->spare + 4 * size;
    self->d = self->s + size;
    self->u = self->d + size;
    self->v = self->u + size;
    self->points = self->v + size;
    set_inverse(self);
    return &self->curves;
}
