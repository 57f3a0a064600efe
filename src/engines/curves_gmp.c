// The curves engine on the CPU, on GMP's mpn layer. kernels/ladder.cu has the ladder's formulas and bounds.
#include "engines/curves.h"

#include <string.h>

#include "engines/limbs.h"
#include "engines/profile.h"

enum {
    MOST_FIXED_LIMBS = 2,
    LIMBS_FOR_WHOLE_REDUCTION = 56, // where it overtakes the other on an AMD EPYC
    CONSTANTS = 3,
    SCRATCH_NUMBERS = 6,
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
    size_t count, size, cells_each;
    struct field *fields; // by curve
    mp_limb_t *scratch, *constants, *cells;
};

// Either a stretch of the ladder, or products.
struct order {
    const mp_limb_t *multiplier;
    struct range bits;
    const struct product *products;
    size_t count;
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

INLINE const mp_limb_t *evaluate(struct field f, mp_limb_t *room, const mp_limb_t *cells, struct term term) {
    const mp_limb_t *first = cells + term.first * f.size, *second = cells + term.second * f.size;
    if (term.sign > 0)
        add(f, room, first, second);
    else if (term.sign < 0)
        subtract(f, room, first, second);
    return term.sign ? room : first;
}

INLINE void run_product(struct field f, mp_limb_t *scratch, mp_limb_t *cells, const struct product *product) {
    bool is_square = memcmp(&product->left, &product->right, sizeof product->left) == 0;
    const mp_limb_t *left = evaluate(f, scratch, cells, product->left);
    const mp_limb_t *right = is_square ? left : evaluate(f, scratch + f.size, cells, product->right);
    f.wide = scratch + 2 * f.size;
    multiply(f, cells + product->to * f.size, left, right);
}

static mp_limb_t *cell_of(const struct gmp_curves *self, size_t curve, unsigned cell) {
    return self->cells + (curve * self->cells_each + cell) * self->size;
}

INLINE void obey_at_size(struct gmp_curves *self, mp_size_t size, struct order order) {
    mp_limb_t registers[SCRATCH_NUMBERS * MOST_FIXED_LIMBS],
        *scratch = IS_FIXED(size) ? registers : self->scratch;
    for (size_t curve = 0; curve < self->count; curve++) {
        struct field f = self->fields[curve];
        f.size = size;
        mp_limb_t *cells = cell_of(self, curve, 0), sigma = cells[CELL_SIGMA * size];
        for (uint64_t bit = range_end(order.bits); order.multiplier && bit-- > order.bits.first;) {
            mp_size_t doubled = order.multiplier[bit / 64] >> bit % 64 & 1 ? CELL_X2 : CELL_X1;
            step(f, scratch, cells + doubled * size, cells + (CELL_X2 - doubled) * size, sigma);
        }
        for (size_t i = 0; i < order.count; i++)
            run_product(f, scratch, cells, &order.products[i]);
    }
}

static bool obey(struct curves *curves, struct order order) {
    struct gmp_curves *self = (struct gmp_curves *)curves;
    if (self->size == 1)
        obey_at_size(self, 1, order);
    else if (self->size == MOST_FIXED_LIMBS)
        obey_at_size(self, MOST_FIXED_LIMBS, order);
    else
        obey_at_size(self, (mp_size_t)self->size, order);
    return true;
}

static bool climb(struct curves *curves, const mpz_t multiplier, struct range bits, struct error *error) {
    (void)error;
    return obey(curves, (struct order){.multiplier = mpz_limbs_read(multiplier), .bits = bits});
}

static bool run(struct curves *curves, const struct product *products, size_t count, struct error *error) {
    (void)error;
    return obey(curves, (struct order){.products = products, .count = count});
}

static bool load(struct curves *curves, unsigned cell, struct error *error) {
    (void)error;
    struct gmp_curves *self = (struct gmp_curves *)curves;
    for (size_t curve = 0; curve < self->count; curve++)
        memcpy(cell_of(self, curve, cell), curves->column + curve * curves->width, curves->width);
    return true;
}

static bool store(struct curves *curves, unsigned cell, struct error *error) {
    (void)error;
    struct gmp_curves *self = (struct gmp_curves *)curves;
    for (size_t curve = 0; curve < self->count; curve++)
        memcpy(curves->column + curve * curves->width, cell_of(self, curve, cell), curves->width);
    return true;
}

static void close_curves(struct curves *curves) {
    struct gmp_curves *self = (struct gmp_curves *)curves;
    free(self->scratch);
    free(self->fields);
    free(curves->column);
    free(self);
}

static struct field field_of(const mpz_t modulus, size_t size, mp_limb_t *constants) {
    mp_limb_t *n = constants, *four_n = n + size, *inverse = four_n + size;
    mpz_t radix, value;
    mpz_inits(radix, value, NULL);
    mpz_setbit(radix, size * GMP_NUMB_BITS);
    mpz_invert(value, modulus, radix);
    integer_write(inverse, size * sizeof *inverse, value);
    integer_write(n, size * sizeof *n, modulus);
    mpn_lshift(four_n, n, (mp_size_t)size, 2);
    mpz_clears(radix, value, NULL);
    bool roomy = mpz_sizeinbase(modulus, 2) + SPARE_BITS <= size * GMP_NUMB_BITS;
    return (struct field){(mp_size_t)size, roomy, n, four_n, inverse, NULL};
}

struct curves *curves_gmp_open(const struct curves_request *request) {
    struct gmp_curves *self = allocate(1, sizeof *self);
    size_t count = request_curves(request), width = integer_width(request_bits(request)),
           size = width / sizeof(mp_limb_t);
    *self = (struct gmp_curves){
        .curves = {CPU_NAME, 8 * width, allocate(count, width), width, load, store, climb, run, NULL,
                   close_curves},
        .size = size,
        .cells_each = request->cells,
        .fields = allocate(count, sizeof *self->fields),
        .scratch =
            allocate(SCRATCH_NUMBERS + CONSTANTS * request->group_count + count * request->cells, width),
    };
    self->constants = self->scratch + SCRATCH_NUMBERS * size;
    self->cells = self->constants + CONSTANTS * request->group_count * size;
    for (size_t group = 0; group < request->group_count; group++) {
        struct field field =
            field_of(request->groups[group].n, size, self->constants + CONSTANTS * group * size);
        for (size_t i = 0; i < request->groups[group].curves; i++)
            self->fields[self->count++] = field;
    }
    return &self->curves;
}
