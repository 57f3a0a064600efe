// The state of a piece of ECM, as it is saved: for each curve some fields, plain integers of one width.
#pragma once

#include "methods/ecm/ecm.h"

enum field {
    // (X1 : Z1) is the multiple of the start point reached so far, and (X2 : Z2) the next.
    X1,
    Z1,
    X2,
    Z2,
    ACCUMULATOR = X2, // past the end of stage 1: the product of stage 2

    // Plain curves (ecm_is_plain) do without these: d = (A + 2) / 4, and the start point's x.
    CURVE_D = Z2 + 1,
    START_X,
};

// A view; it does not own the bytes.
struct state {
    uint8_t *bytes;
    size_t curves, fields, width;
};

static inline size_t state_fields(const struct piece *piece) {
    return ecm_is_plain(&piece->parameters) ? CURVE_D : START_X + 1;
}

// Zeros, wide enough for the piece's number.
static inline struct blob *state_new(const struct piece *piece) {
    return blob_new(piece->items.count * state_fields(piece) * integer_width(number_bits(&piece->number)));
}

static inline struct state state_in(struct blob *blob, const struct piece *piece) {
    size_t curves = piece->items.count, fields = state_fields(piece);
    return (struct state){blob->bytes, curves, fields, blob->size / curves / fields};
}

static inline mpz_srcptr state_view(mpz_t view, struct state state, size_t curve, enum field field) {
    return integer_view(view, state.bytes + (curve * state.fields + field) * state.width, state.width);
}

static inline void state_set(struct state state, size_t curve, enum field field, const mpz_t value) {
    integer_write(state.bytes + (curve * state.fields + field) * state.width, state.width, value);
}
