#include "base/number.h"

#include "base/row.h"

void number_init(struct number *number) {
    mpz_init_set_ui(number->k, 1);
    number->n = 0;
    number->c = 0;
}

void number_init_copy(struct number *number, const struct number *other) {
    mpz_init_set(number->k, other->k);
    number->n = other->n;
    number->c = other->c;
}

void number_clear(struct number *number) {
    mpz_clear(number->k);
}

static void add_signed(mpz_t x, int addend) {
    if (addend < 0)
        mpz_sub_ui(x, x, (unsigned)-addend);
    else
        mpz_add_ui(x, x, (unsigned)addend);
}

static void move_twos_into_n(struct number *number) {
    mp_bitcnt_t twos = mpz_scan1(number->k, 0);
    mpz_fdiv_q_2exp(number->k, number->k, twos);
    number->n += twos;
}

void number_set(struct number *number, const mpz_t value) {
    number->c = mpz_even_p(value) || mpz_cmp_ui(value, 1) == 0 ? 0 : mpz_tstbit(value, 1) ? -1 : 1;
    number->n = 0;
    mpz_set(number->k, value);
    add_signed(number->k, -number->c);
    move_twos_into_n(number);
}

void number_set_form(struct number *number, const mpz_t k, uint64_t n, int c) {
    mpz_set(number->k, k);
    number->n = n;
    number->c = c;
    move_twos_into_n(number);
    if (number->n < 2) {
        number_value(number->k, number);
        number_set(number, number->k);
    }
}

void number_value(mpz_t value, const struct number *number) {
    mpz_mul_2exp(value, number->k, number->n);
    add_signed(value, number->c);
}

bool number_is_mersenne(const struct number *number) {
    return number->c == -1 && mpz_cmp_ui(number->k, 1) == 0;
}

bool number_is_fermat(const struct number *number) {
    return number->c > 0 && mpz_cmp_ui(number->k, 1) == 0 && (number->n & (number->n - 1)) == 0;
}

bool number_has_short_k(const struct number *number) {
    return number->c != 0 && mpz_sizeinbase(number->k, 2) <= number->n;
}

bool number_is_proth(const struct number *number) {
    return number->c > 0 && number_has_short_k(number);
}

uint64_t number_bits(const struct number *number) {
    return mpz_sizeinbase(number->k, 2) + number->n - number_is_mersenne(number);
}

uint64_t number_mod(const struct number *number, uint32_t divisor) {
    uint64_t rest = mpz_fdiv_ui(number->k, divisor), square = 2 % divisor;
    for (uint64_t n = number->n; n; n >>= 1, square = square * square % divisor)
        if (n & 1)
            rest = rest * square % divisor;
    return (uint64_t)((int64_t)(rest + divisor) + number->c) % divisor;
}

bool number_equal(const struct number *a, const struct number *b) {
    return a->n == b->n && a->c == b->c && mpz_cmp(a->k, b->k) == 0;
}

struct key number_key(const struct number *number) {
    struct text row = {0};
    number_put(&row, number);
    struct key key = key_of(row.chars, row.length);
    text_clear(&row);
    return key;
}

struct key integer_key(const mpz_t value) {
    struct number number;
    number_init(&number);
    number_set(&number, value);
    struct key key = number_key(&number);
    number_clear(&number);
    return key;
}

// Subtracts q times the number, for q = floor(x / (k*2^n)). Returns whether q was other than zero.
static bool fold(mpz_t x, const struct number *number) {
    mpz_t quotient, top;
    mpz_inits(quotient, top, NULL);
    mpz_fdiv_q_2exp(top, x, number->n);
    mpz_fdiv_qr(quotient, top, top, number->k);
    bool folded = mpz_sgn(quotient) != 0;
    if (folded) {
        mpz_fdiv_r_2exp(x, x, number->n);
        mpz_mul_2exp(top, top, number->n);
        mpz_add(x, x, top);
        if (number->c > 0)
            mpz_sub(x, x, quotient);
        else if (number->c < 0)
            mpz_add(x, x, quotient);
    }
    mpz_clears(quotient, top, NULL);
    return folded;
}

void number_reduce(mpz_t x, const struct number *number) {
    // Folding ends in [0, k*2^n), except that for c = +1 it would swing between -1 and k*2^n for ever.
    while (mpz_cmp_si(x, -1) != 0 && fold(x, number)) {
    }
    if (mpz_cmp_si(x, -1) == 0) {
        number_value(x, number);
        mpz_sub_ui(x, x, 1);
    } else if (number->c < 0 && mpz_scan0(x, 0) >= number->n) {
        // The range holds one value too many, the number itself: folding x + 1 gives 1 just for that one.
        mpz_add_ui(x, x, 1);
        fold(x, number);
        mpz_sub_ui(x, x, 1);
    }
}

void number_put(struct text *row, const struct number *number) {
    row_put_integer(row, "k", number->k, 16);
    row_put_count(row, "n", number->n);
    row_put(row, "c", "%d", number->c);
}

void number_get(struct number *number, const char *row) {
    row_integer(number->k, row, "k", 16);
    number->n = row_count(row, "n");
    number->c = (int)row_real(row, "c");
}
