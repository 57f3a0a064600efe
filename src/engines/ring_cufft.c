// Products that wrap around the top of k*2^n come out divided by k, so the carry step multiplies by k.
// To cancel that, a value x is held as y = x / k: one squaring takes it to k y^2 = x^2 / k.
#include "engines/ring_cufft.h"

#include <string.h>

#include "engines/fft.h"
#include "engines/transform_tables.h"

enum {
    LONG_GRAPH = 32,   // squarings
    STRETCH = 1 << 20, // digits that cross the bus at a time
    JOIN_THREADS = 32, // few, to spread the scattered reads of join_blocks over all multiprocessors
};

enum { LOAD_DIGITS, STORE_DIGITS, SQUARE_POINTS, MULTIPLY_POINTS, CARRY_BLOCKS, JOIN_BLOCKS, KERNELS };
static const char *const KERNEL_NAMES[] = {"load_digits",     "store_digits", "square_points",
                                           "multiply_points", "carry_blocks", "join_blocks"};

struct cufft_ring {
    struct ring ring;
    struct gpu *gpu;
    struct layout *layouts;
    unsigned count, group, arrays;
    struct point *slots;
    struct transform_args args;
    struct gpu_kernel *kernels[KERNELS];
    struct fft *fft;
    struct gpu_graph *short_graph, *long_graph; // recorded with args.addend
    int32_t *stretch;
};

static struct point *slot_data(const struct cufft_ring *self, unsigned slot) {
    return self->slots + (size_t)slot * self->count * (self->args.words / 2);
}

static bool launch(struct cufft_ring *self, int kernel, unsigned slot, struct error *error) {
    struct transform_args args = self->args;
    args.data = slot_data(self, slot);
    struct gpu_grid grid = {args.blocks, kernel == LOAD_DIGITS || kernel == STORE_DIGITS ? 1 : self->count,
                            TRANSFORM_THREADS, 0};
    if (kernel == SQUARE_POINTS || kernel == MULTIPLY_POINTS)
        grid.blocks = args.words / 4 / TRANSFORM_THREADS + 1;
    if (kernel == JOIN_BLOCKS)
        grid = (struct gpu_grid){CEIL_DIV(args.blocks, JOIN_THREADS), self->count, JOIN_THREADS, 0};
    return gpu_launch(self->gpu, self->kernels[kernel], grid, &args, error);
}

// y = (x + m N) / k, for the m in [0, k) that makes the division exact.
static void divide_by_k(mpz_t y, const mpz_t x, const struct number *modulus) {
    uint64_t k = mpz_get_ui(modulus->k), rest = mpz_fdiv_ui(x, k);
    number_value(y, modulus);
    mpz_mul_ui(y, y, modulus->c > 0 ? (k - rest) % k : rest);
    mpz_add(y, y, x);
    mpz_divexact_ui(y, y, k);
}

// It also clears the round-off.
static bool shift_addend(struct ring *ring, size_t member, uint64_t shift, struct error *error) {
    struct cufft_ring *self = (struct cufft_ring *)ring;
    struct transform_member fresh = transform_member_of(&self->layouts[member], self->group);
    fresh.shift = (unsigned)shift;
    if (shift)
        double_shift(&fresh, self->args.words);
    return gpu_upload(self->gpu, &self->args.members[member], &fresh, sizeof fresh, error);
}

static bool load(struct ring *ring, unsigned slot, size_t member, const mpz_t value, struct error *error) {
    struct cufft_ring *self = (struct cufft_ring *)ring;
    struct digit_stream stream = {.layout = &self->layouts[member]};
    bool ok = slot || shift_addend(ring, member, 0, error);
    mpz_t y;
    mpz_init(y);
    divide_by_k(y, value, stream.layout->modulus);
    for (uint64_t word = 0; ok && word < ring->length; word += STRETCH) {
        size_t count = MIN(STRETCH, ring->length - word);
        digits_cut(&stream, self->stretch, count, y);
        ok = gpu_upload(self->gpu, self->args.digits + word, self->stretch, count * sizeof *self->stretch,
                        error);
    }
    mpz_clear(y);
    self->args.member = (unsigned)member;
    return ok && launch(self, LOAD_DIGITS, slot, error);
}

static bool store(struct ring *ring, unsigned slot, size_t member, mpz_t value, struct error *error) {
    struct cufft_ring *self = (struct cufft_ring *)ring;
    struct digit_stream stream = {.layout = &self->layouts[member]};
    self->args.member = (unsigned)member;
    if (!launch(self, STORE_DIGITS, slot, error))
        return false;
    for (uint64_t word = 0; word < ring->length; word += STRETCH) {
        size_t count = MIN(STRETCH, ring->length - word);
        if (!gpu_download(self->gpu, self->stretch, self->args.digits + word, count * sizeof *self->stretch,
                          error))
            return false;
        digits_join(&stream, value, self->stretch, count);
    }
    mpz_mul(value, value, stream.layout->modulus->k);
    number_reduce(value, stream.layout->modulus);
    return true;
}

static bool launch_product(struct cufft_ring *self, int kernel, unsigned slot, struct error *error) {
    return fft_launch(self->fft, slot_data(self, slot), FFT_FORWARD, error) &&
           launch(self, kernel, slot, error) &&
           fft_launch(self->fft, slot_data(self, slot), FFT_INVERSE, error) &&
           launch(self, CARRY_BLOCKS, slot, error) && launch(self, JOIN_BLOCKS, slot, error);
}

static bool launch_squaring(void *context, struct error *error) {
    return launch_product(context, SQUARE_POINTS, 0, error);
}

static bool copy(struct ring *ring, unsigned to, unsigned from, struct error *error) {
    struct cufft_ring *self = (struct cufft_ring *)ring;
    return gpu_copy(self->gpu, slot_data(self, to), slot_data(self, from),
                    sizeof(double) * self->args.words * self->count, error);
}

static bool multiply(struct ring *ring, unsigned slot, unsigned by, struct error *error) {
    struct cufft_ring *self = (struct cufft_ring *)ring;
    const unsigned spare = self->arrays - 1;
    const struct transform_args for_squarings = self->args;
    self->args.factor = slot_data(self, spare);
    self->args.addend = self->args.squaring = 0;
    bool ok = copy(ring, spare, by, error) &&
              fft_launch(self->fft, slot_data(self, spare), FFT_FORWARD, error) &&
              launch_product(self, MULTIPLY_POINTS, slot, error);
    self->args = for_squarings;
    return ok;
}

static void release_graphs(struct cufft_ring *self) {
    gpu_graph_release(self->short_graph);
    gpu_graph_release(self->long_graph);
    self->short_graph = self->long_graph = NULL;
}

static bool replay(struct cufft_ring *self, struct gpu_graph **graph, unsigned squarings, uint64_t times,
                   struct error *error) {
    if (times && !*graph)
        *graph = gpu_graph_record(self->gpu, launch_squaring, self, squarings, error);
    for (uint64_t i = 0; i < times; i++)
        if (!*graph || !gpu_graph_replay(self->gpu, *graph, error))
            return false;
    return true;
}

static bool square(struct ring *ring, uint64_t times, int addend, struct error *error) {
    struct cufft_ring *self = (struct cufft_ring *)ring;
    if (addend != self->args.addend) // a graph that is still queued is freed once it has run
        release_graphs(self);
    self->args.addend = addend;
    return replay(self, &self->long_graph, LONG_GRAPH, times / LONG_GRAPH, error) &&
           replay(self, &self->short_graph, 1, times % LONG_GRAPH, error);
}

static bool read_roundoff(struct ring *ring, double *roundoff, struct error *error) {
    struct cufft_ring *self = (struct cufft_ring *)ring;
    struct transform_member *members = allocate(self->count, sizeof *members);
    bool ok = gpu_download(self->gpu, members, self->args.members, self->count * sizeof *members, error);
    uint64_t bits = 0;
    for (size_t i = 0; i < self->count; i++)
        bits = MAX(bits, (uint64_t)members[i].roundoff << 32);
    memcpy(roundoff, &bits, sizeof bits);
    free(members);
    return ok;
}

static void close_ring(struct ring *ring) {
    struct cufft_ring *self = (struct cufft_ring *)ring;
    struct error ignored; // what is still queued is no longer wanted, but uses the memory
    gpu_wait(self->gpu, &ignored);
    release_graphs(self);
    fft_close(self->fft);
    transform_tables_release(self->gpu, &self->args);
    gpu_release(self->gpu, self->slots);
    gpu_release(self->gpu, self->args.members);
    gpu_release(self->gpu, self->args.carries);
    gpu_release(self->gpu, self->args.digits);
    free(self->stretch);
    free(self->layouts);
    free(self);
}

static bool set_up(struct cufft_ring *self, struct error *error) {
    struct transform_args *args = &self->args;
    struct program program = transform_program(self->group, self->layouts->modulus->c);
    for (int i = 0; i < KERNELS; i++) {
        self->kernels[i] = gpu_kernel(self->gpu, &program, KERNEL_NAMES[i], error);
        if (!self->kernels[i])
            return false;
    }
    self->slots = gpu_allocate(self->gpu, sizeof(double) * args->words * self->count * self->arrays, error);
    args->members = gpu_allocate(self->gpu, sizeof *args->members * self->count, error);
    args->carries = gpu_allocate(self->gpu, sizeof *args->carries * args->blocks * self->count, error);
    args->digits = gpu_allocate(self->gpu, sizeof *args->digits * args->words, error);
    if (!self->slots || !args->members || !args->carries || !args->digits ||
        !transform_tables_upload(self->gpu, args, self->layouts, self->count, self->group, error))
        return false;
    self->fft = fft_open(self->gpu, args->words / 2, self->count, error);
    return self->fft != NULL;
}

struct ring *ring_cufft_open(struct device *device, const struct ring_request *request, uint64_t length,
                             struct error *error) {
    struct cufft_ring *self = allocate(1, sizeof *self);
    self->ring = (struct ring){device->profile.card.name,
                               length,
                               load,
                               store,
                               square,
                               shift_addend,
                               copy,
                               multiply,
                               read_roundoff,
                               close_ring};
    self->gpu = device->gpu;
    self->count = (unsigned)request->count;
    self->group = transform_group(request, length);
    self->arrays = transform_arrays(request);
    self->args.squaring = true;
    self->args.words = (unsigned)length;
    self->args.blocks = CEIL_DIV(self->args.words, TRANSFORM_THREADS * self->group);
    self->stretch = allocate(MIN(STRETCH, length), sizeof *self->stretch);
    self->layouts = allocate(request->count, sizeof *self->layouts);
    for (size_t member = 0; member < request->count; member++)
        self->layouts[member] = layout_of(&request->moduli[member], length);
    if (set_up(self, error))
        return &self->ring;
    close_ring(&self->ring);
    return NULL;
}
