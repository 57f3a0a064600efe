#include "methods/ecm/batch.h"

#include <string.h>

#include "base/modular.h"
#include "methods/ecm/family.h"

void batch_init(struct batch *batch, struct piece *pieces, size_t count) {
    *batch =
        (struct batch){.pieces = pieces, .members = allocate(count, sizeof *batch->members), .count = count};
    for (size_t i = 0; i < count; i++) {
        struct member *member = &batch->members[i];
        mpz_init(member->n);
        number_value(member->n, &pieces[i].number);
        member->first_state =
            pieces[i].position ? blob_share(pieces[i].state) : family_first_state(&pieces[i], member->n);
        if (!i || mpz_cmp(member->n, member[-1].n) != 0)
            APPEND(batch->groups, (struct curve_group){member->n, 0});
        batch->groups.items[batch->groups.count - 1].curves += pieces[i].items.count;
    }
}

void batch_clear(struct batch *batch) {
    if (batch->curves)
        batch->curves->close(batch->curves);
    for (size_t i = 0; i < batch->count; i++) {
        mpz_clear(batch->members[i].n);
        blob_release(batch->members[i].first_state);
    }
    free(batch->members);
    free(batch->groups.items);
}

struct curves_request batch_request(const struct batch *batch, unsigned cells) {
    return (struct curves_request){batch->groups.items, batch->groups.count, cells};
}

bool batch_open(struct batch *batch, struct device *device, unsigned cells, bool to_climb,
                struct error *error) {
    struct curves_request request = batch_request(batch, cells);
    struct curves *curves = batch->curves = device->open_curves(device, &request, error);
    for (size_t i = 0; curves && i < batch->count; i++)
        strncpy(batch->pieces[i].tally.device.chars, curves->device_name, sizeof(struct label) - 1);
    return curves && (!curves->prepare || curves->prepare(curves, to_climb, error));
}

// Most values need no division, and then no copy.
static mpz_srcptr reduced(mpz_t room, const mpz_t value, const mpz_t n) {
    if (mpz_cmp(value, n) < 0)
        return value;
    mpz_tdiv_r(room, value, n);
    return room;
}

bool batch_load(struct batch *batch, unsigned cell, enum field field, struct error *error) {
    uint64_t radix_bits = batch->curves->radix_bits;
    mpz_t value, view;
    mpz_init(value);
    for (size_t i = 0, place = 0; i < batch->count; i++) {
        struct state state = state_in(batch->members[i].first_state, &batch->pieces[i]);
        for (size_t curve = 0; curve < state.curves; curve++) {
            mpz_srcptr source = value;
            if (field < CURVE_D) {
                source = state_view(view, state, curve, field);
            } else if (field < state.fields) {
                mpz_mul_2exp(value, state_view(view, state, curve, field), radix_bits);
            } else { // a plain curve's d is sigma / 2^32
                mpz_set_ui(value, batch->pieces[i].items.first + curve);
                mpz_mul_2exp(value, value, radix_bits - 32);
            }
            column_set(batch->curves, place++, reduced(value, source, batch->members[i].n));
        }
    }
    mpz_clear(value);
    return batch->curves->load(batch->curves, cell, error);
}

bool batch_load_sigmas(struct batch *batch, struct error *error) {
    mpz_t view;
    for (size_t i = 0, place = 0; i < batch->count; i++)
        for (mp_limb_t sigma = batch->pieces[i].items.first; sigma < range_end(batch->pieces[i].items);
             sigma++)
            column_set(batch->curves, place++, integer_view(view, &sigma, sizeof sigma));
    return batch->curves->load(batch->curves, CELL_SIGMA, error);
}

void batch_copy_states(const struct batch *batch, struct blob **states) {
    mpz_t room, view;
    mpz_init(room);
    for (size_t i = 0; i < batch->count; i++) {
        const struct piece *piece = &batch->pieces[i];
        states[i] = state_new(piece);
        struct state from = state_in(batch->members[i].first_state, piece), to = state_in(states[i], piece);
        for (size_t curve = 0; curve < to.curves; curve++)
            for (enum field field = X1; field < to.fields; field++)
                state_set(to, curve, field,
                          reduced(room, state_view(view, from, curve, field), batch->members[i].n));
    }
    mpz_clear(room);
}

bool batch_store(struct batch *batch, unsigned cell, struct blob **states, enum field field,
                 struct error *error) {
    if (!batch->curves->store(batch->curves, cell, error))
        return false;
    mpz_t room, view;
    mpz_init(room);
    for (size_t i = 0, place = 0; i < batch->count; i++) {
        struct state state = state_in(states[i], &batch->pieces[i]);
        for (size_t curve = 0; curve < state.curves; curve++)
            state_set(state, curve, field,
                      reduced(room, column_view(view, batch->curves, place++), batch->members[i].n));
    }
    mpz_clear(room);
    return true;
}

bool batch_invert(struct batch *batch, unsigned cell, struct error *error) {
    struct curves *curves = batch->curves;
    if (!curves->store(curves, cell, error))
        return false;
    uint8_t *integers = curves->column;
    FOR_EACH(group, batch->groups) {
        invert_all(integers, curves->width, group->curves, group->n);
        integers += curves->width * group->curves;
    }
    return curves->load(curves, cell, error);
}
