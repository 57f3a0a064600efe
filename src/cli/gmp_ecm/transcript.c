#include "cli/gmp_ecm/transcript.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/note.h"
#include "base/version.h"

enum { FOUND_FACTOR = 2, FACTOR_IS_PRIME = 4, COFACTOR_IS_PRIME = 8 };

static const struct {
    const char *factor, *cofactor;
} KINDS[] = {[PRIMALITY_COMPOSITE] = {"composite", "Composite"},
             [PRIMALITY_PROBABLE] = {"probable prime", "Probable prime"},
             [PRIMALITY_PROVEN] = {"prime", "Prime"}};

void transcript_open(struct transcript *transcript, const struct call *call) {
    note_begin_queue();
    *transcript = (struct transcript){.call = call, .output = outlet_open(STDOUT_FILENO)};
    transcript_say(transcript, "GMP-ECM 7.0.5 [emulated by primefleet " PRIMEFLEET_VERSION "] [ECM]");
}

bool transcript_push(struct transcript *transcript, struct error *error) {
    if (outlet_push(&transcript->output))
        return true;
    transcript->reader_gone = errno == EPIPE;
    return fail(error, "cannot write to standard output: %s", strerror(errno));
}

bool transcript_close(struct transcript *transcript, bool stopping, struct error *error) {
    struct outlet *output = &transcript->output;
    bool ok = true;
    while (ok && output->waiting.length && outlet_wait(output, stopping))
        ok = transcript_push(transcript, error);
    ok = ok && (!output->waiting.length || fail(error, "stopped before all lines were printed"));
    outlet_close(output);
    note_end_queue(stopping);
    return ok;
}

void transcript_say(struct transcript *transcript, const char *format, ...) {
    if (transcript->call->quiet)
        return;
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&transcript->output.waiting, format, arguments);
    va_end(arguments);
    text_printf(&transcript->output.waiting, "\n");
}

void transcript_begin_number(struct transcript *transcript, const struct candidate *candidate) {
    mpz_init(transcript->cofactor);
    number_value(transcript->cofactor, &candidate->number);
    struct text packed = {0};
    for (const char *at = candidate->text; *at; at++)
        if (!strchr(" \t\"'", *at))
            text_append(&packed, at, 1);
    if (strspn(text_string(&packed), "0123456789") == packed.length)
        text_clear(&packed);
    transcript->expression = packed.chars;
    transcript->complete = false;
}

void transcript_say_number(struct transcript *transcript) {
    char *digits = mpz_get_str(NULL, 10, transcript->cofactor);
    transcript_say(transcript, "Input number is %s (%zu digits)",
                   transcript->expression ? transcript->expression : digits, strlen(digits));
    free(digits);
}

void transcript_end_number(struct transcript *transcript, bool finished) {
    char *digits = mpz_get_str(NULL, 10, transcript->cofactor);
    if (transcript->call->quiet && (finished || transcript->factors.length))
        text_printf(&transcript->output.waiting, "%s%s\n", text_string(&transcript->factors),
                    transcript->expression ? transcript->expression : digits);
    free(digits);
    free(transcript->expression);
    text_clear(&transcript->factors);
    mpz_clear(transcript->cofactor);
}

static void divide(struct transcript *transcript, const mpz_t factor, const char *digits) {
    mpz_divexact(transcript->cofactor, transcript->cofactor, factor);
    text_printf(&transcript->factors, "%s ", digits);
    char *dividend = transcript->expression;
    transcript->expression = dividend ? format_string("(%s)/%s", dividend, digits) : NULL;
    free(dividend);
}

static void say_factor(struct transcript *transcript, const mpz_t factor, uint64_t stage,
                       const struct lineage *lineage) {
    char *digits = mpz_get_str(NULL, 10, factor);
    divide(transcript, factor, digits);
    char *rest = mpz_get_str(NULL, 10, transcript->cofactor);
    bool screened =
        lineage->primality != PRIMALITY_UNKNOWN && mpz_cmp(lineage->cofactor, transcript->cofactor) == 0;
    enum primality of_factor = primality_of(factor),
                   of_rest = screened ? lineage->primality : primality_of(transcript->cofactor);
    transcript_say(transcript, "********** Factor found in step %" PRIu64 ": %s", stage, digits);
    transcript_say(transcript, "Found %s factor of %zu digits: %s", KINDS[of_factor].factor, strlen(digits),
                   digits);
    transcript_say(transcript, "%s cofactor %s has %zu digits", KINDS[of_rest].cofactor,
                   transcript->expression ? transcript->expression : rest, strlen(rest));
    transcript->complete = of_rest != PRIMALITY_COMPOSITE;
    transcript->status = FOUND_FACTOR | (of_factor != PRIMALITY_COMPOSITE ? FACTOR_IS_PRIME : 0) |
                         (transcript->complete ? COFACTOR_IS_PRIME : 0);
    free(rest);
    free(digits);
}

void transcript_say_find(struct transcript *transcript, const struct find *find,
                         const struct lineage *lineage) {
    mpz_t factor;
    mpz_init(factor);
    for (;;) {
        mpz_gcd(factor, find->divisor, transcript->cofactor);
        if (mpz_cmp_ui(factor, 1) == 0 || mpz_cmp(factor, transcript->cofactor) == 0)
            break;
        say_factor(transcript, factor, MAX(find->stage, 1), lineage);
    }
    mpz_clear(factor);
}
