// Keys name things by their contents: the first 128 bits of a SHA-256. They serve as identities, as
// checksums, and as the index of a hash map.
#pragma once

#include <stdint.h>

#include "base/text.h"

struct key {
    uint8_t bytes[16];
};

struct key key_of(const void *bytes, size_t size);
struct key key_random(void);
bool key_equal(struct key a, struct key b);
uint64_t key_word(struct key key); // 64 of its bits
struct label key_hex(struct key key);

void key_put(struct text *row, const char *name, struct key key);
struct key key_get(const char *row, const char *name);

// A map from keys to non-NULL pointers, which it does not own. It starts as {0}.
struct map {
    struct map_slot *slots;
    size_t count, capacity;
};

void *map_get(const struct map *map, struct key key);
void map_put(struct map *map, struct key key, void *value);
void map_clear(struct map *map);
