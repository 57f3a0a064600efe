#include "engines/length_choice.h"

#include <inttypes.h>
#include <math.h>

#include "base/clock.h"
#include "base/quantity.h"
#include "engines/fft.h"
#include "engines/ring_cufft.h"
#include "engines/transform_layout.h"
#include "gpu/cache.h"

enum { SQUARINGS = 32, TRIALS = 3 };
static const double WIDEST = 1.15; // times the least length

static bool time_ring(double *seconds, struct ring *ring, size_t members, struct error *error) {
    mpz_t three;
    mpz_init_set_ui(three, 3);
    bool ok = true;
    for (size_t member = 0; ok && member < members; member++)
        ok = ring->load(ring, 0, member, three, error);
    mpz_clear(three);
    *seconds = INFINITY;
    for (int trial = 0; ok && trial < TRIALS; trial++) { // the first also records the graph
        double start = clock_now();
        double roundoff;
        ok = ring->square(ring, SQUARINGS, 0, error) && ring->roundoff(ring, &roundoff, error);
        *seconds = fmin(*seconds, (clock_now() - start) / SQUARINGS);
    }
    return ok;
}

static bool time_length(double *seconds, struct device *device, const struct ring_request *request,
                        uint64_t length, struct error *error) {
    int version;
    if (!fft_version(&version, error))
        return false;
    const struct gpu_card *card = &device->profile.card;
    struct program program = transform_program(transform_group(request, length), request->moduli->c);
    double batch_class = round(log2((double)request->count)); // batches of like size share their timings
    struct text subject = {0}, timing = {0};
    text_printf(&subject, "%s %u %d %.0f %s", card->name, card->multiprocessors, version, batch_class,
                key_hex(program_key(&program)).chars);
    char *name = format_string("sm_%d/timings/%" PRIu64 "-%s", card->architecture, length,
                               key_hex(key_of(subject.chars, subject.length)).chars);
    bool ok = cache_read(&timing, name);
    if (ok) {
        *seconds = strtod(timing.chars, NULL);
    } else {
        struct ring *ring = ring_cufft_open(device, request, length, error);
        ok = ring && time_ring(seconds, ring, request->count, error);
        if (ring)
            ring->close(ring);
        if (ok) {
            text_printf(&timing, "%g", *seconds);
            cache_write(name, &timing);
        }
    }
    free(name);
    text_clear(&timing);
    text_clear(&subject);
    return ok;
}

struct ring *ring_open_fastest(struct device *device, const struct ring_request *request,
                               struct error *error) {
    uint64_t least = transform_least_length(request), best = 0;
    double best_seconds = INFINITY, seconds;
    for (uint64_t length = least;
         (double)length <= WIDEST * (double)least && transform_group(request, length) &&
         transform_memory(request, length) <= device->profile.memory;
         length = transform_next_length(length)) {
        if (!time_length(&seconds, device, request, length, error)) {
            if (!best)
                return NULL;
            break; // a card that is nearly full may hold the shorter lengths only
        }
        if (seconds < best_seconds) {
            best = length;
            best_seconds = seconds;
        }
    }
    if (best)
        return ring_cufft_open(device, request, best, error);
    error_set(error, FAULT_NONE, "the transform needs %s of GPU memory and %s is available",
              size_label(transform_memory(request, least)).chars, size_label(device->profile.memory).chars);
    return NULL;
}
