#include "gpu/program.h"

#include <string.h>

#include "base/memory.h"

// clang-format off
#define KERNEL_FILES(X) \
    X(device, cuh) \
    X(chains, cuh) X(solo, cuh) X(team, cuh) X(cells, cuh) X(curves_args, h) X(ladder, cu) X(products, cu) \
    X(words, cuh) X(transform_args, h) X(transform, cu)
// clang-format on

#define EMBED(name, extension)                                                                               \
    __asm__(".pushsection .rodata\nsource_of_" #name ": .incbin \"kernels/" #name "." #extension             \
            "\"\n.byte 0\n.popsection");                                                                     \
    extern const char source_of_##name[];
#define NAME(name, extension) #name "." #extension,
#define SOURCE(name, extension) source_of_##name,

KERNEL_FILES(EMBED)
static const char *const NAMES[] = {KERNEL_FILES(NAME)};
static const char *const SOURCES[] = {KERNEL_FILES(SOURCE)};

const struct kernel_files KERNEL_SOURCES = {COUNT_OF(NAMES), NAMES, SOURCES};

struct text program_source(const struct program *program) {
    struct text source = {0};
    for (size_t i = 0; i < COUNT_OF(program->sizes) && program->sizes[i].name; i++)
        text_printf(&source, "#define %s (%d)\n", program->sizes[i].name, program->sizes[i].value);
    text_printf(&source, "#include \"%s\"\n", program->file);
    return source;
}

struct key program_key(const struct program *program) {
    struct text all = program_source(program);
    for (size_t i = 0; i < COUNT_OF(SOURCES); i++)
        text_append(&all, SOURCES[i], strlen(SOURCES[i]));
    struct key key = key_of(all.chars, all.length);
    text_clear(&all);
    return key;
}
