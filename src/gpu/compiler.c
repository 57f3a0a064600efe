#include "gpu/compiler.h"

#include <nvrtc.h>

#include "base/memory.h"
#include "base/note.h"
#include "gpu/cache.h"

static bool succeeded(nvrtcResult result, const char *call, struct error *error) {
    return result == NVRTC_SUCCESS || fail(error, "%s failed: %s", call, nvrtcGetErrorString(result));
}

#define NVRTC(function, ...) succeeded(function(__VA_ARGS__), #function, error)

static bool explain_failure(nvrtcProgram compiler, struct error *error) {
    size_t size;
    if (!NVRTC(nvrtcGetProgramLogSize, compiler, &size))
        return false;
    char *log = allocate(size + 1, 1);
    if (NVRTC(nvrtcGetProgramLog, compiler, log))
        error_set(error, FAULT_NONE, "%s", log);
    free(log);
    return false;
}

static bool take_code(struct text *code, nvrtcProgram compiler, struct error *error) {
    size_t size;
    if (!NVRTC(nvrtcGetCUBINSize, compiler, &size))
        return false;
    text_clear(code);
    *code = (struct text){.chars = allocate(size + 1, 1), .length = size, .capacity = size + 1};
    return NVRTC(nvrtcGetCUBIN, compiler, code->chars);
}

static char *cache_name(const struct program *program, int architecture) {
    return format_string("sm_%d/%s-%s", architecture, program->file, key_hex(program_key(program)).chars);
}

bool program_compile(struct text *code, const struct program *program, int architecture,
                     struct error *error) {
    note("compiling %s (%s = %d, %s = %d) for sm_%d; this takes a few seconds, once", program->file,
         program->sizes[0].name, program->sizes[0].value, program->sizes[1].name, program->sizes[1].value,
         architecture);
    struct text source = program_source(program);
    char *target = format_string("--gpu-architecture=sm_%d", architecture),
         *name = cache_name(program, architecture);
    const char *options[] = {target, "--std=c++17"};
    nvrtcProgram compiler;
    bool ok = NVRTC(nvrtcCreateProgram, &compiler, source.chars, "program.cu", KERNEL_SOURCES.count,
                    KERNEL_SOURCES.texts, KERNEL_SOURCES.names);
    if (ok) {
        ok = nvrtcCompileProgram(compiler, (int)COUNT_OF(options), options) == NVRTC_SUCCESS
                 ? take_code(code, compiler, error)
                 : explain_failure(compiler, error);
        ok = NVRTC(nvrtcDestroyProgram, &compiler) && ok;
    }
    if (ok)
        cache_write(name, code);
    free(name);
    free(target);
    text_clear(&source);
    return ok || fail_within(error, "cannot compile %s for sm_%d", program->file, architecture);
}

bool program_build(struct text *code, const struct program *program, int architecture, struct error *error) {
    char *name = cache_name(program, architecture);
    bool cached = cache_read(code, name);
    free(name);
    return cached || program_compile(code, program, architecture, error);
}
