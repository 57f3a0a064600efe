#include "engines/device.h"

#include <stdio.h>

#include "engines/cards.h"

static struct ring *open_cpu_ring(struct device *device, const struct ring_request *request,
                                  struct error *error) {
    (void)device, (void)error;
    return ring_gmp_open(request);
}

static struct curves *open_cpu_curves(struct device *device, const struct curves_request *request,
                                      struct error *error) {
    (void)device, (void)error;
    return curves_gmp_open(request);
}

void device_open_cpu(struct device *device) {
    *device = (struct device){.open_ring = open_cpu_ring, .open_curves = open_cpu_curves};
}

bool device_open(struct device *device, const struct device_choice *choice, int local_rank,
                 struct error *error) {
    device_open_cpu(device);
    device->profile.memory = choice->max_memory;
    if (choice->kind == DEVICE_CPU)
        return true;
    int visible;
    if (!cards_count(&visible, error)) {
        snprintf(device->profile.why_no_gpu, sizeof device->profile.why_no_gpu, "%.127s", error->text);
        return choice->kind == DEVICE_AUTO ||
               fail_within(error, "cannot use a GPU (--device cpu works without one)");
    }
    for (int i = 0; i < choice->card_count; i++)
        if (choice->cards[i] >= visible)
            return fail(error, "there is no GPU %d; 'primefleet devices' lists them", choice->cards[i]);
    int index = choice->card_count ? choice->cards[local_rank % choice->card_count] : local_rank % visible;
    if (!cards_open(device, index, error))
        return fail_within(error, "cannot use GPU %d", index);
    device->profile.gpu_only = choice->kind == DEVICE_GPU;
    if (choice->max_memory)
        device->profile.memory = MIN(device->profile.memory, choice->max_memory);
    return true;
}

void device_close(struct device *device) {
    if (device->close)
        device->close(device);
}
