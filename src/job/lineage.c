#include "job/lineage.h"

#include "methods/ecm/ecm.h"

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
        free(lineage->credits.items);
        free(lineage->tasks.items);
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
        ranges_add_all(lineage_sigmas(into, &effort->bounds), &effort->sigmas);
    FOR_EACH(credit, lineage->credits)
        lineage_add_credit(into, *credit);
    FOR_EACH(task, lineage->tasks)
        APPEND(into->tasks, *task);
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

struct ranges *lineage_sigmas(struct lineage *lineage, const struct parameters *bounds) {
    struct parameters same = {.b1 = bounds->b1, .b2 = bounds->b2, .param = bounds->param}; // resumed or not
    FOR_EACH(effort, lineage->efforts)
        if (parameters_equal(&effort->bounds, &same))
            return &effort->sigmas;
    APPEND(lineage->efforts, (struct effort){.bounds = same});
    return &lineage->efforts.items[lineage->efforts.count - 1].sigmas;
}

bool lineage_has_credit(const struct lineage *lineage, struct credit credit) {
    FOR_EACH(held, lineage->credits)
        if (held->t_level >= credit.t_level && held->curves == credit.curves && held->b1 == credit.b1 &&
            held->b2 == credit.b2)
            return true;
    return false;
}

void lineage_add_credit(struct lineage *lineage, struct credit credit) {
    if (lineage_has_credit(lineage, credit))
        return;
    for (size_t i = lineage->credits.count; credit.t_level > 0 && i--;)
        if (lineage->credits.items[i].t_level > 0)
            REMOVE(lineage->credits, &lineage->credits.items[i]);
    APPEND(lineage->credits, credit);
}

// A t-level stands for the customary curves that reach it. Credited curves are taken to be of the least
// fruitful parametrization.
static struct work credited_work(const struct credit *credit) {
    struct work work = {{.b1 = credit->b1, .b2 = credit->b2, .param = PARAM_GPU}, (double)credit->curves};
    if (credit->t_level > 0) {
        work.bounds.b1 = ecm_customary_b1(credit->t_level);
        work.bounds.b2 = ecm_gmp_ecm_b2(work.bounds.b1);
        work.curves = 1 / ecm_chance(&work.bounds, credit->t_level);
    }
    return work;
}

static bool outranks(const struct parameters *a, const struct parameters *b) {
    return a->param == b->param && (a->b1 > b->b1 || (a->b1 == b->b1 && a->b2 > b->b2));
}

struct works lineage_works(const struct lineage *lineage) {
    struct works works = {0};
    FOR_EACH(effort, lineage->efforts) {
        struct ranges own = {0};
        ranges_add_all(&own, &effort->sigmas);
        FOR_EACH(other, lineage->efforts)
            if (outranks(&other->bounds, &effort->bounds))
                ranges_remove_all(&own, &other->sigmas);
        APPEND(works.list, (struct work){effort->bounds, (double)ranges_size(&own)});
        ranges_clear(&own);
    }
    FOR_EACH(credit, lineage->credits)
        APPEND(works.list, credited_work(credit));
    return works;
}

double lineage_t_level(const struct lineage *lineage) {
    struct works works = lineage_works(lineage);
    double level = ecm_t_level(&works);
    free(works.list.items);
    return level;
}

bool lineage_can_use(const struct lineage *lineage, const struct number *modulus) {
    mpz_t value;
    mpz_init(value);
    number_value(value, modulus);
    bool usable = mpz_divisible_p(value, lineage->cofactor);
    mpz_clear(value);
    return usable;
}
