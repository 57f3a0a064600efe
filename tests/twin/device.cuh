// The host twin of kernels/device.cuh, and of the parts of CUDA C that the kernels use. With it the kernels'
// own source compiles as C++, and a block's threads run as fibres that take turns at each barrier.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <vector>

#include <ucontext.h>

#include "launch.h"

// The names are CUDA's, and macros declare their arguments.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses)
typedef unsigned u32;
typedef unsigned long long u64;

using std::max;

#define DEVICE static inline
#define UNROLLED_FOR(i, n) for (int i = 0; i < (n); i++)
#define __shared__ static

struct uint2 {
    u32 x, y;
};

static uint2 threadIdx, blockIdx, blockDim;

namespace twin {

struct fibre {
    ucontext_t context;
    bool ended;
    char stack[1 << 16];
};

static std::vector<fibre> fibres;
static std::vector<uint2> shared_memory;
static ucontext_t scheduler;
static void (*thread_body)(const void *args);
static const void *thread_args;
static bool carry;

static void run_thread() {
    thread_body(thread_args);
    fibres[threadIdx.x].ended = true;
}

// Returns whether the thread has ended.
static bool resume(u32 thread, bool fresh) {
    fibre &own = fibres[thread];
    if (fresh) {
        getcontext(&own.context);
        own.context.uc_stack = {own.stack, 0, sizeof own.stack};
        own.context.uc_link = &scheduler;
        own.ended = false;
        makecontext(&own.context, run_thread, 0);
    }
    threadIdx.x = thread;
    swapcontext(&scheduler, &own.context);
    return own.ended;
}

// Threads and blocks run from the last to the first, which a kernel that counts on the usual order fails.
static void run_block() {
    u32 thread = blockDim.x - 1;
    if (resume(thread, true)) { // it met no barrier, so no thread may, and the rest need no fibres
        for (threadIdx.x = thread; threadIdx.x--;)
            thread_body(thread_args);
        return;
    }
    for (bool fresh = true, ended = false; !ended; fresh = false, thread = blockDim.x) {
        u32 ends = 0;
        while (thread--)
            ends += resume(thread, fresh);
        ended = ends > 0;
        if (ended && ends < blockDim.x) // only some threads reached a barrier
            abort();
    }
}

static bool run_grid(void (*body)(const void *), const void *args, const twin_grid *grid, u32 most_threads) {
    if (grid->threads > most_threads)
        return false;
    thread_body = body;
    thread_args = args;
    fibres.resize(max<size_t>(fibres.size(), grid->threads));
    blockDim.x = grid->threads;
    for (blockIdx.y = grid->rows; blockIdx.y--;) {
        for (blockIdx.x = grid->blocks; blockIdx.x--;) {
            shared_memory = std::vector<uint2>(grid->shared_bytes / sizeof(uint2), {0xdeadbeef, 0xdeadbeef});
            run_block();
        }
    }
    return true;
}

} // namespace twin

#define KERNEL(name, type, threads, blocks)                                                                  \
    static void name##_thread(const type &args);                                                             \
    extern "C" bool name(const void *args, const twin_grid *grid) {                                          \
        return twin::run_grid([](const void *own) { name##_thread(*(const type *)own); }, args, grid,        \
                              threads);                                                                      \
    }                                                                                                        \
    static void name##_thread(const type &args)

DEVICE void __syncthreads() {
    swapcontext(&twin::fibres[threadIdx.x].context, &twin::scheduler);
}

DEVICE void *launch_shared_memory() {
    return twin::shared_memory.data();
}

DEVICE void atomicMax(u32 *address, u32 value) {
    *address = max(*address, value);
}

DEVICE u64 bits_of(double x) {
    u64 bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

DEVICE int __double2hiint(double x) {
    return (int)(bits_of(x) >> 32);
}

DEVICE int __double2loint(double x) {
    return (int)bits_of(x);
}

DEVICE double __hiloint2double(int high, int low) {
    u64 bits = (u64)(u32)high << 32 | (u32)low;
    double x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses)

DEVICE void add_next(u32 &r, u32 a, u32 b) {
    u64 sum = (u64)a + b + twin::carry;
    r = (u32)sum;
    twin::carry = sum >> 32;
}

DEVICE void add_first(u32 &r, u32 a, u32 b) {
    twin::carry = false;
    add_next(r, a, b);
}

DEVICE void add_last(u32 &r) {
    r += twin::carry;
}

DEVICE void subtract_next(u32 &r, u32 a, u32 b) {
    u64 difference = (u64)a - b - twin::carry;
    r = (u32)difference;
    twin::carry = difference >> 32;
}

DEVICE void subtract_first(u32 &r, u32 a, u32 b) {
    twin::carry = false;
    subtract_next(r, a, b);
}

DEVICE void multiply_add_next(u32 &low, u32 &high, u32 a, u32 b) {
    u64 product = (u64)a * b;
    add_next(low, low, (u32)product);
    add_next(high, high, (u32)(product >> 32));
}

DEVICE void multiply_add_first(u32 &low, u32 &high, u32 a, u32 b) {
    twin::carry = false;
    multiply_add_next(low, high, a, b);
}
