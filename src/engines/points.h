// The state of a batch of ladders, as it is saved: for each curve X1, Z1, X2 and Z2, as plain integers of one
// width. (X1 : Z1) is the multiple of the start point reached so far, and (X2 : Z2) the next.
#pragma once

#include "base/blob.h"

enum coordinate { X1, Z1, X2, Z2, COORDINATES };

// A view; it does not own the bytes.
struct points {
    uint8_t *bytes;
    size_t curves, width;
};

static inline struct points points_in(struct blob *blob, size_t curves) {
    return (struct points){blob->bytes, curves, blob->size / curves / COORDINATES};
}

static inline void points_get(mpz_t value, struct points points, size_t curve, enum coordinate coordinate) {
    integer_read(value, points.bytes + (curve * COORDINATES + coordinate) * points.width, points.width);
}

static inline void points_set(struct points points, size_t curve, enum coordinate coordinate,
                              const mpz_t value) {
    integer_write(points.bytes + (curve * COORDINATES + coordinate) * points.width, points.width, value);
}

// Copies every coordinate, reduced modulo n. The widths may differ.
void points_copy(struct points to, struct points from, const mpz_t n);
