// PRPNet's client looks for "is prime", then "is a probable prime" or "Fermat PRP", then "RES64: " or "Res64:
// ", then "small factor". So each of these may stand only in a line that means it.
#include "formats/llr_lines.h"

#include <inttypes.h>
#include <string.h>

#include "base/row.h"
#include "formats/lines.h"

enum { MOST_LINE_BYTES = 249 }; // PRPNet holds a line and its NUL in 250

static size_t decimal_digits(const struct number *number) {
    mpz_t value, power;
    mpz_inits(value, power, NULL);
    number_value(value, number);
    size_t digits = mpz_sizeinbase(value, 10); // which may be one too many
    mpz_ui_pow_ui(power, 10, digits - 1);
    digits -= mpz_cmp(value, power) < 0;
    mpz_clears(value, power, NULL);
    return digits;
}

static const char *prime_words(const char *row) {
    if (row_is(row, "status", "prime"))
        return "is prime!";
    if (!row_is(row, "final", "true"))
        return "is a Fermat Probable prime!"; // which PRPNet passes over, to read the proof's line
    return row_is(row, "method", "prp") ? "is base 3-Fermat PRP!" : "is a probable prime!";
}

static void append_residue(struct text *words, const char *row) {
    uint64_t res64 = strtoull(row_label(row, "res64").chars, NULL, 16), base = row_count(row, "base");
    if (!row_has(row, "res64"))
        text_printf(words, "(%s test)",
                    row_is(row, "method", "bpsw") ? "BPSW" : row_label(row, "method").chars);
    else if (row_is(row, "method", "pepin")) // it is Proth's test, whose residue is one more
        text_printf(words, " Proth RES64: %016" PRIX64 ".", res64 + 1);
    else if (row_is(row, "method", "proth") && base == 3)
        text_printf(words, " Proth RES64: %016" PRIX64 ".", res64);
    else if (row_is(row, "method", "proth"))
        text_printf(words, " Base-%" PRIu64 " Proth RES64: %016" PRIX64 ".", base, res64);
    else if (row_is(row, "method", "prp"))
        text_printf(words, " %sRES64: %016" PRIX64 ".", row_is(row, "residue_type", "5") ? "Type-5 " : "",
                    res64);
    else
        text_printf(words, " %s Res64: %016" PRIX64, row_is(row, "method", "lucas5") ? "Lucas5" : "LLR",
                    res64);
}

static void append_finding(struct text *words, const struct record *record) {
    const char *row = record->row;
    if (row_is(row, "status", "factor")) {
        char *factors = row_string(row, "factors");
        text_printf(words, "has a small factor : %.*s !!", (int)strcspn(factors, ","), factors);
        free(factors);
        return;
    }
    if (row_is(row, "status", "composite")) {
        text_printf(words, "is not prime. ");
        append_residue(words, row);
    } else {
        text_printf(words, "%s (%zu decimal digits)", prime_words(row),
                    decimal_digits(&record->task->number));
    }
    double seconds = row_real(row, "seconds");
    text_printf(words, "  Time : %.3f %s.", seconds < 1 ? 1000 * seconds : seconds,
                seconds < 1 ? "ms" : "sec");
}

static void append_number(struct text *text, const struct record *record) {
    for (const char *at = record->task->text; *at; at++)
        if (!strchr(GAPS, *at))
            text_append(text, at, 1);
}

static void append_line(struct text *lines, const struct record *record) {
    struct text number = {0}, words = {0};
    append_number(&number, record);
    append_finding(&words, record);
    bool fits = number.length + words.length + strlen(" \n") <= MOST_LINE_BYTES;
    text_printf(lines, "%s %s\n", fits ? text_string(&number) : abbreviate(text_string(&number)).chars,
                words.chars);
    text_clear(&words);
    text_clear(&number);
}

static bool is_probable(const struct record *record) {
    return row_is(record->row, "status", "probable-prime") && !row_is(record->row, "method", "ecm");
}

static bool is_verdict(const struct record *record) {
    return row_is(record->row, "final", "true") && !row_is(record->row, "method", "ecm") &&
           !row_is(record->row, "status", "interim") && !row_is(record->row, "status", "skipped");
}

// A number's latest verdict counts, except that a probable one does not displace a certain one.
static void choose_verdicts(struct map *verdicts, const struct book *book) {
    FOR_EACH(record, book->records) {
        struct key key = number_key(&record->task->number);
        const struct record *earlier = map_get(verdicts, key);
        if (is_verdict(record) && (!earlier || is_probable(earlier) || !is_probable(record)))
            map_put(verdicts, key, record);
    }
}

void llr_lines_append(struct text *lines, const struct book *book) {
    struct map verdicts = {0}, begun = {0};
    choose_verdicts(&verdicts, book);
    FOR_EACH(record, book->records) {
        struct key key = number_key(&record->task->number);
        bool heralds = is_probable(record) && !is_verdict(record) && !map_get(&begun, key);
        if (heralds || record == map_get(&verdicts, key)) {
            append_line(lines, record);
            map_put(&begun, key, record);
        }
    }
    map_clear(&begun);
    map_clear(&verdicts);
}

void llr_lines_append_record(struct text *lines, struct text *primes, const struct record *record) {
    if (is_verdict(record) || is_probable(record))
        append_line(lines, record);
    if (is_verdict(record) && (is_probable(record) || row_is(record->row, "status", "prime"))) {
        append_number(primes, record);
        text_printf(primes, "\n");
    }
}
