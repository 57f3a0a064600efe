// Runs a list of products on every curve: all of stage 2, and stage 1 where the ladder's short cuts do not
// hold.
//
// A cell is below 4N, so a term is below 8N, and with a radix of at least 64 N a product is below 2N.
#include "cells.cuh"

// r holds the last product on entry.
DEVICE void evaluate(u32 *r, term term, const curves_args &args, const struct modulus &modulus) {
    if (term.first != CELL_LAST)
        read_cell(r, args, term.first);
    if (!term.sign)
        return;
    u32 second[LIMBS];
    read_cell(second, args, term.second);
    if (term.sign > 0)
        add(r, r, second);
    else
        subtract(r, r, second, modulus);
}

// Each product is fetched two turns ahead, and its right term one, which in stage 2 comes from far memory.
KERNEL(products, curves_args, CURVES_THREADS, BLOCKS) {
    if (!has_curve(args))
        return;
    const modulus modulus = own_modulus(args);
    const product *program = (const product *)args.program;
    product next = program[0], later = program[args.count > 1];
    u32 left[LIMBS] = {};
#pragma unroll 1
    for (u32 i = 0; i < args.count; i++) {
        const product product = next;
        next = later;
        later = program[i + 2 < args.count ? i + 2 : i];
        u32 right[LIMBS] = {};
        evaluate(right, product.right, args, modulus);
        evaluate(left, product.left, args, modulus);
        prefetch_cell(args, next.right.first);
        prefetch_cell(args, next.right.second);
        multiply(left, left, right, modulus);
        if (product.to != CELL_LAST)
            write_cell(args, product.to, left);
    }
}
