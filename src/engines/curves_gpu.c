#include "engines/curves_gpu.h"

#include "engines/ladder_shape.h"

enum { WINDOW_LIMBS = 1024 }; // of the multiplier, that one launch can run through

struct gpu_curves {
    struct curves curves;
    struct gpu *gpu;
    struct gpu_kernel *kernel;
    struct gpu_grid grid;
    struct ladder_args args;
    void *window;
    mpz_t n;
    struct blob *mirror; // of the points on the device
};

static bool load(struct curves *curves, struct points points, struct error *error) {
    struct gpu_curves *self = (struct gpu_curves *)curves;
    points_copy(points_in(self->mirror, self->args.curves), points, self->n);
    return gpu_upload(self->gpu, self->args.points, self->mirror->bytes, self->mirror->size, error);
}

static bool store(struct curves *curves, struct points points, struct error *error) {
    struct gpu_curves *self = (struct gpu_curves *)curves;
    if (!gpu_download(self->gpu, self->mirror->bytes, self->args.points, self->mirror->size, error))
        return false;
    points_copy(points, points_in(self->mirror, self->args.curves), self->n);
    return true;
}

static bool advance(struct curves *curves, const mpz_t multiplier, struct range bits, struct error *error) {
    struct gpu_curves *self = (struct gpu_curves *)curves;
    for (uint64_t end = range_end(bits); end > bits.first;) {
        uint64_t end_limb = CEIL_DIV(end, GMP_NUMB_BITS);
        uint64_t first = MAX(bits.first, (end_limb - MIN(end_limb, WINDOW_LIMBS)) * GMP_NUMB_BITS);
        uint64_t first_limb = first / GMP_NUMB_BITS;
        self->args.low_bit = (unsigned)(first % GMP_NUMB_BITS);
        self->args.bits = (unsigned)(end - first);
        if (!gpu_upload(self->gpu, self->window, mpz_limbs_read(multiplier) + first_limb,
                        (end_limb - first_limb) * sizeof(mp_limb_t), error) ||
            !gpu_launch(self->gpu, self->kernel, self->grid, &self->args, error) ||
            !gpu_wait(self->gpu, error))
            return false;
        end = first;
    }
    return true;
}

static void close_curves(struct curves *curves) {
    struct gpu_curves *self = (struct gpu_curves *)curves;
    gpu_release(self->gpu, self->args.points);
    gpu_release(self->gpu, self->window);
    blob_release(self->mirror);
    mpz_clear(self->n);
    free(self);
}

static struct ladder_modulus modulus_of(const mpz_t n) {
    struct ladder_modulus modulus = {.inverse = 1};
    mpz_t four_n;
    mpz_init(four_n);
    mpz_mul_ui(four_n, n, 4);
    integer_write(modulus.n, sizeof modulus.n, n);
    integer_write(modulus.four_n, sizeof modulus.four_n, four_n);
    mpz_clear(four_n);
    for (int correct_bits = 1; correct_bits < 32; correct_bits *= 2) // Newton's iteration
        modulus.inverse *= 2 + modulus.n[0] * modulus.inverse;
    return modulus;
}

struct curves *curves_gpu_open(struct device *device, const mpz_t n, struct range sigmas,
                               struct error *error) {
    struct gpu_curves *self = allocate(1, sizeof *self);
    unsigned limbs = ladder_limbs(mpz_sizeinbase(n, 2));
    struct program program = ladder_program(limbs);
    self->curves = (struct curves){device->profile.card.name, load, store, advance, close_curves};
    self->gpu = device->gpu;
    self->grid = ladder_grid(&device->profile.card, limbs, sigmas.count);
    mpz_init_set(self->n, n);
    self->mirror = blob_new(sigmas.count * COORDINATES * ladder_width(limbs));
    self->window = gpu_allocate(self->gpu, WINDOW_LIMBS * sizeof(mp_limb_t), error);
    self->args = (struct ladder_args){.points = gpu_allocate(self->gpu, self->mirror->size, error),
                                      .multiplier = self->window,
                                      .first_sigma = (unsigned)sigmas.first,
                                      .curves = (unsigned)sigmas.count,
                                      .modulus = modulus_of(n)};
    if (self->window && self->args.points)
        self->kernel = gpu_kernel(self->gpu, &program, "ladder", error);
    if (self->kernel)
        return &self->curves;
    close_curves(&self->curves);
    return NULL;
}
