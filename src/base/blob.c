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

_Static_assert(GMP_NUMB_BITS == 64 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "saved integers are limbs");

mpz_srcptr integer_view(mpz_t view, const void *bytes, size_t width) {
    return mpz_roinit_n(view, bytes, (mp_size_t)(width / sizeof(mp_limb_t)));
}

void integer_read(mpz_t value, const void *bytes, size_t width) {
    mpz_t view;
    mpz_set(value, integer_view(view, bytes, width));
}

void integer_write(void *bytes, size_t width, const mpz_t value) {
    size_t size = mpz_size(value) * sizeof(mp_limb_t);
    assert(mpz_sgn(value) >= 0 && size <= width);
    memmove(bytes, mpz_limbs_read(value), size);
    memset((uint8_t *)bytes + size, 0, width - size);
}
