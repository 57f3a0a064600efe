// How the twin GPU calls a kernel that was compiled for the host.
#pragma once

#include <stdbool.h>

struct twin_grid {
    unsigned blocks, rows, threads, shared_bytes;
};

// False if the kernel does not allow so many threads.
typedef bool twin_kernel(const void *args, const struct twin_grid *grid);
