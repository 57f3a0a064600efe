// The host twin of kernels/device.cuh, and of the parts of CUDA C that the kernels use. With it the kernels'
// own source compiles as C++, and a block's threads run as fibres that take turns at each barrier.
#pragma once

#undef _FORTIFY_SOURCE // which forbids jumps between stacks

#include <algorithm>
#include <cmath>
#include <csetjmp>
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

// The threads that wait for each other: a team where the kernel has teams, or else a block.
static u32 party_size() {
#ifdef TEAM
    return TEAM;
#else
    return blockDim.x;
#endif
}

struct fibre {
    jmp_buf place;
    bool ended;
    u32 exchanges, offers[2]; // to the other lanes; one may still be read while the next is made
    char stack[1 << 16];
};

static std::vector<fibre> fibres;
static std::vector<uint2> shared_memory;
static jmp_buf scheduler;
static void (*thread_body)(const void *args);
static const void *thread_args;
static bool carry;

static fibre &own_fibre() {
    return fibres[threadIdx.x % party_size()];
}

// A context only starts a fibre. Jumps switch between them, as they need no system call.
// NOLINTBEGIN(cert-err52-cpp)
static void __attribute__((noinline)) yield() {
    if (!_setjmp(own_fibre().place))
        _longjmp(scheduler, 1);
}

static void run_thread() {
    thread_body(thread_args);
    own_fibre().ended = true;
    yield();
}

// Returns whether the thread has ended.
static bool __attribute__((noinline)) resume(u32 thread, bool fresh) {
    threadIdx.x = thread;
    if (_setjmp(scheduler))
        return own_fibre().ended;
    fibre &own = own_fibre();
    if (!fresh)
        _longjmp(own.place, 1);
    ucontext_t context;
    getcontext(&context);
    context.uc_stack = {own.stack, 0, sizeof own.stack};
    own.ended = false;
    own.exchanges = 0;
    makecontext(&context, run_thread, 0);
    setcontext(&context);
    abort();
}
// NOLINTEND(cert-err52-cpp)

// Threads and blocks run from the last to the first, which a kernel that counts on the usual order fails.
static void run_party(u32 first, u32 end) {
    u32 thread = end - 1;
    if (resume(thread, true)) { // it met no barrier, so no thread may, and the rest need no fibres
        for (threadIdx.x = thread; threadIdx.x-- > first;)
            thread_body(thread_args);
        return;
    }
    for (bool fresh = true, ended = false; !ended; fresh = false, thread = end) {
        u32 ends = 0;
        while (thread-- > first)
            ends += resume(thread, fresh);
        ended = ends > 0;
        if (ended && ends < end - first) // only some threads reached a barrier
            abort();
    }
}

// Offers a value to the team, and returns where the offers are once all have been made.
static u32 exchange(u32 value) {
    u32 turn = own_fibre().exchanges++ % 2;
    own_fibre().offers[turn] = value;
    yield();
    return turn;
}

static bool run_grid(void (*body)(const void *), const void *args, const twin_grid *grid, u32 most_threads) {
    if (grid->threads > most_threads)
        return false;
    thread_body = body;
    thread_args = args;
    blockDim.x = grid->threads;
    fibres.resize(max<size_t>(fibres.size(), party_size()));
    for (blockIdx.y = grid->rows; blockIdx.y--;) {
        for (blockIdx.x = grid->blocks; blockIdx.x--;) {
            shared_memory = std::vector<uint2>(grid->shared_bytes / sizeof(uint2), {0xdeadbeef, 0xdeadbeef});
            for (u32 end = blockDim.x; end; end -= party_size())
                run_party(end - party_size(), end);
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
    twin::yield();
}

template <int SIZE> DEVICE u32 from_lane(u32 value, u32 lane) {
    return SIZE == 1 ? value : twin::fibres[lane % SIZE].offers[twin::exchange(value)];
}

template <int SIZE> DEVICE bool in_any_lane(bool condition) {
    u32 turn = twin::exchange(condition), any = 0;
    for (int lane = 0; lane < SIZE; lane++)
        any |= twin::fibres[lane].offers[turn];
    return any;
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

DEVICE void prefetch(const void *address) {
    (void)*(const volatile u32 *)address;
}

DEVICE u32 shift_left(u32 low, u32 high, u32 bits) {
    return high << bits | low >> (32 - bits);
}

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

DEVICE void subtract_last(u32 &r) {
    r -= twin::carry;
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
