// A GPU: its memory, and one stream of launches. A `struct gpu` belongs to the thread that opened it.
// Device memory is passed around as pointers that the host never follows.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"
#include "gpu/program.h"

struct gpu_card {
    char name[64], uuid[41];
    int architecture; // 90 for compute capability 9.0
    unsigned multiprocessors;
    size_t shared_per_block, shared_per_multiprocessor;
    uint64_t memory;
    double hertz;
};

// Fails, with the reason, unless there is at least one card.
bool gpu_count(int *count, struct error *error);
bool gpu_describe(struct gpu_card *card, int index, struct error *error);

struct gpu *gpu_open(int index, struct error *error);
void gpu_close(struct gpu *gpu);
bool gpu_free_memory(struct gpu *gpu, uint64_t *bytes, struct error *error);

// The stream, for libraries that launch kernels of their own.
void *gpu_stream(struct gpu *gpu);

// Zeroed memory.
void *gpu_allocate(struct gpu *gpu, size_t size, struct error *error);
void gpu_release(struct gpu *gpu, const void *memory); // accepts NULL

// Copies follow the launches before them and are complete on return.
bool gpu_upload(struct gpu *gpu, void *to, const void *from, size_t size, struct error *error);
bool gpu_download(struct gpu *gpu, void *to, const void *from, size_t size, struct error *error);

// An upload that need not be complete: `from` must stay as it is until the next wait.
bool gpu_upload_soon(struct gpu *gpu, void *to, const void *from, size_t size, struct error *error);

// Within the device, in its turn among the launches.
bool gpu_copy(struct gpu *gpu, void *to, const void *from, size_t size, struct error *error);

// Sleeps until all launches have ended.
bool gpu_wait(struct gpu *gpu, struct error *error);

// A kernel lasts as long as the gpu does. Its program is compiled if the cache lacks it.
struct gpu_kernel *gpu_kernel(struct gpu *gpu, const struct program *program, const char *name,
                              struct error *error);

struct gpu_grid {
    unsigned blocks, rows, threads;
    size_t shared_bytes;
};

// `args` is the kernel's one parameter, a structure; it is copied.
bool gpu_launch(struct gpu *gpu, struct gpu_kernel *kernel, struct gpu_grid grid, const void *args,
                struct error *error);

// A graph holds the launches that `repeats` calls of `launches` make, and replays them at little cost.
typedef bool gpu_launches(void *context, struct error *error);
struct gpu_graph *gpu_graph_record(struct gpu *gpu, gpu_launches *launches, void *context, unsigned repeats,
                                   struct error *error);
bool gpu_graph_replay(struct gpu *gpu, struct gpu_graph *graph, struct error *error);
void gpu_graph_release(struct gpu_graph *graph); // accepts NULL
