#include "gpu/driver.h"

#include <dlfcn.h>
#include <stdlib.h>

#include "base/note.h"

struct cuda_driver cuda_driver;

bool cuda_succeeded(CUresult result, const char *call, struct error *error) {
    const char *reason;
    if (result == CUDA_SUCCESS)
        return true;
    if (cuda_driver.cuGetErrorString(result, &reason) != CUDA_SUCCESS)
        reason = "unknown error";
    return fail(error, "%s failed: %s (CUDA error %d)", call, reason, (int)result);
}

void cuda_note_failure(CUresult result, const char *call) {
    struct error error;
    if (!cuda_succeeded(result, call, &error))
        note("%s", error.text);
}

// cuda.h turns most names into versioned ones, such as cuMemAlloc_v2, and those are the ones to look up.
#define QUOTED(name) #name
#define LOOK_UP(function)                                                                                    \
    if (!(cuda_driver.function = (__typeof__(function) *)dlsym(library, QUOTED(function))))                  \
        missing = #function;

bool cuda_start(struct error *error) {
    static bool started;
    if (started)
        return true;
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library)
        return fail(error, "no NVIDIA driver is installed");
    const char *missing = NULL;
    DRIVER_FUNCTIONS(LOOK_UP)
    if (missing)
        return fail(error, "the NVIDIA driver is too old (it lacks %s); install one for CUDA 12.0 or later",
                    missing);
    setenv("CUDA_DEVICE_ORDER", "PCI_BUS_ID", 0); // number the cards as nvidia-smi does
    started = CUDA(cuInit, 0);
    return started;
}
