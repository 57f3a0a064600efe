#include "methods/ecm/formulas.h"

static struct term only(unsigned cell) {
    return (struct term){(unsigned short)cell, 0, 0};
}

static struct term plus(unsigned a, unsigned b) {
    return (struct term){(unsigned short)a, (unsigned short)b, 1};
}

static struct term minus(unsigned a, unsigned b) {
    return (struct term){(unsigned short)a, (unsigned short)b, -1};
}

static void put(struct products *products, unsigned to, struct term left, struct term right) {
    APPEND(products->list, (struct product){left, right, (unsigned short)to});
}

static void put_square(struct products *products, unsigned to, struct term term) {
    put(products, to, term, term);
}

void put_product(struct products *products, unsigned to, unsigned a, unsigned b) {
    put(products, to, only(a), only(b));
}

void put_times_difference(struct products *products, unsigned to, unsigned a, unsigned b) {
    put(products, to, only(to), minus(a, b));
}

struct point put_double(struct products *products, struct point to, struct point p) {
    put_square(products, CELL_U, plus(p.x, p.z));
    put_square(products, CELL_V, minus(p.x, p.z));
    put_product(products, to.x, CELL_U, CELL_V);
    put(products, to.z, minus(CELL_U, CELL_V), only(CELL_D));
    put(products, to.z, plus(CELL_V, to.z), minus(CELL_U, CELL_V));
    return to;
}

struct point put_sum(struct products *products, struct point to, struct point p, struct point q,
                     struct point difference) {
    put(products, CELL_U, minus(p.x, p.z), plus(q.x, q.z));
    put(products, CELL_V, plus(p.x, p.z), minus(q.x, q.z));
    put_square(products, to.x, plus(CELL_U, CELL_V));
    if (difference.z != AFFINE)
        put_product(products, to.x, to.x, difference.z);
    put_square(products, to.z, minus(CELL_U, CELL_V));
    put_product(products, to.z, to.z, difference.x);
    return to;
}

struct rungs put_ladder_step(struct products *products, struct rungs to, struct rungs from, struct point p,
                             bool bit) {
    put_sum(products, bit ? to.low : to.high, from.low, from.high, p);
    put_double(products, bit ? to.high : to.low, bit ? from.high : from.low);
    return to;
}

struct rungs put_multiple(struct products *products, struct rungs to, struct point p, uint64_t k) {
    struct rungs rungs = {p, put_double(products, to.high, p)};
    for (int bit = 62 - __builtin_clzll(k); bit >= 0; bit--)
        rungs = put_ladder_step(products, to, rungs, p, k >> bit & 1);
    return rungs;
}
