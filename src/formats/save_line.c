#include "formats/save_line.h"

#include <inttypes.h>
#include <string.h>

#include "base/expression.h"
#include "base/modular.h"
#include "base/quantity.h"
#include "base/version.h"
#include "formats/lines.h"
#include "methods/ecm/family.h"

static const unsigned long CHECKSUM_MODULUS = 4294967291;

// Those after CHECKSUM are passed over.
enum tag { METHOD, PARAM, SIGMA, ETYPE, A, B1, N, X, QX, Z, CHECKSUM };
static const char *const TAGS[] = {"METHOD", "PARAM", "SIGMA",   "ETYPE", "A",        "B1",
                                   "N",      "X",     "QX",      "Z",     "CHECKSUM", "Y",
                                   "X0",     "Y0",    "PROGRAM", "WHO",   "TIME",     "COMMENT"};

struct items {
    const char *values[COUNT_OF(TAGS)];
    mpz_t integers[CHECKSUM + 1];
};

enum line_kind save_line_kind(const char *line) {
    char first = line[strspn(line, " \t\"")];
    if (!first || first == '#')
        return LINE_EMPTY;
    if (strcasestr(line, "QX=") && strcasestr(line, "N=0x"))
        return LINE_PRIME95;
    return strcasestr(line, "METHOD") && strchr(line, '=') ? LINE_GMP_ECM : LINE_OTHER;
}

void save_line_init(struct save_line *saved) {
    *saved = (struct save_line){0};
    mpz_init(saved->n);
    seed_init(&saved->seed);
}

void save_line_clear(struct save_line *saved) {
    free(saved->text);
    mpz_clear(saved->n);
    seed_clear(&saved->seed);
}

static bool split_items(struct items *items, char *line, struct error *error) {
    for (char *rest = line; rest;) {
        char *value = trim(strsep(&rest, ";"));
        if (!*value)
            continue;
        const char *name = trim(strsep(&value, "="));
        size_t tag = 0;
        while (tag < COUNT_OF(TAGS) && strcasecmp(TAGS[tag], name) != 0)
            tag++;
        if (!value || tag == COUNT_OF(TAGS))
            return fail(error, "'%s' is not an item of a save line", abbreviate(name).chars);
        if (items->values[tag])
            return fail(error, "%s stands twice, so two lines may have run together", TAGS[tag]);
        // Only the last item's ';' shows that a line is whole. Prime95 writes none.
        if (!rest && !items->values[QX])
            return fail(error, "the line does not end in ';', so it may be cut short");
        items->values[tag] = trim(value);
    }
    return true;
}

static bool read_integers(struct items *items, struct error *error) {
    static const enum tag tags[] = {PARAM, SIGMA, ETYPE, A, X, QX, Z, CHECKSUM};
    for (const enum tag *tag = tags; tag < tags + COUNT_OF(tags); tag++) {
        const char *value = items->values[*tag];
        bool hex = value && strncasecmp(value, "0x", 2) == 0;
        if (value && mpz_set_str(items->integers[*tag], value + (hex ? 2 : 0), hex ? 16 : 10) != 0)
            return fail(error, "%s=%s is not an integer", TAGS[*tag], abbreviate(value).chars);
    }
    return true;
}

// Most lines have the number of the line before.
static bool read_number(struct save_line *saved, const char *text, struct error *error) {
    if (saved->text && strcmp(saved->text, text) == 0)
        return true;
    struct number number;
    number_init(&number);
    bool ok = expression_parse_as_gmp_ecm(&number, text, ECM_MOST_BITS, error) || fail_within(error, "N");
    if (ok) {
        number_value(saved->n, &number);
        free(saved->text);
        saved->text = format_string("%s", text);
    }
    number_clear(&number);
    return ok;
}

static uint64_t checksum_with(uint64_t checksum, const mpz_t factor) {
    return checksum * mpz_fdiv_ui(factor, CHECKSUM_MODULUS) % CHECKSUM_MODULUS;
}

// `curve` is the sigma, or A.
static uint64_t checksum_of(const mpz_t n, uint64_t param, uint64_t b1, const mpz_t curve, const mpz_t x) {
    return checksum_with(checksum_with(checksum_with(b1 * (param + 1) % CHECKSUM_MODULUS, n), curve), x);
}

static bool check_items(struct items *items, struct save_line *saved, struct error *error) {
    const char *const *values = items->values;
    if (values[METHOD] && strcasecmp(values[METHOD], "ECM") != 0)
        return fail(error, "this is a residue of %s, not of ECM", abbreviate(values[METHOD]).chars);
    if (!values[N] || (!values[QX] && (!values[X] || !values[B1])) || !values[SIGMA] == !values[A])
        return fail(error, "a residue needs N, X, B1, and either SIGMA or A");
    if (!read_integers(items, error) || !read_number(saved, values[N], error))
        return false;
    if (mpz_sgn(items->integers[PARAM]) < 0 || mpz_cmp_ui(items->integers[PARAM], PARAM_GPU) > 0)
        return fail(error, "PARAM must be from 0 to 3");
    if (values[ETYPE] && mpz_cmp_ui(items->integers[ETYPE], 1) != 0)
        return fail(error, "only Montgomery curves, ETYPE=1, can be resumed");
    saved->param = mpz_get_ui(items->integers[PARAM]);
    saved->b1 = 0;
    if (values[B1] && (!parse_count(&saved->b1, values[B1], error) || !saved->b1 || saved->b1 > ECM_MOST_B1))
        return fail(error, "B1 must be a whole number from 1 to %" PRIu64, ECM_MOST_B1);

    uint64_t checksum = checksum_of(saved->n, saved->param, saved->b1, items->integers[values[A] ? A : SIGMA],
                                    items->integers[X]);
    return !values[CHECKSUM] ||
           mpz_cmp_ui(items->integers[CHECKSUM],
                      values[Z] ? checksum_with(checksum, items->integers[Z]) : checksum) == 0 ||
           fail(error, "the checksum is wrong, so the line is damaged");
}

// A curve with no sigma, or with one that passes 64 bits, is known by its d.
static bool set_curve(struct save_line *saved, const struct items *items, struct error *error) {
    struct seed *seed = &saved->seed;
    struct range valid = ecm_sigmas(saved->param);
    mpz_srcptr sigma = items->integers[SIGMA];
    mpz_set_ui(seed->d, 0);
    if (mpz_cmp_ui(sigma, valid.first) >= 0 && mpz_cmp_ui(sigma, range_end(valid)) < 0) {
        seed->sigma = mpz_get_ui(sigma);
        return true;
    }
    if (items->values[A]) {
        mpz_set_ui(seed->z, 4);
        invert_where_possible(seed->z, seed->z, saved->n);
        mpz_add_ui(seed->d, items->integers[A], 2);
        multiply_mod(seed->d, seed->d, seed->z, saved->n);
    } else if (saved->param == PARAM_SUYAMA && mpz_cmp_ui(sigma, valid.first) > 0) {
        family_suyama(seed->d, seed->x, seed->z, sigma, saved->n);
    } else {
        return fail(error, "SIGMA must be from %" PRIu64 " to %" PRIu64 " for this PARAM", valid.first,
                    range_end(valid) - 1);
    }
    saved->param = PARAM_BY_A;
    seed->sigma = 1 + key_word(key_of(mpz_limbs_read(seed->d), mpz_size(seed->d) * sizeof(mp_limb_t))) / 2;
    return true;
}

static bool set_point(struct save_line *saved, const struct items *items, struct error *error) {
    mpz_mod(saved->seed.x, items->integers[items->values[QX] ? QX : X], saved->n);
    mpz_set_ui(saved->seed.z, 1);
    if (items->values[Z])
        mpz_mod(saved->seed.z, items->integers[Z], saved->n);
    return (mpz_sgn(saved->seed.x) && mpz_sgn(saved->seed.z)) ||
           fail(error, "the point has a coordinate of zero, so the curve cannot go on");
}

bool save_line_parse(struct save_line *saved, char *line, struct error *error) {
    struct items items = {0};
    for (size_t i = 0; i < COUNT_OF(items.integers); i++)
        mpz_init(items.integers[i]);
    if (save_line_kind(line) == LINE_PRIME95) // a user's name or the time may come first
        line = strcasestr(line, "N=0x");
    bool ok = split_items(&items, line, error) && check_items(&items, saved, error) &&
              set_curve(saved, &items, error) && set_point(saved, &items, error);
    for (size_t i = 0; i < COUNT_OF(items.integers); i++)
        mpz_clear(items.integers[i]);
    return ok;
}

void save_line_write(FILE *stream, const mpz_t n, const struct parameters *bounds, const struct seed *seed,
                     const char *comment) {
    bool by_a = bounds->param == PARAM_BY_A;
    mpz_t curve;
    mpz_init_set_ui(curve, seed->sigma);
    if (by_a) {
        mpz_set_si(curve, -2);
        mpz_addmul_ui(curve, seed->d, 4);
        mpz_mod(curve, curve, n);
        gmp_fprintf(stream, "METHOD=ECM; ETYPE=1; A=%Zd; ", curve);
    } else {
        fprintf(stream, "METHOD=ECM; PARAM=%" PRIu64 "; SIGMA=%" PRIu64 "; ", bounds->param, seed->sigma);
    }
    gmp_fprintf(stream,
                "B1=%" PRIu64 "; N=%Zd; X=0x%Zx; CHECKSUM=%" PRIu64 "; PROGRAM=primefleet %s; COMMENT=%s;\n",
                bounds->b1, n, seed->x, checksum_of(n, by_a ? 0 : bounds->param, bounds->b1, curve, seed->x),
                PRIMEFLEET_VERSION, comment);
    mpz_clear(curve);
}
