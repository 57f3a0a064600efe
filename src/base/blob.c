#include "base/blob.h"

#include <assert.h>
#include <string.h>

#include "base/memory.h"

struct blob *blob_new(size_t size) {
    struct blob *blob = allocate(1, sizeof *blob + size);
    atomic_init(&blob->references, 1);
    blob->size = size;
    return blob;
}

struct blob *blob_share(struct blob *blob) {
    if (blob)
        atomic_fetch_add(&blob->references, 1);
    return blob;
}

void blob_release(struct blob *blob) {
    if (blob && atomic_fetch_sub(&blob->references, 1) == 1)
        free(blob);
}

size_t integer_width(uint64_t bits) {
    return CEIL_DIV(bits, 64) * 8;
}

void integer_read(mpz_t value, const void *bytes, size_t width) {
    mpz_import(value, width / 8, -1, 8, -1, 0, bytes);
}

void integer_write(void *bytes, size_t width, const mpz_t value) {
    assert(mpz_sgn(value) >= 0 && mpz_size(value) * sizeof(mp_limb_t) <= width);
    size_t words;
    mpz_export(bytes, &words, -1, 8, -1, 0, value);
    memset((uint8_t *)bytes + 8 * words, 0, width - 8 * words);
}
