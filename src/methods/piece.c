#include "methods/piece.h"

#include <string.h>

#include "base/row.h"
#include "methods/method.h"

void piece_init_copy(struct piece *piece, const struct piece *other) {
    *piece = *other;
    number_init_copy(&piece->number, &other->number);
    blob_share(piece->state);
}

void piece_clear(struct piece *piece) {
    number_clear(&piece->number);
    blob_release(piece->state);
}

void parameters_put(struct text *row, const struct parameters *parameters) {
    row_put_count(row, "b1", parameters->b1);
    row_put_count(row, "b2", parameters->b2);
    row_put_count(row, "b1_done", parameters->b1_done);
    row_put_count(row, "param", parameters->param);
    row_put_count(row, "iterations", parameters->iterations);
    row_put_count(row, "repeat", parameters->repeat);
    row_put_count(row, "run", parameters->run);
}

struct parameters parameters_get(const char *row) {
    return (struct parameters){row_count(row, "b1"),         row_count(row, "b2"),
                               row_count(row, "b1_done"),    row_count(row, "param"),
                               row_count(row, "iterations"), row_count(row, "repeat"),
                               row_count(row, "run")};
}

bool parameters_equal(const struct parameters *a, const struct parameters *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

void tally_put(struct text *row, const struct tally *tally) {
    for (enum fault fault = FAULT_NONE + 1; fault < FAULT_KINDS; fault++)
        row_put_count(row, fault_name(fault), tally->errors[fault]);
    row_put(row, "device", "%s", *tally->device.chars ? tally->device.chars : CPU_NAME);
    row_put(row, "seconds", "%.3f", tally->seconds);
    if (tally->stage1_seconds > 0)
        row_put(row, "stage1_seconds", "%.3f", tally->stage1_seconds);
}

void tally_add_from(struct tally *tally, const char *row) {
    for (enum fault fault = FAULT_NONE + 1; fault < FAULT_KINDS; fault++)
        tally->errors[fault] += row_count(row, fault_name(fault));
    tally->device = row_label(row, "device");
    tally->seconds += row_real(row, "seconds");
    tally->stage1_seconds += row_real(row, "stage1_seconds");
}

void piece_put(struct text *row, const struct piece *piece) {
    key_put(row, "task", piece->task);
    row_put(row, "method", "%s", piece->method->name);
    number_put(row, &piece->number);
    parameters_put(row, &piece->parameters);
    row_put_count(row, "first", piece->items.first);
    row_put_count(row, "count", piece->items.count);
    row_put_count(row, "keep", piece->keep);
    row_put_count(row, "seek_factors", piece->seek_factors);
    row_put_count(row, "position", piece->position);
    row_put_count(row, "length", piece->length);
    tally_put(row, &piece->tally);
}

bool piece_init_from(struct piece *piece, const char *row, struct error *error) {
    *piece = (struct piece){.task = key_get(row, "task"),
                            .method = method_of_row(row, error),
                            .parameters = parameters_get(row),
                            .items = {row_count(row, "first"), row_count(row, "count")},
                            .keep = row_has(row, "keep"),
                            .seek_factors = row_has(row, "seek_factors"),
                            .position = row_count(row, "position"),
                            .length = row_count(row, "length")};
    if (!piece->method)
        return false;
    number_init(&piece->number);
    number_get(&piece->number, row);
    tally_add_from(&piece->tally, row);
    return true;
}

void piece_resume(struct piece *piece, const struct piece *saved, struct blob *state) {
    blob_release(piece->state);
    piece->position = saved->position;
    piece->tally = saved->tally;
    if (parameters_equal(&piece->parameters, &saved->parameters))
        piece->length = saved->length;
    if (piece->items.count == saved->items.count) {
        piece->state = blob_share(state);
        return;
    }
    size_t share = state->size / saved->items.count, skipped = piece->items.first - saved->items.first;
    piece->state = blob_new(share * piece->items.count);
    memcpy(piece->state->bytes, state->bytes + share * skipped, piece->state->size);
    piece->tally.seconds *= (double)piece->items.count / (double)saved->items.count;
    piece->tally.stage1_seconds *= (double)piece->items.count / (double)saved->items.count;
    if (skipped) // the errors go with the first part, so that they count once
        memset(piece->tally.errors, 0, sizeof piece->tally.errors);
}
