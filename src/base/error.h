// Errors travel up as text and are printed in one place. A function that can fail returns false or NULL
// and fills the caller's `struct error`.
#pragma once

#include <stdbool.h>

#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))

// The checks that a computation can fail. Unlike other errors, these are cured by going back.
enum fault {
    FAULT_NONE,
    FAULT_ROUNDOFF,
    FAULT_DEGENERATE,
    FAULT_LADDER,
    FAULT_GERBICZ,
    FAULT_JACOBI,
    FAULT_KINDS
};

struct error {
    enum fault fault;
    char text[1024];
};

void error_set(struct error *error, enum fault fault, const char *format, ...) PRINTF_LIKE(3);

// Puts "<context>: " before the text.
void error_prefix(struct error *error, const char *format, ...) PRINTF_LIKE(2);

const char *fault_name(enum fault fault);

// These are false, so that `return fail(...)` ends a function.
#define fail(error, ...) (error_set(error, FAULT_NONE, __VA_ARGS__), false)
#define fail_check(error, fault, ...) (error_set(error, fault, __VA_ARGS__), false)
#define fail_within(error, ...) (error_prefix(error, __VA_ARGS__), false)
