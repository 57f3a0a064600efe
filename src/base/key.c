#include "base/key.h"

#include <string.h>
#include <unistd.h>

#include <openssl/sha.h>

#include "base/memory.h"
#include "base/row.h"

static const char HEX_DIGITS[] = "0123456789abcdef";

struct key key_of(const void *bytes, size_t size) {
    uint8_t digest[SHA256_DIGEST_LENGTH];
    if (!SHA256(bytes, size, digest))
        abort();
    struct key key;
    memcpy(key.bytes, digest, sizeof key.bytes);
    return key;
}

struct key key_random(void) {
    struct key key;
    if (getentropy(key.bytes, sizeof key.bytes) != 0)
        abort();
    return key;
}

bool key_equal(struct key a, struct key b) {
    return memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0;
}

uint64_t key_word(struct key key) {
    uint64_t word;
    memcpy(&word, key.bytes, sizeof word);
    return word;
}

struct label key_hex(struct key key) {
    struct label hex = {0};
    for (size_t i = 0; i < sizeof key.bytes; i++) {
        hex.chars[2 * i] = HEX_DIGITS[key.bytes[i] >> 4];
        hex.chars[2 * i + 1] = HEX_DIGITS[key.bytes[i] & 15];
    }
    return hex;
}

void key_put(struct text *row, const char *name, struct key key) {
    row_put(row, name, "%s", key_hex(key).chars);
}

struct key key_get(const char *row, const char *name) {
    struct label hex = row_label(row, name);
    struct key key = {0};
    for (size_t i = 0; i < 2 * sizeof key.bytes; i++)
        key.bytes[i / 2] =
            (uint8_t)(key.bytes[i / 2] << 4 | (strchrnul(HEX_DIGITS, hex.chars[i]) - HEX_DIGITS));
    return key;
}

struct map_slot {
    struct key key;
    void *value;
};

static struct map_slot *find_slot(const struct map *map, struct key key) {
    for (size_t i = key_word(key);; i++) {
        struct map_slot *slot = &map->slots[i & (map->capacity - 1)];
        if (!slot->value || key_equal(slot->key, key))
            return slot;
    }
}

void *map_get(const struct map *map, struct key key) {
    return map->count ? find_slot(map, key)->value : NULL;
}

static void grow(struct map *map) {
    struct map old = *map;
    map->capacity = MAX(16, 2 * old.capacity);
    map->slots = allocate(map->capacity, sizeof *map->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].value)
            *find_slot(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

void map_put(struct map *map, struct key key, void *value) {
    if (4 * map->count >= 3 * map->capacity)
        grow(map);
    struct map_slot *slot = find_slot(map, key);
    map->count += !slot->value;
    *slot = (struct map_slot){key, value};
}

void map_clear(struct map *map) {
    free(map->slots);
    *map = (struct map){0};
}
