#include "engines/cards.h"

#include "engines/curves_gpu.h"
#include "engines/ladder_shape.h"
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

static struct curves *open_curves(struct device *device, const mpz_t n, struct range sigmas,
                                  struct error *error) {
    return ladder_limbs(mpz_sizeinbase(n, 2)) ? curves_gpu_open(device, n, sigmas, error)
                                              : curves_gmp_open(n, sigmas);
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

bool cards_compile(int architecture, const uint64_t *sizes, size_t count, struct error *error) {
    bool ok = true;
    for (unsigned group = LEAST_GROUP; ok && group <= MOST_GROUP; group *= 2)
        ok = compile(transform_program(group, -1), architecture, error) &&
             compile(transform_program(group, +1), architecture, error);
    for (size_t i = 0; ok && i < count; i++)
        ok = !ladder_limbs(sizes[i]) || compile(ladder_program(ladder_limbs(sizes[i])), architecture, error);
    for (unsigned limbs = ladder_limbs(1); ok && !count && limbs <= LADDER_MOST_LIMBS; limbs++)
        ok = compile(ladder_program(limbs), architecture, error);
    return ok;
}
