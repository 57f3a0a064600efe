#include "engines/cards.h"

#include "engines/curves_gpu.h"
#include "engines/length_choice.h"
#include "engines/transform_layout.h"
#include "gpu/compiler.h"

bool cards_count(int *count, struct error *error) {
    return gpu_count(count, error);
}

bool cards_describe(struct gpu_card *card, int index, struct error *error) {
    return gpu_describe(card, index, error);
}

static struct ring *open_ring(struct device *device, const struct ring_request *request,
                              struct error *error) {
    return transform_least_length(request) ? ring_open_fastest(device, request, error)
                                           : ring_gmp_open(request);
}

static struct curves *open_curves(struct device *device, const struct curves_request *request,
                                  struct error *error) {
    if (!curves_suit_gpu(&device->profile, request_bits(request), request_curves(request)))
        return curves_gmp_open(request);
    struct curves_shape shape = shape_for(&device->profile.card, request_bits(request),
                                          request_curves(request), request->group_count > 1);
    return curves_gpu_open(device, request, shape, error);
}

static void close_card(struct device *device) {
    gpu_close(device->gpu);
}

bool cards_open(struct device *device, int index, struct error *error) {
    struct profile profile = {.has_gpu = true};
    struct gpu *gpu = gpu_open(index, error);
    if (!gpu)
        return false;
    if (!gpu_describe(&profile.card, index, error) || !gpu_free_memory(gpu, &profile.memory, error)) {
        gpu_close(gpu);
        return false;
    }
    *device = (struct device){profile, gpu, open_ring, open_curves, close_card};
    return true;
}

static bool compile(struct program program, int architecture, struct error *error) {
    struct text code = {0};
    bool ok = program_build(&code, &program, architecture, error);
    text_clear(&code);
    return ok;
}

static bool compile_shape(struct curves_shape shape, int architecture, struct error *error) {
    return !shape.limbs || (compile(shape_program(shape, true), architecture, error) &&
                            compile(shape_program(shape, false), architecture, error));
}

bool cards_compile(int architecture, const uint64_t *sizes, size_t count, struct error *error) {
    bool ok = true;
    for (unsigned group = LEAST_GROUP; ok && group <= MOST_GROUP; group *= 2)
        ok = compile(transform_program(group, -1), architecture, error) &&
             compile(transform_program(group, +1), architecture, error);
    for (size_t i = 0; ok && i < count; i++) {
        ok = compile_shape(shape_with_team(sizes[i], 1, false), architecture, error);
        for (unsigned team = 1; ok && team <= WARP; team *= 2)
            ok = compile_shape(shape_with_team(sizes[i], team, true), architecture, error);
    }
    return ok;
}
