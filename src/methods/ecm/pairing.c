#include "methods/ecm/pairing.h"

#include "base/memory.h"

static void draw(struct pairing *pairing) {
    do
        pairing->unseen = primesieve_next_prime(&pairing->sieve);
    while (pairing->unseen < pairing->wheel.modulus && pairing->wheel.modulus % pairing->unseen == 0);
    if (pairing->sieve.is_error) // it ran out of memory, and primes would be missed
        abort();
}

void pairing_init(struct pairing *pairing, const struct wheel *wheel, uint64_t low, uint64_t high) {
    size_t places = 1;
    while (places <= (size_t)wheel->span * wheel->modulus)
        places *= 2;
    *pairing = (struct pairing){.wheel = *wheel,
                                .high = high,
                                .queue = allocate(places, sizeof *pairing->queue),
                                .uncovered = allocate(places, sizeof *pairing->uncovered),
                                .mask = places - 1};
    primesieve_init(&pairing->sieve);
    primesieve_jump_to(&pairing->sieve, low + 1, high);
    draw(pairing);
}

void pairing_clear(struct pairing *pairing) {
    primesieve_free_iterator(&pairing->sieve);
    free(pairing->queue);
    free(pairing->uncovered);
}

static void look_ahead(struct pairing *pairing, uint64_t bound) {
    for (bound = MIN(bound, pairing->high); pairing->unseen <= bound; draw(pairing)) {
        pairing->queue[pairing->end++ & pairing->mask] = pairing->unseen;
        pairing->uncovered[pairing->unseen / 2 & pairing->mask] = true;
    }
}

// Returns whether the odd number was an uncovered prime.
static bool cover(struct pairing *pairing, uint64_t number) {
    bool *flag = &pairing->uncovered[number / 2 & pairing->mask], was = *flag;
    *flag = false;
    return was;
}

bool pairing_next(struct pairing *pairing, uint64_t bound, struct pair *pair) {
    const unsigned modulus = pairing->wheel.modulus, reach = pairing->wheel.span * modulus;
    uint64_t prime;
    do {
        prime =
            pairing->first < pairing->end ? pairing->queue[pairing->first & pairing->mask] : pairing->unseen;
        if (prime > MIN(bound, pairing->high))
            return false;
        look_ahead(pairing, prime + 2 * reach);
        pairing->first++;
    } while (!cover(pairing, prime));

    *pair = (struct pair){prime / modulus + 1, modulus - (unsigned)(prime % modulus)};
    for (struct pair other = *pair; other.baby < reach; other.giant++, other.baby += modulus) {
        if (cover(pairing, prime + 2 * other.baby)) {
            *pair = other;
            break;
        }
    }
    return true;
}
