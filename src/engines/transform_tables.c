#include "engines/transform_tables.h"

#include <math.h>

#include "base/memory.h"

struct transform_member transform_member_of(const struct layout *layout, unsigned group) {
    uint64_t top = layout->length - 1;
    while (layout_first_bit(layout, top) > layout->modulus->n)
        top--;
    return (struct transform_member){.fraction = layout->fraction,
                                     .small_bits = layout->small_bits,
                                     .top_word = (int)(top % group),
                                     .top_shift = (int)(layout->modulus->n - layout_first_bit(layout, top)),
                                     .k = mpz_get_ui(layout->modulus->k),
                                     .n = (unsigned)layout->modulus->n};
}

// Moves a table to the device and frees it on the host.
static void *hand_over(struct gpu *gpu, void *table, size_t size, struct error *error) {
    void *copy = gpu_allocate(gpu, size, error);
    if (copy && !gpu_upload(gpu, copy, table, size, error)) {
        gpu_release(gpu, copy);
        copy = NULL;
    }
    free(table);
    return copy;
}

// Which word or point a table's entry is for: `columns` entries that are `stride` apart, then the same again
// one further on, and so on for `rows` rows.
struct table_shape {
    size_t columns, stride, rows;
};

static uint64_t place_of(struct table_shape shape, size_t entry) {
    return entry % shape.columns * shape.stride + entry / shape.columns;
}

static const struct weight *upload_weights(struct gpu *gpu, const struct layout *layouts, size_t count,
                                           struct table_shape shape, bool with_scale, struct error *error) {
    size_t entries = shape.columns * shape.rows;
    struct weight *table = allocate(count * entries, sizeof *table);
    for (size_t member = 0; member < count; member++) {
        const struct layout *layout = &layouts[member];
        long double scale = with_scale ? 2.0L * mpz_get_ui(layout->modulus->k) / layout->length : 1;
        for (size_t i = 0; i < entries; i++) {
            long double weight = layout_weight(layout, place_of(shape, i));
            table[member * entries + i] = (struct weight){(double)weight, (double)(scale / weight)};
        }
    }
    return hand_over(gpu, table, count * entries * sizeof *table, error);
}

// exp(-2 pi i (place + offset) / order)
static const struct point *upload_roots(struct gpu *gpu, uint64_t order, long double offset,
                                        struct table_shape shape, struct error *error) {
    size_t entries = shape.columns * shape.rows;
    struct point *table = allocate(entries, sizeof *table);
    for (size_t i = 0; i < entries; i++) {
        long double angle = -2 * M_PIl * (place_of(shape, i) + offset) / order;
        table[i] = (struct point){(double)cosl(angle), (double)sinl(angle)};
    }
    return hand_over(gpu, table, entries * sizeof *table, error);
}

bool transform_tables_upload(struct gpu *gpu, struct transform_args *args, const struct layout *layouts,
                             size_t count, unsigned group, struct error *error) {
    const size_t threads = TRANSFORM_THREADS, points = args->words / 2, pairs = group / 2;
    // The twist moves every root half a step on, so that they are the roots of y^points = -1.
    const long double root_offset = layouts->modulus->c > 0 ? 0.5L : 0;
    const struct table_shape block_words = {args->blocks, threads * group, 1},
                             offset_words = {threads, group, group},
                             block_pairs = {args->blocks, threads * pairs, 1},
                             offset_pairs = {threads, pairs, pairs},
                             block_points = {points / 2 / threads + 1, threads, 1},
                             offset_points = {threads, 1, 1};
    args->block_weights = upload_weights(gpu, layouts, count, block_words, true, error);
    args->offset_weights = upload_weights(gpu, layouts, count, offset_words, false, error);
    args->block_twists = upload_roots(gpu, 2 * points, 0, block_pairs, error);
    args->offset_twists = upload_roots(gpu, 2 * points, 0, offset_pairs, error);
    args->block_roots = upload_roots(gpu, points, root_offset, block_points, error);
    args->offset_roots = upload_roots(gpu, points, 0, offset_points, error);
    return args->block_weights && args->offset_weights && args->block_twists && args->offset_twists &&
           args->block_roots && args->offset_roots;
}

void transform_tables_release(struct gpu *gpu, const struct transform_args *args) {
    const void *tables[] = {args->block_weights, args->offset_weights, args->block_twists,
                            args->offset_twists, args->block_roots,    args->offset_roots};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        gpu_release(gpu, tables[i]);
}
