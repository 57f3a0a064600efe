// The JSON is printed directly: it holds no text of the user's, and a sigma can be too large for jansson.
#include "formats/primenet_lines.h"

#include <inttypes.h>
#include <string.h>

#include "base/factors.h"
#include "base/row.h"
#include "formats/lines.h"
#include "methods/ecm/ecm.h"

static void begin_line(struct text *line, const char *status, uint64_t exponent, const char *worktype) {
    text_printf(line, "{\"status\":\"%s\",\"exponent\":%" PRIu64 ",\"worktype\":\"%s\"", status, exponent,
                worktype);
}

static void put_count(struct text *line, const char *key, uint64_t count) {
    text_printf(line, ",\"%s\":%" PRIu64, key, count);
}

static void put_string_field(struct text *line, const char *row, const char *name) {
    size_t length;
    const char *value = row_find(row, name, &length);
    if (value)
        text_printf(line, ",\"%s\":\"%.*s\"", name, (int)length, value);
}

static void list_factor(struct text *list, const char *digits) {
    text_printf(list, "%s\"%s\"", list->length ? "," : "", digits);
}

// Clears the list.
static void put_list(struct text *line, const char *key, struct text *list) {
    if (list->length)
        text_printf(line, ",\"%s\":[%s]", key, list->chars);
    text_clear(list);
}

static void end_line(struct text *line, const char *row) {
    struct label time = row_label(row, "time"); // 2026-01-02T03:04:05Z
    text_printf(line,
                ",\"program\":{\"name\":\"primefleet\",\"version\":\"%s\"},\"timestamp\":\"%.10s %.8s\"}\n",
                row_label(row, "version").chars, time.chars, time.chars + 11);
}

// The record has their product. The numbers in the user's (2^p-1)/f1/f2 take it apart again.
static void put_known_factors(struct text *line, const struct record *record) {
    mpz_t value;
    mpz_init(value);
    row_integer(value, record->row, "known_factor", 10);
    struct factors factors;
    factors_init(&factors, value);
    for (const char *at = record->task->text; (at = strpbrk(at, DIGITS)); at += strspn(at, DIGITS))
        if (gmp_sscanf(at, "%Zd", value) == 1)
            factors_split(&factors, value);
    struct text list = {0};
    for (size_t i = 0; i <= factors.list.count; i++) {
        char *digits = mpz_get_str(NULL, 10, factors_part(&factors, i));
        list_factor(&list, digits);
        free(digits);
    }
    put_list(line, "known-factors", &list);
    factors_clear(&factors);
    mpz_clear(value);
}

// Prime95's error code is made of saturating counters, and a flag for data that became zero.
static void put_errors(struct text *line, const char *row, bool prp) {
    uint64_t jacobi = row_count(row, "jacobi"), roundoff = row_count(row, "roundoff"),
             gerbicz = row_count(row, "gerbicz"), degenerate = row_count(row, "degenerate");
    uint64_t code =
        MIN(jacobi, 15) << 4 | MIN(roundoff, 63) << 8 | MIN(degenerate, 1) << 14 | MIN(gerbicz, 15) << 20;
    text_printf(line, ",\"error-code\":\"%08" PRIX64 "\",\"errors\":{\"Roundoff\":%" PRIu64, code, roundoff);
    put_count(line, prp ? "gerbicz" : "Jacobi", prp ? gerbicz : jacobi);
    text_printf(line, "}");
}

static void append_test(struct text *lines, const struct record *record) {
    const char *row = record->row;
    bool prp = row_is(row, "method", "prp"), cofactor = row_has(row, "known_factor");
    if (!row_has(row, "res64") || row_is(row, "status", "interim") ||
        !(cofactor || number_is_mersenne(&record->task->number)))
        return;
    begin_line(lines, row_is(row, "status", "composite") ? "C" : "P",
               cofactor ? row_count(row, "exponent") : record->task->number.n, prp ? "PRP-3" : "LL");
    if (cofactor)
        put_known_factors(lines, record);
    put_string_field(lines, row, "res64");
    if (prp)
        put_count(lines, "residue-type", row_count(row, "residue_type"));
    put_string_field(lines, row, "res2048");
    if (row_has(row, "fft_length"))
        put_count(lines, "fft-length", row_count(row, "fft_length"));
    put_count(lines, "shift-count", row_count(row, "shift"));
    put_errors(lines, row, prp);
    end_line(lines, row);
}

// What the records so far have said about ECM.
struct history {
    LIST(const struct record *) finds; // by curves of tasks that have not ended
    struct map deepest;                // for a number and its bounds, the last record with the most curves
};

// A last record counts the curves of earlier tasks at its bounds too, and PrimeNet would add them up. The
// same task ends twice only in two directories, with different curves.
static uint64_t new_curves(struct history *history, struct record *record) {
    const struct task *task = record->task;
    char *name = format_string("%" PRIu64 " %s %s %" PRIu64 " %" PRIu64, task->number.n,
                               row_label(record->row, "b1").chars, row_label(record->row, "b2").chars,
                               task->parameters.param, task->sweep->asked.sigma);
    struct key key = key_of(name, strlen(name));
    free(name);
    const struct record *earlier = map_get(&history->deepest, key);
    uint64_t curves = row_count(record->row, "curves"),
             before = earlier ? row_count(earlier->row, "curves") : 0;
    if (curves > before)
        map_put(&history->deepest, key, record);
    return earlier && earlier->task == task ? curves : curves - MIN(before, curves);
}

// Gathers the factors that the task's own curves found, and returns the row of the first find, or NULL.
static const char *take_finds(struct history *history, const struct task *task, mpz_t product) {
    const char *first = NULL;
    mpz_t factor;
    mpz_init(factor);
    for (size_t i = history->finds.count; i-- > 0;) {
        if (history->finds.items[i]->task != task)
            continue;
        first = history->finds.items[i]->row;
        char *factors = row_string(first, "factors");
        for (char *rest = factors; rest;)
            if (mpz_set_str(factor, strsep(&rest, ","), 10) == 0)
                mpz_mul(product, product, factor);
        free(factors);
        REMOVE(history->finds, &history->finds.items[i]);
    }
    mpz_clear(factor);
    return first;
}

// Those that do not divide `found` were known before the task's curves.
static void put_factors(struct text *line, const char *row, const mpz_t found) {
    struct text fresh = {0}, known = {0};
    mpz_t factor;
    mpz_init(factor);
    char *factors = row_string(row, "factors");
    for (char *rest = factors; rest;) {
        const char *digits = strsep(&rest, ",");
        if (mpz_set_str(factor, digits, 10) == 0)
            list_factor(mpz_divisible_p(found, factor) ? &fresh : &known, digits);
    }
    put_list(line, "factors", &fresh);
    put_list(line, "known-factors", &known);
    free(factors);
    mpz_clear(factor);
}

static void put_curve(struct text *line, uint64_t param, const char *find) {
    bool has_sigma = find && row_has(find, "sigma");
    if (find)
        put_count(line, "stage", row_count(find, "stage"));
    if (param == PARAM_SUYAMA && has_sigma)
        put_count(line, "sigma", row_count(find, "sigma"));
    else if (param != PARAM_SUYAMA && param != PARAM_BY_A)
        text_printf(line, ",\"GMP-ECM-param%" PRIu64 "\":{%s%s}", param, has_sigma ? "\"sigma\":" : "",
                    has_sigma ? row_label(find, "sigma").chars : "");
}

static void append_ecm(struct text *lines, struct history *history, struct record *record) {
    const char *row = record->row;
    mpz_t found;
    mpz_init_set_ui(found, 1);
    const char *find = take_finds(history, record->task, found);
    uint64_t curves = new_curves(history, record);
    if (curves || find) {
        begin_line(lines, find ? "F" : "NF", record->task->number.n, "ECM");
        put_factors(lines, row, found);
        put_count(lines, "b1", row_count(row, "b1"));
        put_count(lines, "b2", MAX(row_count(row, "b1"), row_count(row, "b2")));
        put_count(lines, "curves", MAX(curves, 1));
        put_curve(lines, record->task->parameters.param, find);
        end_line(lines, row);
    }
    mpz_clear(found);
}

void primenet_lines_append(struct text *lines, const struct book *book) {
    struct history history = {0};
    FOR_EACH(record, book->records) {
        bool ecm = row_is(record->row, "method", "ecm") && number_is_mersenne(&record->task->number);
        if (row_is(record->row, "method", "ll") || row_is(record->row, "method", "prp"))
            append_test(lines, record);
        else if (ecm && row_is(record->row, "final", "true"))
            append_ecm(lines, &history, record);
        else if (ecm)
            APPEND(history.finds, record);
    }
    free(history.finds.items);
    map_clear(&history.deepest);
}
