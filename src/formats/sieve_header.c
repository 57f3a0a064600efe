#include "formats/sieve_header.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "formats/lines.h"

// A copy in lower case. Its only blanks are those that keep a digit apart from what stands before it.
static char *squeeze(const char *line) {
    char *squeezed = allocate(strlen(line) + 1, 1), *end = squeezed;
    while (*line) {
        size_t gap = strspn(line, GAPS);
        if (!gap)
            *end++ = (char)tolower((unsigned char)*line++);
        else if (end > squeezed && isalnum((unsigned char)end[-1]) && isdigit((unsigned char)line[gap]))
            *end++ = ' ';
        line += gap;
    }
    return squeezed;
}

static bool read_start_values(struct sieve_header *header, const char *line, struct error *error) {
    const char *open = strchr(line, '['), *close = open ? strchr(open, ']') : NULL;
    if (!close || close[1 + strspn(close + 1, GAPS)])
        return fail(error, "an ABCD header ends in its start values, such as [1000]");
    header->template[strcspn(header->template, "[")] = '\0';
    char *words = copy_string(open + 1, (size_t)(close - open - 1));
    bool ok = values_read(&header->values, words, error) &&
              values_check_count(&header->values, template_variables(header->template), error);
    free(words);
    return ok;
}

// No blank need follow ABC, so ABC2^$a-1 and ABC27*2^$a+1 are not ABC2.
static bool read_abc(struct sieve_header *header, const char *line, struct error *error) {
    const char *rest = line + strspn(line, GAPS) + strlen("ABC");
    if (tolower((unsigned char)*rest) == 'd')
        header->layout = LAYOUT_DIFFERENCES;
    else if (*rest == '2' && !isdigit((unsigned char)rest[1]) &&
             !strchr("*^", rest[1 + strspn(rest + 1, GAPS)]))
        header->layout = LAYOUT_RANGES;
    header->template = squeeze(rest + (header->layout != LAYOUT_VALUES));
    return header->layout != LAYOUT_DIFFERENCES || read_start_values(header, line, error);
}

// Each pair of a mask's low bits is +1 and -1: with n, with n+1 and with n+2.
enum { FORM_BITS = 6, MASK_SIEVE_KIND = 256, MASK_DOUBLES_K = 1024 };

static unsigned long mask_of_letter(char letter) {
    static const char LETTERS[] = "pmtsc";
    static const unsigned long MASKS[] = {1, 2, 1 | 2, 2 | 8, 1 | 4};
    const char *found = strchr(LETTERS, letter);
    return found ? MASKS[found - LETTERS] : 0;
}

static bool read_newpgen(struct sieve_header *header, char *fields, struct error *error) {
    strsep(&fields, ":"); // the depth
    const char *letter = strsep(&fields, ":"), *chain = strsep(&fields, ":"), *base = strsep(&fields, ":");
    if (strlen(letter) != 1 || !is_digits(chain) || !is_digits(base) || (fields && !is_digits(fields)))
        return fail(error, "a NewPGen header is depth:letter:chain:base:mask");
    unsigned long idle = MASK_SIEVE_KIND | (strcmp(base, "2") == 0 ? MASK_DOUBLES_K : 0);
    unsigned long mask = fields ? strtoul(fields, NULL, 10) & ~idle : 0;
    mask = mask ? mask : mask_of_letter(*letter);
    if (!mask || mask >> FORM_BITS || strtoul(chain, NULL, 10) > 1U + (mask >= 4) + (mask >= 16))
        return fail(error, "this NewPGen pattern is not supported; P, M, T, S, C and masks up to 63 are");

    struct text template = {0};
    for (int bit = 0; bit < FORM_BITS; bit++)
        if (mask >> bit & 1)
            text_printf(&template, "%s$a*%s^($b+%d)%s", template.length ? "&" : "", base, bit / 2,
                        bit % 2 ? "-1" : "+1");
    header->template = template.chars;
    return true;
}

static void read_sequence(struct sieve_header *header, const char *line) {
    const char *n = strchr(line, 'n');
    header->template = format_string("%.*s$a%s", (int)(n - line), line, n + 1);
}

// Under a template of several forms, the wish is for a k at which all of them are prime.
static void read_directive(struct sieve_header *header, const char *comment) {
    const char *template = header->template;
    char *words = squeeze(comment), *directive = strstr(words, "number_primes"),
         *for_k = format_string("number_primes,%.2s,1}", template);
    header->stop_on_prime = directive && strncmp(directive, for_k, strlen(for_k)) == 0 &&
                            fnmatch("$?\\**", template, 0) == 0 && template_forms(template) == 1;
    header->ignores_directive = directive && !header->stop_on_prime;
    free(for_k);
    free(words);
}

enum header_kind { HEADER_NONE, HEADER_ABC, HEADER_NEWPGEN, HEADER_DEPTH, HEADER_SEQUENCE };

static enum header_kind kind_of(const char *squeezed) {
    static const struct {
        const char *pattern;
        enum header_kind kind;
    } PATTERNS[] = {
        {"abc[!a-z]*", HEADER_ABC},       {"abc*$*", HEADER_ABC},   {"abcd[!a-z]*", HEADER_ABC},
        {"[0-9]*:*:*:*", HEADER_NEWPGEN}, {"pmin=*", HEADER_DEPTH}, {"pmax=*", HEADER_DEPTH},
        {"*^n[-+]*", HEADER_SEQUENCE},
    };
    for (size_t i = 0; i < COUNT_OF(PATTERNS); i++)
        if (fnmatch(PATTERNS[i].pattern, squeezed, 0) == 0)
            return PATTERNS[i].kind;
    return HEADER_NONE;
}

bool is_sieve_header(const char *line) {
    if (!strpbrk(line, ":=bBnN")) // as in nearly every line
        return false;
    char *squeezed = squeeze(line);
    bool found = kind_of(squeezed) != HEADER_NONE;
    free(squeezed);
    return found;
}

bool sieve_header_read(struct sieve_header *header, const char *line, const char *comment,
                       struct error *error) {
    char *squeezed = squeeze(line);
    enum header_kind kind = kind_of(squeezed);
    *header = (struct sieve_header){.layout = kind == HEADER_DEPTH ? LAYOUT_SEQUENCES : LAYOUT_VALUES};
    if (kind == HEADER_SEQUENCE)
        read_sequence(header, squeezed);
    bool ok = (kind != HEADER_ABC || read_abc(header, line, error)) &&
              (kind != HEADER_NEWPGEN || read_newpgen(header, squeezed, error)) &&
              (!header->template || template_check(header->template, error));
    if (ok && header->template)
        read_directive(header, comment);
    free(squeezed);
    return ok;
}

void sieve_header_clear(struct sieve_header *header) {
    free(header->template);
    values_clear(&header->values);
    *header = (struct sieve_header){0};
}
