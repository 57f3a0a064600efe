// CSV, LLR's lines and PrimeNet's, from records that are written out here with blanks for tabs.
#include "support.h"

#include <string.h>

#include "formats/csv_line.h"
#include "formats/llr_lines.h"
#include "formats/primenet_lines.h"

static struct book book;

static void begin_task(const char *text) {
    static struct sweep sweep;
    struct task *task = allocate(1, sizeof *task);
    *task = (struct task){
        .text = format_string("%s", text), .number = number_of(text), .sweep = &sweep, .parameters.param = 3};
    APPEND(book.tasks, task);
}

static void add_record(const char *fields) {
    struct record record = {book.tasks.items[book.tasks.count - 1],
                            format_string("%s seconds=1.5 version=1.0 time=2026-01-02T03:04:05Z", fields)};
    for (char *at = record.row; (at = strchr(at, ' '));)
        *at = '\t';
    APPEND(book.records, record);
}

static void add_task(const char *text, const char *fields) {
    begin_task(text);
    add_record(fields);
}

// Empties the book.
static void assert_lines(void (*append)(struct text *, const struct book *), const char *expected) {
    struct text lines = {0};
    append(&lines, &book);
    FOR_EACH(task, book.tasks)
        (*task)->sweep = NULL;
    book_clear(&book);
    assert_string_equal(text_string(&lines), expected);
    text_clear(&lines);
}

static void assert_csv_has(const char *record, const char *cells) {
    struct text line = {0};
    csv_line_append(&line, record);
    if (!strstr(line.chars, cells))
        assert_string_equal(line.chars, cells);
    text_clear(&line);
}

TEST(csv_quotes_its_cells_and_keeps_text_as_text) {
    assert_csv_has("number=3*2^5+1", ",,3*2^5+1,,");
    assert_csv_has("number=\"Phi(7,2)\"", ",\"\"\"Phi(7,2)\"\"\",");
    assert_csv_has("number=-3+2^7", ",'-3+2^7,");
    assert_csv_has("number=12-5", ",'12-5,");
    assert_csv_has("number=170141183460469231731687303715884105727", ",'1701");
    assert_csv_has("number='M7'", ",''M7',");
    assert_csv_has("factors=233,113", ",\"233;113\",");
    assert_csv_has("gerbicz=2\tdevice=CPU", ",0,0,0,2,0,CPU,");
}

TEST(llr_names_the_test_of_each_residue) {
    add_task("5 * 2^1015 + 1",
             "final=true method=proth status=composite res64=00000000000000AB base=3 seconds=0.144");
    add_task("3*2^1000+1", "final=true method=proth status=composite res64=00000000000000AB base=11");
    add_task("3*2^1000-1", "final=true method=prp status=composite res64=00000000000000AB base=3");
    add_task("5*2^1000-1", "final=true method=llr status=composite res64=00000000000000AB base=4");
    add_task("F10", "final=true method=pepin status=composite res64=00000000000000AF base=3");
    add_task("F11", "final=true method=lucas5 status=composite res64=00000000000000AB");
    add_task("M2699/5399", "final=true method=prp status=composite res64=52500F9A3DD786FC residue_type=5");
    add_task("10^50+7", "final=true method=bpsw status=composite");
    add_task("3*2^1003+1", "final=true method=trial status=factor factors=5,7");
    add_task("7*2^1000+1", "final=true method=proth status=skipped");
    add_task("M9697", "final=true method=ll status=interim res64=00000000000000AB");
    add_task("M67", "final=false method=trial status=factor factors=193707721");
    add_record("final=true method=ecm status=factor factors=193707721");
    assert_lines(llr_lines_append,
                 "5*2^1015+1 is not prime.  Proth RES64: 00000000000000AB.  Time : 144.000 ms.\n"
                 "3*2^1000+1 is not prime.  Base-11 Proth RES64: 00000000000000AB.  Time : 1.500 sec.\n"
                 "3*2^1000-1 is not prime.  RES64: 00000000000000AB.  Time : 1.500 sec.\n"
                 "5*2^1000-1 is not prime.  LLR Res64: 00000000000000AB  Time : 1.500 sec.\n"
                 "F10 is not prime.  Proth RES64: 00000000000000B0.  Time : 1.500 sec.\n"
                 "F11 is not prime.  Lucas5 Res64: 00000000000000AB  Time : 1.500 sec.\n"
                 "M2699/5399 is not prime.  Type-5 RES64: 52500F9A3DD786FC.  Time : 1.500 sec.\n"
                 "10^50+7 is not prime. (BPSW test)  Time : 1.500 sec.\n"
                 "3*2^1003+1 has a small factor : 5 !!\n");
}

TEST(llr_gives_a_number_one_verdict) {
    add_task("3*2^1274-1", "final=false method=prp status=probable-prime");
    add_record("final=false method=llr status=prime");
    add_record("final=true method=llr status=prime confirmed=true");
    add_task("6*2^1273-1", "final=true method=prp status=probable-prime");
    add_task("M127", "final=true method=prp status=probable-prime");
    add_task("997", "final=true method=trial status=prime");
    add_task("M521", "final=false method=prp status=probable-prime");
    add_record("final=false method=ll status=prime");
    assert_lines(llr_lines_append,
                 "3*2^1274-1 is a Fermat Probable prime! (384 decimal digits)  Time : 1.500 sec.\n"
                 "3*2^1274-1 is prime! (384 decimal digits)  Time : 1.500 sec.\n"
                 "M127 is base 3-Fermat PRP! (39 decimal digits)  Time : 1.500 sec.\n"
                 "997 is prime! (3 decimal digits)  Time : 1.500 sec.\n"
                 "M521 is a Fermat Probable prime! (157 decimal digits)  Time : 1.500 sec.\n");
}

TEST(llr_keeps_a_line_short_enough_for_prpnet) {
    char *digits = format_string("1%0300d", 7);
    add_task(digits, "final=true method=bpsw status=probable-prime");
    assert_lines(llr_lines_append, "100000000000000000...000000000000000007 is a probable prime! (301 "
                                   "decimal digits)  Time : 1.500 sec.\n");
    free(digits);
}

#define SIGNED                                                                                               \
    ",\"program\":{\"name\":\"primefleet\",\"version\":\"1.0\"},\"timestamp\":\"2026-01-02 03:04:05\"}\n"

TEST(primenet_has_each_whole_run_on_a_mersenne_number) {
    add_task("M127",
             "final=false method=prp status=probable-prime res64=0000000000000001 residue_type=1 gerbicz=20");
    add_record(
        "final=false method=ll status=prime res64=0000000000000000 shift=9 jacobi=2 roundoff=1 degenerate=3");
    add_task("M2699/(5399*307687)",
             "final=true method=prp status=composite res64=52500F9A3DD786FC residue_type=5 "
             "exponent=2699 known_factor=1661202113 res2048=ABC fft_length=256");
    add_task("M9697", "final=true method=ll status=interim res64=00000000000000AB");
    add_task("M11", "final=true method=ll status=factor factors=23");
    add_task("3*2^1000-1", "final=true method=prp status=composite res64=00000000000000AB residue_type=1");
    assert_lines(
        primenet_lines_append,
        "{\"status\":\"P\",\"exponent\":127,\"worktype\":\"PRP-3\",\"res64\":\"0000000000000001\",\"residue-"
        "type\":1,"
        "\"shift-count\":0,\"error-code\":\"00F00000\",\"errors\":{\"Roundoff\":0,\"gerbicz\":20}" SIGNED
        "{\"status\":\"P\",\"exponent\":127,\"worktype\":\"LL\",\"res64\":\"0000000000000000\","
        "\"shift-count\":9,\"error-code\":\"00004120\",\"errors\":{\"Roundoff\":1,\"Jacobi\":2}" SIGNED
        "{\"status\":\"C\",\"exponent\":2699,\"worktype\":\"PRP-3\",\"known-factors\":[\"5399\",\"307687\"],"
        "\"res64\":\"52500F9A3DD786FC\",\"residue-type\":5,\"res2048\":\"ABC\",\"fft-length\":256,"
        "\"shift-count\":0,\"error-code\":\"00000000\",\"errors\":{\"Roundoff\":0,\"gerbicz\":0}" SIGNED);
}

TEST(primenet_claims_each_curve_and_factor_once) {
    add_task("M2699", "final=false method=trial status=factor factors=5399");
    add_record("final=false method=ecm status=factor factors=307687 sigma=77 param=3 stage=2");
    add_record("final=true method=ecm status=factor factors=5399,307687 b1=100 b2=900 curves=10");
    add_task("M2699", "final=true method=ecm status=factor factors=5399,307687 b1=100 b2=900 curves=25");
    add_task("M127", "final=true method=ecm status=probable-prime b1=100 b2=900 curves=0");
    add_task("F8", "final=true method=ecm status=no-factor b1=100 b2=900 curves=10");
    assert_lines(
        primenet_lines_append,
        "{\"status\":\"F\",\"exponent\":2699,\"worktype\":\"ECM\",\"factors\":[\"307687\"],\"known-factors\":"
        "[\"5399\"],"
        "\"b1\":100,\"b2\":900,\"curves\":10,\"stage\":2,\"GMP-ECM-param3\":{\"sigma\":77}" SIGNED
        "{\"status\":\"NF\",\"exponent\":2699,\"worktype\":\"ECM\",\"known-factors\":[\"5399\",\"307687\"],"
        "\"b1\":100,\"b2\":900,\"curves\":15,\"GMP-ECM-param3\":{}" SIGNED);
}

RUN_TESTS(CASE(csv_quotes_its_cells_and_keeps_text_as_text), CASE(llr_names_the_test_of_each_residue),
          CASE(llr_gives_a_number_one_verdict), CASE(llr_keeps_a_line_short_enough_for_prpnet),
          CASE(primenet_has_each_whole_run_on_a_mersenne_number),
          CASE(primenet_claims_each_curve_and_factor_once))
