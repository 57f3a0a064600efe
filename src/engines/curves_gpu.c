#include "engines/curves_gpu.h"

#include <string.h>

enum {
    WINDOW_LIMBS = 1024,     // of the multiplier, that one launch can run through
    WINDOW_PRODUCTS = 65536, // and of a list of products
};

struct gpu_curves {
    struct curves curves;
    struct device *device;
    struct curves_shape shape;
    struct curves_args args;
    struct gpu_kernel *kernels[2]; // for products and for the ladder
    void *window;
    uint32_t *cell;           // the host's copy of one, laid out as on the device
    struct product *products; // and of the window
};

static size_t cell_limbs(const struct gpu_curves *self) {
    return (size_t)self->args.warps * self->shape.limbs * WARP;
}

static void transpose(struct gpu_curves *self, bool to_cell) {
    const unsigned team = self->shape.team, limbs = self->shape.limbs;
    for (size_t thread = 0; thread < (size_t)self->args.curves * team; thread++) {
        uint32_t *spread = self->cell + thread / WARP * limbs * WARP + thread % WARP;
        uint8_t *plain = self->curves.column + thread / team * self->curves.width + thread % team * limbs * 4;
        for (size_t i = 0; i < limbs; i++) {
            if (to_cell)
                memcpy(&spread[i * WARP], plain + 4 * i, 4);
            else
                memcpy(plain + 4 * i, &spread[i * WARP], 4);
        }
    }
}

static bool load(struct curves *curves, unsigned cell, struct error *error) {
    struct gpu_curves *self = (struct gpu_curves *)curves;
    transpose(self, true);
    return gpu_upload(self->device->gpu, self->args.cells + cell * cell_limbs(self), self->cell,
                      cell_limbs(self) * sizeof *self->cell, error);
}

static bool store(struct curves *curves, unsigned cell, struct error *error) {
    struct gpu_curves *self = (struct gpu_curves *)curves;
    if (!gpu_download(self->device->gpu, self->cell, self->args.cells + cell * cell_limbs(self),
                      cell_limbs(self) * sizeof *self->cell, error))
        return false;
    transpose(self, false);
    return true;
}

static bool prepare(struct curves *curves, bool to_climb, struct error *error) {
    struct gpu_curves *self = (struct gpu_curves *)curves;
    struct program program = shape_program(self->shape, to_climb);
    if (!self->kernels[to_climb])
        self->kernels[to_climb] =
            gpu_kernel(self->device->gpu, &program, to_climb ? "ladder" : "products", error);
    return self->kernels[to_climb] != NULL;
}

static bool launch(struct gpu_curves *self, bool ladder, const void *program, size_t size, struct range part,
                   struct error *error) {
    struct gpu *gpu = self->device->gpu;
    struct gpu_grid grid = shape_grid(&self->device->profile.card, self->shape, self->args.curves, ladder);
    self->args.first = (unsigned)part.first;
    self->args.count = (unsigned)part.count;
    return prepare(&self->curves, ladder, error) &&
           gpu_upload_soon(gpu, self->window, program, size, error) &&
           gpu_launch(gpu, self->kernels[ladder], grid, &self->args, error) && gpu_wait(gpu, error);
}

static bool climb(struct curves *curves, const mpz_t multiplier, struct range bits, struct error *error) {
    for (uint64_t end = range_end(bits); end > bits.first;) {
        uint64_t end_limb = CEIL_DIV(end, GMP_NUMB_BITS);
        uint64_t first = MAX(bits.first, (end_limb - MIN(end_limb, WINDOW_LIMBS)) * GMP_NUMB_BITS);
        uint64_t first_limb = first / GMP_NUMB_BITS;
        if (!launch((struct gpu_curves *)curves, true, mpz_limbs_read(multiplier) + first_limb,
                    (end_limb - first_limb) * sizeof(mp_limb_t),
                    (struct range){first % GMP_NUMB_BITS, end - first}, error))
            return false;
        end = first;
    }
    return true;
}

static bool uses(struct term term, unsigned cell) {
    return term.first == cell || (term.sign && term.second == cell);
}

// A product that the next one only multiplies in place, as stage 2 does its accumulator, stays in registers.
static void keep_in_registers(struct product *products, size_t count) {
    for (struct product *next = products + 1; next < products + count; next++)
        if (next->to == next[-1].to && next->left.first == next->to && !next->left.sign &&
            !uses(next->right, next->to))
            next[-1].to = next->left.first = CELL_LAST;
}

static bool run(struct curves *curves, const struct product *products, size_t count, struct error *error) {
    struct gpu_curves *self = (struct gpu_curves *)curves;
    for (size_t done = 0; done < count; done += WINDOW_PRODUCTS) {
        struct range part = {0, MIN(count - done, WINDOW_PRODUCTS)};
        memcpy(self->products, products + done, part.count * sizeof *products);
        keep_in_registers(self->products, part.count);
        if (!launch(self, false, self->products, part.count * sizeof *products, part, error))
            return false;
    }
    return true;
}

static void close_curves(struct curves *curves) {
    struct gpu_curves *self = (struct gpu_curves *)curves;
    gpu_release(self->device->gpu, self->args.cells);
    gpu_release(self->device->gpu, self->window);
    free(self->products);
    free(self->cell);
    free(curves->column);
    free(self);
}

static bool load_moduli(struct gpu_curves *self, const struct curves_request *request, struct error *error) {
    if (!self->shape.mixed) {
        integer_write(self->args.n, sizeof self->args.n, request->groups->n);
        self->args.inverse = 1;
        for (int correct_bits = 1; correct_bits < 32; correct_bits *= 2) // Newton's iteration
            self->args.inverse *= 2 + self->args.n[0] * self->args.inverse;
        return true;
    }
    for (size_t group = 0, curve = 0; group < request->group_count; group++)
        for (size_t i = 0; i < request->groups[group].curves; i++)
            column_set(&self->curves, curve++, request->groups[group].n);
    return load(&self->curves, CELL_MODULUS, error);
}

struct curves *curves_gpu_open(struct device *device, const struct curves_request *request,
                               struct curves_shape shape, struct error *error) {
    struct gpu_curves *self = allocate(1, sizeof *self);
    uint64_t count = request_curves(request), radix_bits = UINT64_C(32) * shape.team * shape.limbs;
    size_t width = integer_width(radix_bits);
    *self = (struct gpu_curves){
        .curves = {device->profile.card.name, radix_bits, allocate(count, width), width, load, store, climb,
                   run, prepare, close_curves},
        .device = device,
        .shape = shape,
        .args = {.warps = (unsigned)CEIL_DIV(count * shape.team, WARP), .curves = (unsigned)count},
        .products = allocate(WINDOW_PRODUCTS, sizeof *self->products),
    };
    self->cell = allocate(cell_limbs(self), sizeof *self->cell);
    self->args.program = self->window =
        gpu_allocate(device->gpu, WINDOW_PRODUCTS * sizeof *self->products, error);
    self->args.cells =
        gpu_allocate(device->gpu, request->cells * cell_limbs(self) * sizeof *self->cell, error);
    if (self->window && self->args.cells && load_moduli(self, request, error))
        return &self->curves;
    close_curves(&self->curves);
    return NULL;
}
