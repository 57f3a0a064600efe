#include "engines/fft.h"

#include <cufft.h>

#include "base/memory.h"
#include "base/note.h"

_Static_assert(FFT_FORWARD == CUFFT_FORWARD && FFT_INVERSE == CUFFT_INVERSE,
               "directions are passed on as they are");

struct fft {
    cufftHandle plan;
};

static bool succeeded(cufftResult result, const char *call, struct error *error) {
    if (result == CUFFT_ALLOC_FAILED)
        return fail(error, "%s failed: the GPU is out of memory", call);
    return result == CUFFT_SUCCESS || fail(error, "%s failed with cuFFT error %d", call, (int)result);
}

#define CUFFT(function, ...) succeeded(function(__VA_ARGS__), #function, error)

struct fft *fft_open(struct gpu *gpu, uint64_t points, size_t count, struct error *error) {
    cufftHandle plan;
    if (!CUFFT(cufftCreate, &plan))
        return NULL;
    struct fft *fft = allocate(1, sizeof *fft);
    fft->plan = plan;
    long long size = (long long)points;
    size_t work_bytes;
    if (CUFFT(cufftMakePlanMany64, plan, 1, &size, NULL, 1, size, NULL, 1, size, CUFFT_Z2Z, (long long)count,
              &work_bytes) &&
        CUFFT(cufftSetStream, plan, gpu_stream(gpu)))
        return fft;
    fft_close(fft);
    return NULL;
}

bool fft_launch(struct fft *fft, void *data, enum fft_direction direction, struct error *error) {
    return CUFFT(cufftExecZ2Z, fft->plan, data, data, direction);
}

void fft_close(struct fft *fft) {
    struct error error;
    if (fft && !succeeded(cufftDestroy(fft->plan), "cufftDestroy", &error))
        note("%s", error.text);
    free(fft);
}

bool fft_version(int *version, struct error *error) {
    return CUFFT(cufftGetVersion, version);
}
