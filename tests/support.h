// What the unit tests share.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#undef fail // base/error.h has its own

#include "engines/device.h"

// For the calls that take one.
extern struct error test_error;

#define assert_ok(call) ((call) ? (void)0 : fail_test(#call, __FILE__, __LINE__))
#define assert_fails(call, words) check_fails(!!(call), words, #call, __FILE__, __LINE__)
#define assert_integer_equal(a, b) check_integers(a, b, __FILE__, __LINE__)
_Noreturn void fail_test(const char *call, const char *file, int line);
void check_fails(bool ok, const char *words, const char *call, const char *file, int line);
void check_integers(const mpz_t a, const mpz_t b, const char *file, int line);

#define TEST(name) static void name(__attribute__((unused)) void **state)
#define RUN_TESTS(...)                                                                                       \
    int main(void) {                                                                                         \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                                     \
        return cmocka_run_group_tests_name(__FILE__, tests, NULL, NULL);                                     \
    }
#define CASE cmocka_unit_test

// Seeded by $TEST_SEED, or else 1; the seed is printed.
__gmp_randstate_struct *test_random(void);
uint64_t random_below(uint64_t bound);

// A number from its expression; to be cleared.
struct number number_of(const char *text);

// The first GPU: the twin, or under `make test-gpu` a real one. It stays open.
struct device *test_gpu(void);
bool test_gpu_is_real(void);

// Whether this is `make test-long`.
bool test_is_long(void);

// A new empty directory; to be given to remove_directory.
char *make_directory(void);
void remove_directory(char *path);
