#include "methods/ecm/seeds.h"

#include "base/row.h"
#include "methods/ecm/state.h"

void seed_init(struct seed *seed) {
    seed->sigma = 0;
    mpz_inits(seed->x, seed->z, seed->d, NULL);
}

void seed_clear(struct seed *seed) {
    mpz_clears(seed->x, seed->z, seed->d, NULL);
}

void seeds_free(struct seeds *seeds) {
    if (!seeds)
        return;
    FOR_EACH(seed, seeds->list)
        seed_clear(seed);
    free(seeds->list.items);
    free(seeds);
}

static int by_sigma(const void *a, const void *b) {
    return COMPARE(((const struct seed *)a)->sigma, ((const struct seed *)b)->sigma);
}

static void keep_distinct(struct seeds *seeds, size_t first, size_t end) {
    struct seed *items = seeds->list.items;
    size_t kept = 0;
    for (size_t i = 0; i < seeds->list.count; i++) {
        if (first <= i && i < end && (!kept || items[kept - 1].sigma != items[i].sigma))
            items[kept++] = items[i];
        else
            seed_clear(&items[i]);
    }
    seeds->list.count = kept;
}

void seeds_sort(struct seeds *seeds) {
    SORT(seeds->list, by_sigma);
    keep_distinct(seeds, 0, seeds->list.count);
}

void seeds_keep_part(struct seeds *seeds, uint64_t index, uint64_t parts) {
    keep_distinct(seeds, seeds->list.count * index / parts, seeds->list.count * (index + 1) / parts);
}

struct key seeds_key(const struct seeds *seeds) {
    struct key key = {0};
    FOR_EACH(seed, seeds->list) {
        struct text row = {0};
        key_put(&row, "before", key);
        row_put_count(&row, "sigma", seed->sigma);
        row_put_integer(&row, "x", seed->x, 16);
        row_put_integer(&row, "z", seed->z, 16);
        key = key_of(row.chars, row.length);
        text_clear(&row);
    }
    return key;
}

struct ranges seeds_sigmas(const struct seeds *seeds) {
    struct ranges sigmas = {0};
    FOR_EACH(seed, seeds->list)
        ranges_add(&sigmas, (struct range){seed->sigma, 1});
    return sigmas;
}

struct blob *seeds_state(const struct seeds *seeds, const struct piece *piece) {
    const struct seed *first = bsearch(&(struct seed){.sigma = piece->items.first}, seeds->list.items,
                                       seeds->list.count, sizeof *first, by_sigma);
    struct blob *blob = state_new(piece);
    struct state state = state_in(blob, piece);
    mpz_t n, value;
    mpz_inits(n, value, NULL);
    number_value(n, &piece->number);
    for (size_t curve = 0; curve < state.curves; curve++) {
        const mpz_srcptr values[] = {
            [X1] = first[curve].x, [Z1] = first[curve].z, [CURVE_D] = first[curve].d};
        for (enum field field = X1; field < COUNT_OF(values); field++) {
            if (values[field]) {
                mpz_mod(value, values[field], n);
                state_set(state, curve, field, value);
            }
        }
    }
    mpz_clears(n, value, NULL);
    return blob;
}
