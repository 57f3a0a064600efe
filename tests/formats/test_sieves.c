// What each layout of sieve file expands to.
#include "support.h"

#include <inttypes.h>
#include <string.h>

#include "formats/number_list.h"

struct reading {
    struct text seen, flaws;
};

// A bad line stands as its number in brackets, and a candidate that is to stop its k ends in '!'.
static bool visit(void *context, const struct listing *listing, struct error *error) {
    (void)error;
    struct reading *reading = context;
    text_printf(&reading->seen, "%s", reading->seen.length ? " " : "");
    if (listing->flaw) {
        text_printf(&reading->seen, "[%" PRIu64 "]", listing->line);
        text_printf(&reading->flaws, "%s\n", listing->flaw->text);
    } else {
        text_printf(&reading->seen, "%s%s", listing->text, listing->stop_on_prime ? "!" : "");
    }
    return true;
}

static void assert_flawed(const char *file, const char *expected, const char *words) {
    struct reading reading = {0};
    FILE *stream = fmemopen((void *)file, strlen(file), "r");
    assert_ok(number_list_read(stream, "file", visit, &reading, &test_error));
    fclose(stream);
    assert_string_equal(text_string(&reading.seen), expected);
    if (!strstr(text_string(&reading.flaws), words))
        assert_string_equal(text_string(&reading.flaws), words);
    text_clear(&reading.seen);
    text_clear(&reading.flaws);
}

static void assert_reads(const char *file, const char *expected) {
    assert_flawed(file, expected, "");
}

TEST(newpgen_follows_its_mask_or_else_its_letter) {
    assert_reads("18446744073709551615:P:1:2:257\n3 20", "3*2^20+1");
    assert_reads("9:P:1:2:258\n3 20", "3*2^20-1");
    assert_reads("9:M:1:2\n3 20\n9:t:0:2:0\n5 30", "3*2^20-1 5*2^30+1 5*2^30-1");
    assert_reads("9:S:0:2:0\n3 20\n9:C:0:2:0\n5 30", "3*2^20-1 3*2^21-1 5*2^30+1 5*2^31+1");
    assert_reads("9:1:3:2:1066\n3 99", "3*2^99-1 3*2^100-1 3*2^101-1");
    assert_reads("9:P:1:1024:1\n36893488147419103233 020", "36893488147419103233*1024^20+1");
}

TEST(abc_takes_values_as_text) {
    assert_reads("ABC $a*$b^$c$d\n3 2 20 -1\n5 4 30 +1", "3*2^20-1 5*4^30+1");
    assert_reads("ABC $a*2^$b+$c\n3 20 -1\n3 20 +1\n3 21 1", "3*2^20-1 3*2^20+1 3*2^21+1");
    assert_reads("ABC $a*2^20+1 & $a*2^20-1\n3", "3*2^20+1 3*2^20-1");
    assert_reads("ABC 3*2^($a-1)+1\n21", "3*2^20+1");
    assert_reads("ABC2^$a-1\n7\nABC27*2^$a+1\n9\nABC2 * 2^$a+1\n9", "2^7-1 27*2^9+1 2*2^9+1");
}

TEST(abcd_starts_at_its_header) {
    assert_reads("ABCD 3*2^$a-1 [20]\n6\n5\nABCD 5*2^$a-1 [7]", "3*2^20-1 3*2^26-1 3*2^31-1 5*2^7-1");
    assert_reads("ABCD $a*2^$b$c [5 100 +1]\n2 -1 -2\n0 +1 2", "5*2^100+1 7*2^99-1 7*2^100+1");
    assert_reads("ABCD $a*2^99+1 [18446744073709551615]\n2",
                 "18446744073709551615*2^99+1 18446744073709551617*2^99+1");
}

TEST(abc2_gives_all_combinations) {
    assert_reads("ABC2 $a*2^$b+1\nb: primes from 11 to 13\na: from 5 to 8 step 2",
                 "5*2^11+1 7*2^11+1 5*2^13+1 7*2^13+1");
    assert_reads("abc2 3*2^$a$b\nA : From 9 downto 8\nb: in {+1 -1}", "3*2^9+1 3*2^8+1 3*2^9-1 3*2^8-1");
}

TEST(srsieve_has_a_header_for_each_sequence) {
    assert_reads("pmin=1000\n3*2^n+1\n20\n21\n5 * 2^N - 1\n30", "3*2^20+1 3*2^21+1 5*2^30-1");
}

TEST(a_file_gives_the_same_however_it_was_saved) {
    assert_reads("\xEF\xBB\xBF"
                 "ABC $a*2^$b+1\r\n3 20\r\n\r\n5 30",
                 "3*2^20+1 5*2^30+1");
    assert_reads("# title\n  abc\t$A * 2 ^ $B + 1 // note\n\t3\t 20 // note\n# 4 4\n", "3*2^20+1");
    assert_reads("M7\n\" 9 : p : 1 : 2 : 1\"\n\"3 20\"\n", "M7 3*2^20+1");
}

TEST(only_one_prime_of_each_k_is_obeyed) {
    assert_reads("ABC $a*2^$b+1 // {number_primes,$a,1} Sieved\n3 20\nABC 5*2^$a+1\n9", "3*2^20+1! 5*2^9+1");
    assert_reads("ABCD $b*2^$a+1 [20 3] // { Number_Primes, $b, 1 }\n1 0", "3*2^20+1! 3*2^21+1!");
    assert_reads("ABC2 $a*2^9+1 // {number_primes,$a,1}\na: in { 3 }", "3*2^9+1!");
    assert_reads("ABC $a*2^$b+1 // {number_primes,$a,10}\n3 20", "3*2^20+1");
    assert_reads("ABC 3*2^$a+1 // {number_primes,$a,1}\n20", "3*2^20+1");
    assert_reads("ABC $a^20+1 // {number_primes,$a,1}\n2", "2^20+1");
    assert_reads("ABC $a*2^9+1 & $a*2^9-1 // {number_primes,$a,1}\n3", "3*2^9+1 3*2^9-1");
}

TEST(a_bad_header_takes_its_lines_with_it) {
    assert_flawed("9:P:1:3:1\n4 20\n9:P:1:2:1\n3 20", "[1] 3*2^20+1", "the base is 3");
    assert_flawed("pmin=9\n4*10^n+1\n20", "[2]", "the base is 10");
    assert_flawed("pmin=9\n20\n21", "[2]", "expected a sequence");
    assert_flawed("9:P:1:2:65\n3 20\n9:J:1:2:0\n9:1:4:2:42\n9:S:0:4:1034", "[1] [3] [4] [5]",
                  "not supported");
    assert_flawed("9:P:1:two:1\n3 20", "[1]", "depth:letter");
    assert_flawed("ABC $a#+1\n7\nABC $a*2^9+11\nABC 3 5*2^$a+1\nABC $a*2^9+1 &", "[1] [3] [4] [5]",
                  "only k*2^n+1");
    assert_flawed("ABC 3*2^9+1\n7", "[1]", "no $a");
    assert_flawed("ABCD 3*2^$a+1\n7", "[1]", "start values");
    assert_flawed("ABCD $a*2^$b+1 [5]\n7", "[1]", "2 values, not 1");
}

TEST(a_bad_line_is_never_guessed_at) {
    assert_flawed("ABC $a*2^$b+1\n3\u00A0 20", "[2]", "byte 0xC2");
    assert_flawed("ABC $a*$b^$c$d\n3 3 20 +1\n3 2 20 +1", "[2] 3*2^20+1", "the base is 3");
    assert_flawed("ABC $a*2^$b$c\n3 20 1\n-3 20 +1\n3 20 +3", "[2] [3] [4]", "only k*2^n+1");
    assert_flawed("ABC 3*2^$a+1\n1,000\n1 000\n1e3\n9", "[2] [3] [4] 3*2^9+1", "plain digits");
    assert_flawed("ABCD 3*2^$a+1 [20]\nx\n1\nABCD 5*2^$a+1 [9]", "3*2^20+1 [2] 5*2^9+1", "next header");
    assert_flawed("ABC2 $a*2^$b+1\na: in { 3 }", "[1]", "range of $b");
    assert_flawed("ABC2 3*2^$a+1\na: from 9 to 5\na: from 1 to 5 step 0\na: from 1 to 1e3\nb: in { 1 }\na: "
                  "in { 9 }\na: in { 8 }",
                  "[2] [3] [4] [5] [7] 3*2^9+1", "empty");
}

RUN_TESTS(CASE(newpgen_follows_its_mask_or_else_its_letter), CASE(abc_takes_values_as_text),
          CASE(abcd_starts_at_its_header), CASE(abc2_gives_all_combinations),
          CASE(srsieve_has_a_header_for_each_sequence), CASE(a_file_gives_the_same_however_it_was_saved),
          CASE(only_one_prime_of_each_k_is_obeyed), CASE(a_bad_header_takes_its_lines_with_it),
          CASE(a_bad_line_is_never_guessed_at))
