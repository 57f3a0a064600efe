#include "job/lineage.h"

#include "methods/ecm_odds.h"

struct lineage *lineage_of(struct lineages *all, const struct number *number) {
    struct key key = number_key(number);
    struct lineage *lineage = map_get(&all->by_number, key);
    if (!lineage) {
        lineage = allocate(1, sizeof *lineage);
        lineage->key = key;
        mpz_init(lineage->cofactor);
        number_value(lineage->cofactor, number);
        APPEND(all->list, lineage);
        map_put(&all->by_number, key, lineage);
    }
    return lineage;
}

struct lineage *lineage_current(struct lineage *lineage) {
    while (lineage->absorbed_by)
        lineage = lineage->absorbed_by;
    return lineage;
}

void lineages_clear(struct lineages *all) {
    FOR_EACH(entry, all->list) {
        struct lineage *lineage = *entry;
        FOR_EACH(divisor, lineage->divisors)
            mpz_clear(divisor);
        FOR_EACH(effort, lineage->efforts)
            ranges_clear(&effort->sigmas);
        free(lineage->divisors.items);
        free(lineage->efforts.items);
        mpz_clear(lineage->cofactor);
        free(lineage);
    }
    free(all->list.items);
    map_clear(&all->by_number);
}

static void remember(struct lineage *lineage, const mpz_t divisor) {
    mpz_t copy;
    mpz_init_set(copy, divisor);
    APPEND(lineage->divisors, *copy);
}

// Every curve of either ran modulo a multiple of what is left of both.
static void absorb(struct lineage *into, struct lineage *lineage) {
    FOR_EACH(divisor, lineage->divisors)
        remember(into, divisor);
    FOR_EACH(effort, lineage->efforts)
        ranges_add_all(lineage_sigmas(into, effort->b1, effort->b2), &effort->sigmas);
    lineage->absorbed_by = into;
}

void lineage_add_divisor(struct lineages *all, struct lineage *lineage, const mpz_t divisor) {
    remember(lineage, divisor);
    struct factors factors;
    factors_init(&factors, lineage->cofactor);
    if (factors_split(&factors, divisor)) {
        mpz_set(lineage->cofactor, factors.cofactor);
        lineage->primality = PRIMALITY_UNKNOWN;
        struct key key = integer_key(lineage->cofactor);
        struct lineage *known = map_get(&all->by_number, key);
        if (known)
            absorb(lineage_current(known), lineage);
        else
            map_put(&all->by_number, key, lineage);
    }
    factors_clear(&factors);
}

void lineage_init_factors(struct factors *factors, const struct lineage *lineage,
                          const struct number *number) {
    mpz_t value;
    mpz_init(value);
    number_value(value, number);
    factors_init_around(factors, value, lineage->cofactor);
    FOR_EACH(divisor, lineage->divisors)
        factors_split(factors, divisor);
    mpz_clear(value);
}

struct ranges *lineage_sigmas(struct lineage *lineage, uint64_t b1, uint64_t b2) {
    FOR_EACH(effort, lineage->efforts)
        if (effort->b1 == b1 && effort->b2 == b2)
            return &effort->sigmas;
    APPEND(lineage->efforts, (struct effort){.b1 = b1, .b2 = b2});
    return &lineage->efforts.items[lineage->efforts.count - 1].sigmas;
}

static double expected_finds(const struct lineage *lineage, double digits) {
    double finds = 0;
    FOR_EACH(effort, lineage->efforts)
        finds += (double)ranges_size(&effort->sigmas) * ecm_chance(effort->b1, digits);
    return finds;
}

double lineage_t_level(const struct lineage *lineage) {
    double low = 0, high = 128;
    while (high - low > 0.01) {
        double middle = (low + high) / 2;
        *(expected_finds(lineage, middle) >= 1 ? &low : &high) = middle;
    }
    return low;
}

bool lineage_can_use(const struct lineage *lineage, const struct number *modulus) {
    mpz_t value;
    mpz_init(value);
    number_value(value, modulus);
    bool usable = mpz_divisible_p(value, lineage->cofactor);
    mpz_clear(value);
    return usable;
}
