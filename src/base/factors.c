#include "base/factors.h"

#include "base/row.h"

void factors_init(struct factors *factors, const mpz_t number) {
    *factors = (struct factors){0};
    mpz_init_set(factors->cofactor, number);
}

static void add_factor(struct factors *factors, const mpz_t value) {
    mpz_t factor;
    mpz_init_set(factor, value);
    APPEND(factors->list, *factor);
}

void factors_init_around(struct factors *factors, const mpz_t number, const mpz_t cofactor) {
    factors_init(factors, cofactor);
    if (mpz_cmp(number, cofactor) > 0) {
        add_factor(factors, number);
        mpz_divexact(factors->list.items, number, cofactor);
    }
}

void factors_clear(struct factors *factors) {
    FOR_EACH(factor, factors->list)
        mpz_clear(factor);
    free(factors->list.items);
    mpz_clear(factors->cofactor);
}

mpz_ptr factors_part(struct factors *factors, size_t index) {
    return index < factors->list.count ? &factors->list.items[index] : factors->cofactor;
}

struct hints {
    LIST(__mpz_struct) list;
};

static void add_hint(struct hints *hints, const mpz_t value) {
    mpz_t hint;
    mpz_init_set(hint, value);
    APPEND(hints->list, *hint);
}

// Takes the hint's share out of one part, as often as that divides it. Both new parts may split others.
static bool split_part(struct factors *factors, size_t index, const mpz_t hint, struct hints *hints) {
    mpz_ptr whole = factors_part(factors, index);
    mpz_t divisor;
    mpz_init(divisor);
    mpz_gcd(divisor, whole, hint);
    size_t times = 0;
    for (; mpz_cmp_ui(divisor, 1) > 0 && mpz_cmp(divisor, whole) < 0 && mpz_divisible_p(whole, divisor);
         times++)
        mpz_divexact(whole, whole, divisor);
    if (times) {
        add_hint(hints, hint);
        add_hint(hints, whole);
        add_hint(hints, divisor);
    }
    for (size_t i = 0; i < times; i++)
        add_factor(factors, divisor);
    mpz_clear(divisor);
    return times > 0;
}

// Repeats of a factor mostly stand together, and are tried once.
static bool split_first_part(struct factors *factors, const mpz_t hint, struct hints *hints) {
    for (size_t i = 0; i <= factors->list.count; i++)
        if ((!i || mpz_cmp(factors_part(factors, i - 1), factors_part(factors, i)) != 0) &&
            split_part(factors, i, hint, hints))
            return true;
    return false;
}

static int ascending(const void *a, const void *b) {
    return mpz_cmp(a, b);
}

bool factors_split(struct factors *factors, const mpz_t hint) {
    struct hints hints = {0};
    add_hint(&hints, hint);
    bool split = false;
    while (hints.list.count) {
        mpz_t next = {hints.list.items[--hints.list.count]};
        split |= split_first_part(factors, next, &hints);
        mpz_clear(next);
    }
    free(hints.list.items);
    if (split)
        SORT(factors->list, ascending);
    return split;
}

void factors_split_powers(struct factors *factors) {
    mpz_t root;
    mpz_init(root);
    for (size_t i = 0; i <= factors->list.count;) {
        if (!mpz_perfect_power_p(factors_part(factors, i))) {
            i++;
            continue;
        }
        for (unsigned long degree = 2; !mpz_root(root, factors_part(factors, i), degree);)
            degree++;
        factors_split(factors, root);
        i = 0;
    }
    mpz_clear(root);
}

void factors_put(struct text *row, const struct factors *factors, const mpz_t multiple) {
    struct text list = {0};
    FOR_EACH(factor, factors->list) {
        if (!multiple || mpz_divisible_p(multiple, factor)) {
            char *digits = mpz_get_str(NULL, 10, factor);
            text_printf(&list, "%s%s", list.length ? "," : "", digits);
            free(digits);
        }
    }
    if (list.length)
        row_put(row, "factors", "%s", list.chars);
    text_clear(&list);
}
