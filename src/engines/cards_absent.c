#include "engines/cards.h"

static bool absent(struct error *error) {
    return fail(error, "this primefleet was built without CUDA");
}

bool cards_count(int *count, struct error *error) {
    *count = 0;
    return absent(error);
}

bool cards_describe(struct gpu_card *card, int index, struct error *error) {
    (void)card, (void)index;
    return absent(error);
}

bool cards_open(struct device *device, int index, struct error *error) {
    (void)device, (void)index;
    return absent(error);
}

bool cards_compile(int architecture, const uint64_t *sizes, size_t count, struct error *error) {
    (void)architecture, (void)sizes, (void)count;
    return absent(error);
}
