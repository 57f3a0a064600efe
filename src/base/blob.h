// A block of bytes that threads share. It is filled once, by its maker, and freed with its last reference.
#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#include <gmp.h>

struct blob {
    atomic_size_t references;
    size_t size;
    uint8_t bytes[];
};

struct blob *blob_new(size_t size); // zeroed

// Both accept NULL.
struct blob *blob_share(struct blob *blob);
void blob_release(struct blob *blob);

// Saved integers are non-negative, least significant byte first, in a width that is a multiple of 8 bytes.
size_t integer_width(uint64_t bits);
void integer_read(mpz_t value, const void *bytes, size_t width);
mpz_srcptr integer_view(mpz_t view, const void *bytes, size_t width); // read-only, and not to be cleared
void integer_write(void *bytes, size_t width, const mpz_t value);     // the value must fit
