// Complex transforms in place on a GPU's stream, `count` at a time. Neither direction scales its output.
#pragma once

#include "gpu/gpu.h"

// The sign in the exponent of the roots.
enum fft_direction { FFT_FORWARD = -1, FFT_INVERSE = 1 };

struct fft *fft_open(struct gpu *gpu, uint64_t points, size_t count, struct error *error);
bool fft_launch(struct fft *fft, void *data, enum fft_direction direction, struct error *error);
void fft_close(struct fft *fft); // accepts NULL

// Timings hold for one version of the library.
bool fft_version(int *version, struct error *error);
