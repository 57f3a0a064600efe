// gpu/gpu.h on the host: two small cards whose kernels are the real ones, built by the host's C++ compiler.
// Linked in place of the CUDA layer, it lets the GPU engines, and the whole program, be tested anywhere.
#include "gpu/gpu.h"

#include <dlfcn.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "gpu/compiler.h"
#include "launch.h"

enum { CARDS = 2, SHARED_BYTES = 64 << 10, MEMORY_BYTES = 1 << 30 };

static const double HERTZ = 1e12; // so that all work seems to suit it

struct gpu {
    int index;
};

struct gpu_graph {
    gpu_launches *launches;
    void *context;
    unsigned repeats;
};

bool gpu_count(int *count, struct error *error) {
    (void)error;
    *count = CARDS;
    return true;
}

bool gpu_describe(struct gpu_card *card, int index, struct error *error) {
    *card = (struct gpu_card){"Twin GPU", "", 0, 1, SHARED_BYTES, SHARED_BYTES, MEMORY_BYTES, HERTZ};
    snprintf(card->uuid, sizeof card->uuid, "GPU-twin-%d", index);
    return index < CARDS || fail(error, "there is no such twin");
}

struct gpu *gpu_open(int index, struct error *error) {
    (void)error;
    struct gpu *gpu = allocate(1, sizeof *gpu);
    gpu->index = index;
    return gpu;
}

void gpu_close(struct gpu *gpu) {
    free(gpu);
}

bool gpu_free_memory(struct gpu *gpu, uint64_t *bytes, struct error *error) {
    (void)gpu, (void)error;
    *bytes = MEMORY_BYTES;
    return true;
}

void *gpu_stream(struct gpu *gpu) {
    return gpu;
}

void *gpu_allocate(struct gpu *gpu, size_t size, struct error *error) {
    (void)gpu, (void)error;
    return allocate(size, 1);
}

void gpu_release(struct gpu *gpu, const void *memory) {
    (void)gpu;
    free((void *)memory);
}

bool gpu_upload(struct gpu *gpu, void *to, const void *from, size_t size, struct error *error) {
    memcpy(to, from, size);
    return gpu_wait(gpu, error);
}

bool gpu_upload_soon(struct gpu *gpu, void *to, const void *from, size_t size, struct error *error) {
    return gpu_upload(gpu, to, from, size, error);
}

bool gpu_copy(struct gpu *gpu, void *to, const void *from, size_t size, struct error *error) {
    return gpu_upload(gpu, to, from, size, error);
}

bool gpu_download(struct gpu *gpu, void *to, const void *from, size_t size, struct error *error) {
    return gpu_upload(gpu, to, from, size, error);
}

bool gpu_wait(struct gpu *gpu, struct error *error) {
    (void)gpu, (void)error;
    return true;
}

static char *library_path(const struct program *program) {
    return format_string("%s/%s.so", TWIN_LIBRARIES, key_hex(program_key(program)).chars);
}

bool program_compile(struct text *code, const struct program *program, int architecture,
                     struct error *error) {
    (void)code, (void)architecture;
    struct text source = program_source(program);
    char *path = library_path(program), *input = file_draft_name(path), *output = file_draft_name(path);
    char *command[] = {TWIN_COMPILER, "-std=c++17",  "-O1",  "-fno-strict-aliasing",
                       "-shared",     "-fPIC",       "-I",   TWIN_HEADERS,
                       "-iquote",     KERNEL_FOLDER, "-x",   "c++",
                       input,         "-o",          output, NULL};
    pid_t compiler;
    int status;
    bool ok = file_replace(input, &source, error) &&
              ((posix_spawnp(&compiler, command[0], NULL, NULL, command, environ) == 0 &&
                waitpid(compiler, &status, 0) == compiler && status == 0) ||
               fail(error, "cannot compile %s for the host", program->file)) &&
              file_publish(output, path, error) && file_remove(input, error);
    free(output);
    free(input);
    free(path);
    text_clear(&source);
    return ok;
}

bool program_build(struct text *code, const struct program *program, int architecture, struct error *error) {
    char *path = library_path(program);
    bool ok = file_exists(path) || program_compile(code, program, architecture, error);
    free(path);
    return ok;
}

struct gpu_kernel *gpu_kernel(struct gpu *gpu, const struct program *program, const char *name,
                              struct error *error) {
    (void)gpu;
    if (!program_build(NULL, program, 0, error))
        return NULL;
    char *path = library_path(program);
    void *library = dlopen(path, RTLD_NOW), *kernel = library ? dlsym(library, name) : NULL;
    if (!kernel)
        error_set(error, FAULT_NONE, "%s", dlerror());
    free(path);
    return kernel;
}

bool gpu_launch(struct gpu *gpu, struct gpu_kernel *kernel, struct gpu_grid grid, const void *args,
                struct error *error) {
    (void)gpu;
    struct twin_grid shape = {grid.blocks, grid.rows, grid.threads, (unsigned)grid.shared_bytes};
    return (grid.blocks && grid.shared_bytes <= SHARED_BYTES && ((twin_kernel *)kernel)(args, &shape)) ||
           fail(error, "a card would refuse this launch");
}

struct gpu_graph *gpu_graph_record(struct gpu *gpu, gpu_launches *launches, void *context, unsigned repeats,
                                   struct error *error) {
    (void)gpu, (void)error;
    struct gpu_graph *graph = allocate(1, sizeof *graph);
    *graph = (struct gpu_graph){launches, context, repeats};
    return graph;
}

bool gpu_graph_replay(struct gpu *gpu, struct gpu_graph *graph, struct error *error) {
    (void)gpu;
    for (unsigned i = 0; i < graph->repeats; i++)
        if (!graph->launches(graph->context, error))
            return false;
    return true;
}

void gpu_graph_release(struct gpu_graph *graph) {
    free(graph);
}
