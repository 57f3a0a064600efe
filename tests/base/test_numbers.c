// Number forms, products of primes and the splitting of factors.
#include "support.h"

#include "base/factors.h"
#include "base/modular.h"
#include "base/primes.h"
#include "base/row.h"

TEST(the_form_keeps_the_value_and_reduces_as_division_does) {
    struct number number;
    number_init(&number);
    mpz_t n, x, got, expected;
    mpz_inits(n, x, got, expected, NULL);
    for (int i = 0; i < 20000; i++) {
        mpz_rrandomb(n, test_random(), 2 + random_below(200));
        number_set(&number, n);
        number_value(got, &number);
        assert_integer_equal(got, n);
        assert_int_equal(number_bits(&number), mpz_sizeinbase(n, 2));
        assert_int_equal(number_mod(&number, 1000003), mpz_fdiv_ui(n, 1000003));

        mpz_rrandomb(x, test_random(), random_below(300));
        if (i % 2) { // just beside a multiple
            mpz_mul_ui(x, n, random_below(3));
            mpz_add_ui(x, x, random_below(5));
            mpz_sub_ui(x, x, 2);
        }
        if (random_below(2))
            mpz_neg(x, x);
        mpz_mod(expected, x, n);
        number_reduce(x, &number);
        assert_integer_equal(x, expected);
    }
    mpz_clears(n, x, got, expected, NULL);
    number_clear(&number);
}

TEST(the_multiplier_is_the_least_common_multiple) {
    mpz_t got, rest, expected;
    mpz_inits(got, rest, NULL);
    mpz_init_set_ui(expected, 1);
    for (uint64_t bound = 2; bound <= 4200; bound++) {
        mpz_lcm_ui(expected, expected, bound);
        uint64_t middle = random_below(bound + 1);
        primes_lcm_quotient(got, 0, middle);
        primes_lcm_quotient(rest, middle, bound);
        mpz_mul(got, got, rest);
        assert_integer_equal(got, expected);
        primes_lcm_quotient(got, 0, bound);
        assert_integer_equal(got, expected);
    }
    primes_lcm_quotient(got, 0, 1000000);
    assert_int_equal(mpz_sizeinbase(got, 2), 1442099);
    primes_product(got, 2, 100000);
    mpz_primorial_ui(expected, 100000);
    assert_integer_equal(got, expected);
    mpz_clears(got, rest, expected, NULL);
}

TEST(inverses_are_right_modulo_every_prime_that_allows_one) {
    enum { COUNT = 40 };
    static const uint64_t powers[] = {9, 5, 343, 101, 1000003}, primes[] = {3, 5, 7, 101, 1000003};
    mpz_t n;
    mpz_init_set_ui(n, UINT64_C(9) * 5 * 343 * 101 * 1000003);
    for (int trial = 0; trial < 200; trial++) {
        uint64_t values[COUNT], inverses[COUNT], count = 1 + random_below(COUNT);
        for (size_t i = 0; i < count; i++)
            inverses[i] = values[i] = random_below(50) ? random_below(4 * mpz_get_ui(n)) : 0;
        invert_all(inverses, sizeof *inverses, count, n);
        for (size_t i = 0; i < count; i++)
            for (size_t j = 0; j < COUNT_OF(primes); j++)
                assert_true(values[i] % primes[j] == 0 ||
                            values[i] % powers[j] * (inverses[i] % powers[j]) % powers[j] == 1);
    }
    mpz_clear(n);
}

// A hint of 0 stands for the splitting of powers.
static void assert_split(unsigned long n, const unsigned long *hints, size_t count, const char *expected,
                         unsigned long cofactor) {
    mpz_t value;
    mpz_init_set_ui(value, n);
    struct factors factors;
    factors_init(&factors, value);
    for (size_t i = 0; i < count; i++) {
        mpz_set_ui(value, hints[i]);
        hints[i] ? (void)factors_split(&factors, value) : factors_split_powers(&factors);
    }
    struct text row = {0};
    factors_put(&row, &factors, NULL);
    assert_string_equal(row_label(text_string(&row), "factors").chars, expected);
    assert_int_equal(mpz_get_ui(factors.cofactor), cofactor);
    text_clear(&row);
    factors_clear(&factors);
    mpz_clear(value);
}

TEST(factors_are_split_as_far_as_the_hints_allow) {
    assert_split(3UL * 5 * 7, (unsigned long[]){105, 11}, 2, "", 105);
    assert_split(3UL * 3 * 3 * 7, (unsigned long[]){3}, 1, "3,3,3", 7);
    assert_split(3UL * 5 * 7 * 11, (unsigned long[]){15, 21}, 2, "3,5,7", 11);
    assert_split(3UL * 3 * 5 * 7, (unsigned long[]){15}, 1, "3,3,5", 7);
    assert_split(35UL * 35, (unsigned long[]){0, 5}, 2, "5,5,7", 7);
    assert_split(729, (unsigned long[]){0}, 1, "3,3,3,3,3", 3);
}

RUN_TESTS(CASE(the_form_keeps_the_value_and_reduces_as_division_does),
          CASE(the_multiplier_is_the_least_common_multiple),
          CASE(inverses_are_right_modulo_every_prime_that_allows_one),
          CASE(factors_are_split_as_far_as_the_hints_allow))
