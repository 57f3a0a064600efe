// The steps around cuFFT in a squaring modulo k*2^n+c, by Percival's form of the irrational-base discrete
// weighted transform (docs/tests.md). Compiled with SIGN, which is c, and GROUP. A squaring is
//
//     forward FFT, square_points, inverse FFT, carry_blocks, join_blocks
//
// and the second dimension of every grid counts the members of the batch.
#include "words.cuh"

DEVICE bool has_group(const transform_args &args, u32 block, u32 thread) {
    return (block * TRANSFORM_THREADS + thread) * GROUP < args.words;
}

KERNEL(load_digits, transform_args, TRANSFORM_THREADS, 1) {
    if (!has_group(args, blockIdx.x, threadIdx.x))
        return;
    group g;
    locate(g, args, args.member, blockIdx.x, threadIdx.x);
    UNROLLED_FOR(i, GROUP)
        g.word[i] = args.digits[(blockIdx.x * TRANSFORM_THREADS + threadIdx.x) * GROUP + i];
    write_words(g);
}

KERNEL(store_digits, transform_args, TRANSFORM_THREADS, 1) {
    if (!has_group(args, blockIdx.x, threadIdx.x))
        return;
    group g;
    locate(g, args, args.member, blockIdx.x, threadIdx.x);
    read_words(g);
    UNROLLED_FOR(i, GROUP)
        args.digits[(blockIdx.x * TRANSFORM_THREADS + threadIdx.x) * GROUP + i] = (int)g.word[i];
}

// A point is Z = E(y) + i O(y), for the polynomials of the even and the odd words at a root y, and the point
// at the conjugate root is the conjugate of W = E(y) - i O(y). A product has E E' + y O O' and E O' + O E' in
// their place, which comes to subtracting (1 + y) (Z - W) (Z' - W') / 4 from both Z Z' and W W'.
template <bool SQUARE> DEVICE void multiply_pairs(const transform_args &args) {
    const u32 points = args.words / 2, j = blockIdx.x * TRANSFORM_THREADS + threadIdx.x;
    const u32 mirror = SIGN > 0 ? points - 1 - j : j > 0 ? points - j : 0;
    if (j > points / 2 || j > mirror)
        return;
    const u64 first = (u64)blockIdx.y * points;
    point *data = args.data + first;
    const point z = data[j], w = conjugate(data[mirror]),
                y = args.block_roots[blockIdx.x] * args.offset_roots[threadIdx.x];
    const point other_z = SQUARE ? z : args.factor[first + j],
                other_w = SQUARE ? w : conjugate(args.factor[first + mirror]);
    const point correction = (z - w) * (other_z - other_w) * point{0.25 + 0.25 * y.re, 0.25 * y.im};
    data[j] = z * other_z - correction;
    data[mirror] = conjugate(w * other_w - correction);
}

KERNEL(square_points, transform_args, TRANSFORM_THREADS, 1) {
    multiply_pairs<true>(args);
}

KERNEL(multiply_points, transform_args, TRANSFORM_THREADS, 1) {
    multiply_pairs<false>(args);
}

// An addend that is not rotated goes in at the top, in wrap_around.
DEVICE void add_rotated(group &g, const transform_args &args, const transform_member &member,
                        u32 first_word) {
    if (SIGN > 0 || !member.shift || member.addend_word - first_word >= GROUP)
        return;
    UNROLLED_FOR(i, GROUP)
        g.word[i] +=
            first_word + i == member.addend_word ? args.addend * scaled(1, (int)member.addend_bit) : 0;
}

// Rounds the words and returns their largest distance from an integer, as the upper half of a double.
// Compared as integers these order as the doubles do, with NaN above all.
DEVICE u32 round_words(group &g) {
    u32 roundoff = 0;
    UNROLLED_FOR(i, GROUP) {
        double word = rounded_product(g.word[i], g.weights[i].down);
        roundoff = max(roundoff, (u32)__double2hiint(fma(g.word[i], g.weights[i].down, -word)) & 0x7fffffff);
        g.word[i] = word;
    }
    return roundoff;
}

// Each group is carried as if nothing came into it, and then absorbs what came out of the group before.
// So no carry runs further than one group. The carry out of a block is left to join_blocks.
KERNEL(carry_blocks, transform_args, TRANSFORM_THREADS, 1) {
    __shared__ double carries[TRANSFORM_THREADS];
    const u32 member = blockIdx.y, block = blockIdx.x, thread = threadIdx.x;
    const bool active = has_group(args, block, thread);
    group g;
    if (active) {
        locate(g, args, member, block, thread);
        read_weighted(g);
        u32 roundoff = round_words(g);
        if (roundoff > args.members[member].roundoff)
            atomicMax(&args.members[member].roundoff, roundoff);
        add_rotated(g, args, args.members[member], (block * TRANSFORM_THREADS + thread) * GROUP);
        double carry = 0;
        UNROLLED_FOR(i, GROUP)
            carry = carry_into(g, i, carry);
        carries[thread] = carry;
        if (thread == TRANSFORM_THREADS - 1 || !has_group(args, block, thread + 1))
            args.carries[member * args.blocks + block] = carry;
    }
    __syncthreads();
    if (active) {
        absorb(g, thread > 0 ? carries[thread - 1] : 0);
        write_words(g);
    }
}

// Takes a multiple q of k*2^n out of the top words and their carry, and returns -c q, which belongs at word
// 0. The top can be longer than 64 bits; but any q near the quotient will do, so q is found in floating
// point, and the remainder is short, so it is found modulo 2^64.
DEVICE double wrap_around(group &g, const transform_member &member, double carry, int addend) {
    // The words hold x / k, and 1 / k = -c 2^n.
    u64 top = (u64)(long long)(-SIGN * addend) << member.top_shift;
    double estimate = (double)(long long)top;
    int shift = 0;
    UNROLLED_FOR(i, GROUP + 1) {
        if (i >= member.top_word) {
            double word = i < GROUP ? g.word[i] : carry;
            top += (u64)(long long)word << shift;
            estimate += word * scaled(1, shift);
            shift += i < GROUP ? g.bits[i] : 0;
        }
    }
    u64 divisor = member.k << member.top_shift;
    double quotient = rint(estimate / (double)divisor);
    double remainder = (double)(long long)(top - (u64)(long long)quotient * divisor);
    UNROLLED_FOR(i, GROUP)
        g.word[i] = i < member.top_word ? g.word[i] : i == member.top_word ? remainder : 0;
    absorb(g, 0);
    return -SIGN * quotient;
}

// A thread brings one block its carry; that of block 0 comes around from the top. The last group is never
// the first of a block, because the number of groups is even.
KERNEL(join_blocks, transform_args, TRANSFORM_THREADS, 1) {
    const u32 member = blockIdx.y, block = blockIdx.x * blockDim.x + threadIdx.x;
    if (block >= args.blocks)
        return;
    double carry = args.carries[member * args.blocks + (block > 0 ? block : args.blocks) - 1];
    group g;
    locate(g, args, member, block, 0);
    read_words(g);
    if (block == 0) {
        group last;
        locate(last, args, member, args.blocks - 1, (args.words / GROUP - 1) % TRANSFORM_THREADS);
        read_words(last);
        transform_member &own = args.members[member];
        carry = wrap_around(last, own, carry, own.shift ? 0 : args.addend);
        if (own.shift && args.squaring)
            double_shift(&own, args.words);
        write_words(last);
    }
    absorb(g, carry);
    write_words(g);
}
