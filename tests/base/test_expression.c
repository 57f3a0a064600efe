#include "support.h"

#include <string.h>

#include "base/expression.h"

static void assert_value(const char *text, const char *decimal) {
    struct number number = number_of(text);
    mpz_t got;
    mpz_init(got);
    number_value(got, &number);
    char *digits = mpz_get_str(NULL, 10, got);
    assert_string_equal(digits, decimal);
    free(digits);
    mpz_clear(got);
    number_clear(&number);
}

static void assert_refused(const char *text, uint64_t most_bits, const char *words) {
    struct number number;
    number_init(&number);
    assert_fails(expression_parse(&number, text, most_bits, &test_error), words);
    number_clear(&number);
}

TEST(values_are_those_of_gmp_ecm) {
    static const char *const cases[][2] = {
        {"(3^2)^3", "729"},
        {"-3^2", "9"},
        {"20-3^2", "11"},
        {"3.2^5+1", "97"},
        {"3*5%4", "3"},
        {"14!3+1", "12321"},
        {"12#+1", "2311"},
        {"17#5", "85085"},
        {"3!^2+1", "37"},
        {"Phi(15,2)", "151"},
        {"PhiL(20,2)", "5"},
        {"phim(20,2)", "41"},
        {"PhiL(28,2)", "113"},
        {"U(1,-1,25)", "75025"},
        {"primU(1,-1,25)", "15005"},
        {"GCD(45,75)", "15"},
        {"0x1F", "31"},
        {"010", "10"},
        {"[2+{3*4}]/7", "2"},
        {" 5 * 2^3 + 1 ", "41"},
        {"\"101\"", "101"},
        {"M7", "127"},
        {"f3", "257"},
        {"M11/23", "89"},
        {"5--3", "8"},
        {"1+2^70", "1180591620717411303425"},
        {"2^70-2^69-2^68+3", "295147905179352825859"},
        {"(2^64+1)*2-3", "36893488147419103231"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_value(cases[i][0], cases[i][1]);
}

TEST(a_number_has_one_key_however_it_is_spelled) {
    static const char *const pairs[][2] = {{"M127", "170141183460469231731687303715884105727"},
                                           {"6*2^3275-1", "3*2^3276-1"},
                                           {"27*1024^10007+1", "1+2^100070*27"},
                                           {"F14", "(2^8192)^2+1"},
                                           {"2^1+1", "M2"},
                                           {"5*2^100+2-1", "10*2^99+1"}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        struct number a = number_of(pairs[i][0]), b = number_of(pairs[i][1]);
        assert_true(key_equal(number_key(&a), number_key(&b)));
        number_clear(&a);
        number_clear(&b);
    }
}

TEST(what_could_mean_another_number_is_refused_with_a_hint) {
    static const char *const cases[][2] = {
        {"3^2^3", "a^(b^c)"},
        {"1 0 1", "blank between digits"},
        {"2^3!", "ambiguous"},
        {"3!!", "n!2"},
        {"1e3", "--b1"},
        {"1,234", "comma"},
        {"101 # text", "//"},
        {"101 # 7", "//"},
        {"101# 7", "//"},
        {"1009 #1", "//"},
        {"2.147.483.647", "* for a product"},
        {"\"3.5\"", "* for a product"},
        {"2^-1", "negative"},
        {"7/2", "not exact"},
        {"7/0", "zero"},
        {"7%0", "zero"},
        {"+15", "expected a number"},
        {"3(5)", "expected an operator"},
        {"(3", "')'"},
        {"(3]", "')'"},
        {"3)", "expected an operator"},
        {"3-5", "less than 2"},
        {"1", "less than 2"},
        {"0", "less than 2"},
        {"", "should follow"},
        {"Number", "not a number"},
        {"sin(3)", "the functions are"},
        {"Phi(3)", "the functions are"},
        {"PhiL(8,2)", "odd multiple"},
        {"5!0", "at least 1"},
        {"2\xE2\x88\x92"
         "1",
         "0xE2"},
        {"primU(0,1,4)", "zero term"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(cases[i][0], NUMBER_MOST_BITS, cases[i][1]);
}

TEST(the_dialect_of_gmp_ecm_reads_what_is_ambiguous) {
    static const char *const same[][2] = {{"1 0'1", "101"}, {"3^2^3", "729"},    {"3.5", "15"},
                                          {"2^3!2", "384"}, {"17 # 5", "85085"}, {"P hi(1 5,2)", "151"}};
    static const char *const refused[] = {"1e3", "+15",  "3(5)", "7/2", "101 # text", "3-5",
                                          "(3]", "2^-1", "1",    "M7",  " "};
    struct number got;
    number_init(&got);
    for (size_t i = 0; i < COUNT_OF(same); i++) {
        struct number expected = number_of(same[i][1]);
        assert_ok(expression_parse_as_gmp_ecm(&got, same[i][0], 64, &test_error));
        assert_true(number_equal(&got, &expected));
        number_clear(&expected);
    }
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(expression_parse_as_gmp_ecm(&got, refused[i], 4096, &test_error));
    number_clear(&got);
}

// Computing any of these would take minutes or all memory.
TEST(giants_are_refused_without_being_computed) {
    static const char *const giants[] = {"9^(9^(9^9))",
                                         "99999999999!",
                                         "99999999999#",
                                         "F32",
                                         "F99",
                                         "M4294967297",
                                         "3^2000000000*3^2000000000",
                                         "Phi(99999999977,10)",
                                         "U(1,-1,99999999999)",
                                         "(3^2000000000)^2",
                                         "2^(3^2000000000)"};
    for (size_t i = 0; i < COUNT_OF(giants); i++)
        assert_refused(giants[i], NUMBER_MOST_BITS, "limit of 4294967296 bits");
    assert_refused("3^2000000000", 32768, "limit of 32768 bits");
}

TEST(limits_are_exact) {
    struct number number = number_of("M4294967296");
    assert_int_equal(number_bits(&number), NUMBER_MOST_BITS);
    assert_ok(expression_parse(&number, "2^32768-3", 32768, &test_error));
    assert_refused("2^32768+1", 32768, "limit");
    assert_ok(expression_parse(&number, "3^3000000/3^2999999", 32768, &test_error)); // takes the second pass
    assert_int_equal(number_mod(&number, 1000), 3);
    number_clear(&number);

    char nested[204] = {0};
    memset(nested, '(', 101);
    nested[101] = '7';
    memset(nested + 102, ')', 101);
    assert_refused(nested, 64, "nested");
    nested[202] = '\0';
    assert_value(nested + 1, "7");
}

TEST(random_text_is_parsed_or_refused_with_a_message) {
    static const char *const tokens[] = {"0",    "1",     "2",  "7",      "64",   "+", "-", "*", "/",
                                         "%",    "^",     "!",  "#",      "(",    ")", ",", "M", "F",
                                         "Phi(", "PhiL(", "U(", "primU(", "gcd(", " ", "0x"};
    struct number number;
    number_init(&number);
    int parsed = 0;
    for (int i = 0; i < 200000; i++) {
        struct text text = {0};
        for (uint64_t count = 1 + random_below(8); count--;)
            text_printf(&text, "%s", tokens[random_below(COUNT_OF(tokens))]);
        test_error.text[0] = '\0';
        bool ok = expression_parse(&number, text.chars, 4096, &test_error);
        assert_true(ok ? number_bits(&number) >= 2 && number_bits(&number) <= 4096 && mpz_odd_p(number.k)
                       : *test_error.text);
        parsed += ok;
        text_clear(&text);
    }
    assert_true(parsed > 1000);
    number_clear(&number);
}

RUN_TESTS(CASE(values_are_those_of_gmp_ecm), CASE(a_number_has_one_key_however_it_is_spelled),
          CASE(what_could_mean_another_number_is_refused_with_a_hint),
          CASE(the_dialect_of_gmp_ecm_reads_what_is_ambiguous),
          CASE(giants_are_refused_without_being_computed), CASE(limits_are_exact),
          CASE(random_text_is_parsed_or_refused_with_a_message))
