// engines/fft.h on the host: a plain mixed-radix transform, about as accurate as cuFFT.
#include "engines/fft.h"

#include <complex.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"

enum { MOST_RADIX = 7 };

struct fft {
    size_t points, count;
    double complex *roots, *input;
};

struct fft *fft_open(struct gpu *gpu, uint64_t points, size_t count, struct error *error) {
    (void)gpu, (void)error;
    struct fft *fft = allocate(1, sizeof *fft);
    *fft = (struct fft){points, count, allocate(points, sizeof *fft->roots),
                        allocate(points, sizeof *fft->input)};
    for (size_t i = 0; i < points; i++)
        fft->roots[i] = (double complex)cexpl(2 * M_PIl * I * i / points);
    return fft;
}

static double complex root(const struct fft *fft, size_t power, enum fft_direction direction) {
    double complex value = fft->roots[power % fft->points];
    return direction == FFT_FORWARD ? conj(value) : value;
}

// Transforms the points in[0], in[stride], ... into consecutive places of `out`.
static void transform(const struct fft *fft, double complex *out, const double complex *in, size_t stride,
                      enum fft_direction direction) {
    size_t size = fft->points / stride, radix = 2;
    if (size == 1) {
        *out = *in;
        return;
    }
    while (size % radix)
        radix++;
    size_t part = size / radix;
    for (size_t r = 0; r < radix; r++)
        transform(fft, out + r * part, in + r * stride, stride * radix, direction);
    for (size_t k = 0; k < part; k++) {
        double complex terms[MOST_RADIX];
        for (size_t r = 0; r < radix; r++)
            terms[r] = out[r * part + k];
        for (size_t place = k; place < size; place += part) {
            out[place] = terms[0];
            for (size_t r = 1; r < radix; r++)
                out[place] += terms[r] * root(fft, r * place * stride, direction);
        }
    }
}

bool fft_launch(struct fft *fft, void *data, enum fft_direction direction, struct error *error) {
    (void)error;
    for (size_t member = 0; member < fft->count; member++) {
        double complex *points = (double complex *)data + member * fft->points;
        memcpy(fft->input, points, fft->points * sizeof *points);
        transform(fft, points, fft->input, 1, direction);
    }
    return true;
}

void fft_close(struct fft *fft) {
    if (fft) {
        free(fft->roots);
        free(fft->input);
    }
    free(fft);
}

bool fft_version(int *version, struct error *error) {
    (void)error;
    *version = 0;
    return true;
}
