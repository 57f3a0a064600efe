#include "engines/transform_layout.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

typedef unsigned __int128 uint128;
_Static_assert(GMP_NUMB_BITS == 64, "digits are packed into 64-bit limbs");

enum {
    LEAST_BITS = 4096,
    LENGTH_STEP = 2 * MOST_GROUP, // the kernels need an even number of groups
    MOST_ODD_PART = 255,
    MOST_SHORT_LENGTH = 1 << 15,
    GROUP_BITS = 52, // the longest carry
};

static bool suits_cufft(uint64_t length) {
    uint64_t odd = length >> __builtin_ctzll(length);
    if (odd > MOST_ODD_PART)
        return false;
    for (uint64_t prime = 3; prime <= 7; prime += 2)
        while (odd % prime == 0)
            odd /= prime;
    return odd == 1;
}

uint64_t transform_next_length(uint64_t after) {
    uint64_t step = LENGTH_STEP;
    while (2 * step * MOST_ODD_PART <= after)
        step *= 2;
    uint64_t length = (after / step + 1) * step;
    while (!suits_cufft(length))
        length += step;
    return length;
}

static double log2_of_k(const struct number *modulus) {
    return log2(mpz_get_d(modulus->k));
}

static double bits_per_word(const struct number *modulus, uint64_t length) {
    return ((double)modulus->n + log2_of_k(modulus)) / (double)length;
}

// Round-off grows with the square root of the length and with k. The constants keep it near 0.25 at the
// limit, as measured in docs/tests.md. Some of cuFFT's short lengths are less exact, and length costs
// nothing there.
static double most_bits_per_word(const struct number *modulus, uint64_t length) {
    double margin = (modulus->c > 0 ? 0.05 : 0) + (length <= MOST_SHORT_LENGTH ? 0.4 : 0);
    return 24.1 - 0.273 * log2((double)length) - log2_of_k(modulus) / 2 - margin;
}

unsigned transform_group(const struct ring_request *request, uint64_t length) {
    unsigned group = LEAST_GROUP;
    for (size_t i = 0; i < request->count; i++)
        while (group <= MOST_GROUP && group * bits_per_word(&request->moduli[i], length) < GROUP_BITS)
            group *= 2;
    return group <= MOST_GROUP ? group : 0;
}

uint64_t transform_least_length(const struct ring_request *request) {
    // A step of 2% in length cuts the round-off by about 40%.
    uint64_t length = transform_next_length(request->too_short + request->too_short / 50);
    for (size_t i = 0; i < request->count; i++) {
        const struct number *modulus = &request->moduli[i];
        if (modulus->n < LEAST_BITS || mpz_sizeinbase(modulus->k, 2) > 40)
            return 0;
        while (bits_per_word(modulus, length) > fmax(most_bits_per_word(modulus, length), 1))
            length = transform_next_length(length);
    }
    return transform_group(request, length) ? length : 0;
}

unsigned transform_arrays(const struct ring_request *request) {
    return request->slots + (request->slots > 1);
}

uint64_t transform_memory(const struct ring_request *request, uint64_t length) {
    return length * ((transform_arrays(request) + 1) * sizeof(double) * request->count + sizeof(int32_t));
}

struct program transform_program(unsigned group, int sign) {
    return (struct program){"transform.cu", {{"GROUP", (int)group}, {"SIGN", sign}}};
}

// Rounding the bits a word down to fixed point keeps every product of two words at or above the first bit of
// the word that it is added to. For k = 1 it changes no word's first bit, as length^2 < 2^64.
struct layout layout_of(const struct number *modulus, uint64_t length) {
    uint128 bits =
        ((uint128)modulus->n << 64) + (uint128)ldexpl(log2l((long double)mpz_get_ui(modulus->k)), 64);
    uint128 step = bits / length;
    return (struct layout){.modulus = modulus,
                           .length = length,
                           .small_bits = (int)(step >> 64),
                           .fraction = (uint64_t)step,
                           .excess = ldexpl((long double)(bits % length) / (long double)length, -64)};
}

uint64_t layout_first_bit(const struct layout *layout, uint64_t word) {
    return word * (uint64_t)layout->small_bits +
           (uint64_t)(((uint128)word * layout->fraction + UINT64_MAX) >> 64);
}

long double layout_weight(const struct layout *layout, uint64_t word) {
    uint64_t phase = -layout->fraction * word;
    return exp2l(ldexpl((long double)phase, -64) - (long double)word * layout->excess);
}

void digits_cut(struct digit_stream *stream, int32_t *digits, size_t count, const mpz_t y) {
    uint64_t bit = layout_first_bit(stream->layout, stream->word);
    for (size_t i = 0; i < count; i++) {
        uint64_t end = layout_first_bit(stream->layout, ++stream->word), base = UINT64_C(1) << (end - bit);
        mp_size_t limb = (mp_size_t)(bit / 64);
        uint128 window = (uint128)mpz_getlimbn(y, limb + 1) << 64 | mpz_getlimbn(y, limb);
        bool last = stream->word == stream->layout->length; // which keeps its excess, such as bit n of 2^n
        int64_t digit =
            (int64_t)((uint64_t)(window >> bit % 64) & (last ? UINT64_MAX : base - 1)) + stream->carry;
        stream->carry = !last && 2 * digit >= (int64_t)base;
        digits[i] = (int32_t)(digit - stream->carry * (int64_t)base);
        bit = end;
    }
}

// Adds carry * 2^bit to y, which is below 2^bit.
static void add_top_carry(mpz_t y, int64_t carry, uint64_t bit) {
    mpz_t top;
    mpz_init_set_si(top, carry);
    mpz_mul_2exp(top, top, bit);
    mpz_add(y, y, top);
    mpz_clear(top);
}

void digits_join(struct digit_stream *stream, mpz_t y, const int32_t *digits, size_t count) {
    uint64_t bit = layout_first_bit(stream->layout, stream->word);
    mp_size_t size = (mp_size_t)(layout_first_bit(stream->layout, stream->layout->length) / 64 + 2);
    mp_limb_t *limbs = mpz_limbs_modify(y, size);
    size_t filled = stream->word ? mpz_size(y) : 0;
    size_t reached = layout_first_bit(stream->layout, stream->word + count) / 64 + 2;
    memset(limbs + filled, 0, (reached - filled) * sizeof *limbs);
    for (size_t i = 0; i < count; i++) {
        uint64_t end = layout_first_bit(stream->layout, ++stream->word);
        int64_t sum = digits[i] + stream->carry;
        uint128 window = (uint128)((uint64_t)sum & ((UINT64_C(1) << (end - bit)) - 1)) << bit % 64;
        limbs[bit / 64] |= (uint64_t)window;
        limbs[bit / 64 + 1] = (uint64_t)(window >> 64);
        stream->carry = sum >> (end - bit);
        bit = end;
    }
    mpz_limbs_finish(y, (mp_size_t)reached);
    if (stream->word == stream->layout->length)
        add_top_carry(y, stream->carry, bit);
}
