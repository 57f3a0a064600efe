// A program is a file of kernels/, embedded in the binary, with the sizes to compile it for.
#pragma once

#include "base/key.h"

struct program {
    const char *file;
    struct {
        const char *name;
        int value;
    } sizes[4];
};

// Changes with the sizes and with the text of any kernel.
struct key program_key(const struct program *program);

// What a compiler is given: the sizes, and a line that includes the file.
struct text program_source(const struct program *program);

extern const struct kernel_files {
    int count;
    const char *const *names, *const *texts;
} KERNEL_SOURCES;
