#include "formats/sieve_template.h"

#include <ctype.h>
#include <string.h>

#include <gmp.h>

#include "formats/lines.h"

bool values_read(struct values *values, const char *line, struct error *error) {
    for (size_t length; *(line += strspn(line, GAPS)); line += length) {
        length = strcspn(line, GAPS);
        char *word = copy_string(line, length);
        APPEND(values->list, word);
        if (!is_digits(word + (*word == '+' || *word == '-')))
            return fail(error, "expected whole numbers in plain digits, with blanks between them");
    }
    return true;
}

bool values_check_count(const struct values *values, size_t count, struct error *error) {
    return values->list.count == count || fail(error, "the header calls for %zu value%s, not %zu", count,
                                               count == 1 ? "" : "s", values->list.count);
}

void values_clear(struct values *values) {
    FOR_EACH(word, values->list)
        free(*word);
    free(values->list.items);
    *values = (struct values){0};
}

// Where the parts of k*b^n+c begin. The exponent may be (n+d) or (n-d).
struct form {
    const char *base, *exponent, *c;
};

static bool is_variable(const char *at) {
    return *at == '$' && islower((unsigned char)at[1]);
}

// Each of these moves past what it finds.
static bool skip_one_of(const char **at, const char *choices) {
    bool found = **at && strchr(choices, **at);
    *at += found;
    return found;
}

static bool skip_term(const char **at) {
    size_t length = is_variable(*at) ? 2 : strspn(*at, DIGITS);
    *at += length;
    return length > 0;
}

static bool skip_exponent(const char **at) {
    if (!skip_one_of(at, "("))
        return skip_term(at);
    return skip_term(at) && (!skip_one_of(at, "+-") || skip_term(at)) && skip_one_of(at, ")");
}

static bool skip_c(const char **at) {
    bool has_sign = skip_one_of(at, "+-");
    return is_variable(*at) ? skip_term(at) : has_sign && skip_one_of(at, "1");
}

static bool split_form(struct form *form, const char *at) {
    do {
        form->base = at;
        if (!skip_term(&at))
            return false;
    } while (skip_one_of(&at, "*"));
    if (!skip_one_of(&at, "^"))
        return false;
    form->exponent = at;
    if (!skip_exponent(&at))
        return false;
    form->c = at;
    return skip_c(&at) && (!*at || *at == '&');
}

static bool check_form(struct form *form, const char *text, struct error *error) {
    if (!split_form(form, text))
        return fail(error, "a sieve file may hold only k*2^n+1 and k*2^n-1");
    if (is_variable(form->base))
        return true;
    unsigned long long base = strtoull(form->base, NULL, 10);
    return (base >= 2 && (base & (base - 1)) == 0) ||
           fail(error, "the base is %.*s; a sieve file must have base 2 or a power of two",
                (int)strspn(form->base, DIGITS), form->base);
}

bool template_check(const char *template, struct error *error) {
    struct form form;
    for (const char *at = template;; at++) {
        if (!check_form(&form, at, error))
            return false;
        if (!(at = strchr(at, '&')))
            return template_variables(template) || fail(error, "the template has no $a to take the values");
    }
}

size_t template_variables(const char *template) {
    size_t count = 0;
    for (const char *at = template; *at; at++)
        if (is_variable(at))
            count = MAX(count, (size_t)(at[1] - 'a') + 1);
    return count;
}

size_t template_forms(const char *template) {
    size_t count = 1;
    for (const char *at = template; *at; at++)
        count += *at == '&';
    return count;
}

char *template_fill(const char *template, const struct values *values) {
    struct text filled = {0};
    for (const char *at = template; *at; at++) {
        if (!is_variable(at)) {
            text_append(&filled, at, 1);
            continue;
        }
        const char *value = values->list.items[*++at - 'a'];
        if (filled.length && filled.chars[filled.length - 1] == '+' && !isdigit((unsigned char)*value))
            filled.length--; // the value brings its own sign
        text_append(&filled, value, strlen(value));
    }
    return filled.chars;
}

bool template_write_candidate(struct text *candidate, const char *text, struct error *error) {
    struct form form;
    if (!check_form(&form, text, error))
        return false;
    if (*form.exponent != '(') {
        text_append(candidate, text, strlen(text));
        return true;
    }
    mpz_t n, offset;
    mpz_inits(n, offset, NULL);
    gmp_sscanf(form.exponent, "(%Zd%Zd", n, offset);
    mpz_add(n, n, offset);
    char *digits = mpz_get_str(NULL, 10, n);
    text_printf(candidate, "%.*s%s%s", (int)(form.exponent - text), text, digits, form.c);
    free(digits);
    mpz_clears(n, offset, NULL);
    return true;
}
