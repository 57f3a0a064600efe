// Everything the kernels take from the hardware. The tests compile the kernels for the host by putting
// tests/twin/device.cuh in this header's place.
#pragma once

typedef unsigned u32;
typedef unsigned long long u64;

#define DEVICE __device__ __forceinline__
#define UNROLLED_FOR(i, n) _Pragma("unroll") for (int i = 0; i < (n); i++)

// A kernel takes one structure, `args`, which stays in constant memory. It may be launched with up to
// `threads` threads a block, and keeps to few enough registers that `blocks` such blocks can be resident.
#define KERNEL(name, type, threads, blocks)                                                                  \
    extern "C" __global__ void __launch_bounds__(threads, blocks) name(const __grid_constant__ type args)

// The shared memory whose size the launch gives.
DEVICE void *launch_shared_memory() {
    extern __shared__ uint2 launch_memory[];
    return launch_memory;
}

DEVICE void prefetch(const void *address) {
    asm volatile("prefetch.global.L1 [%0];" ::"l"(address));
}

// A team is SIZE neighbouring threads of a warp, its lanes. All of a warp's threads that have not returned
// must make these calls together.

template <int SIZE> DEVICE u32 from_lane(u32 value, u32 lane) { // which counts modulo SIZE
    return SIZE == 1 ? value : __shfl_sync(~0U, value, lane, SIZE);
}

// True if it holds in any lane of the team, and perhaps if it holds in another team.
template <int SIZE> DEVICE bool in_any_lane(bool condition) {
    return __any_sync(~0U, condition);
}

// The high limb of (high, low) << bits.
DEVICE u32 shift_left(u32 low, u32 high, u32 bits) {
    u32 r;
    asm volatile("shf.l.wrap.b32 %0,%1,%2,%3;" : "=r"(r) : "r"(low), "r"(high), "r"(bits));
    return r;
}

// Carry chains: a `first` sets the carry flag, a `next` uses and sets it, a `last` only uses it.

DEVICE void add_first(u32 &r, u32 a, u32 b) {
    asm volatile("add.cc.u32 %0,%1,%2;" : "=r"(r) : "r"(a), "r"(b));
}

DEVICE void add_next(u32 &r, u32 a, u32 b) {
    asm volatile("addc.cc.u32 %0,%1,%2;" : "=r"(r) : "r"(a), "r"(b));
}

DEVICE void add_last(u32 &r) {
    asm volatile("addc.u32 %0,%0,0;" : "+r"(r));
}

DEVICE void subtract_first(u32 &r, u32 a, u32 b) {
    asm volatile("sub.cc.u32 %0,%1,%2;" : "=r"(r) : "r"(a), "r"(b));
}

DEVICE void subtract_next(u32 &r, u32 a, u32 b) {
    asm volatile("subc.cc.u32 %0,%1,%2;" : "=r"(r) : "r"(a), "r"(b));
}

DEVICE void subtract_last(u32 &r) {
    asm volatile("subc.u32 %0,%0,0;" : "+r"(r));
}

// (high, low) += a * b. The assembler fuses each pair into one wide multiply-add.
DEVICE void multiply_add_first(u32 &low, u32 &high, u32 a, u32 b) {
    asm volatile("mad.lo.cc.u32 %0,%2,%3,%0; madc.hi.cc.u32 %1,%2,%3,%1;"
                 : "+r"(low), "+r"(high)
                 : "r"(a), "r"(b));
}

DEVICE void multiply_add_next(u32 &low, u32 &high, u32 a, u32 b) {
    asm volatile("madc.lo.cc.u32 %0,%2,%3,%0; madc.hi.cc.u32 %1,%2,%3,%1;"
                 : "+r"(low), "+r"(high)
                 : "r"(a), "r"(b));
}
