#include "mpi/message.h"

#include "base/memory.h"
#include "base/row.h"

struct message *message_new(enum message_kind kind, uint64_t epoch) {
    struct message *message = allocate(1, sizeof *message);
    message->kind = kind;
    message->epoch = epoch;
    return message;
}

struct message *message_with_piece(enum message_kind kind, uint64_t epoch, const struct piece *piece) {
    struct message *message = message_new(kind, epoch);
    piece_put(&message->rows, piece);
    row_end(&message->rows);
    if (kind != MESSAGE_FINISHED || piece->keep)
        message->blob = blob_share(piece->state);
    return message;
}

struct message *message_with_reason(enum message_kind kind, const char *reason) {
    struct message *message = message_new(kind, 0);
    row_put(&message->rows, "reason", "%s", reason);
    return message;
}

void message_free(struct message *message) {
    if (message) {
        text_clear(&message->rows);
        blob_release(message->blob);
        free(message);
    }
}

bool message_is_order(const struct message *message) {
    return message->kind <= MESSAGE_EXIT;
}

struct piece message_piece(const struct message *message) {
    struct piece piece;
    struct error error;
    if (!piece_init_from(&piece, message->rows.chars, &error))
        abort(); // all ranks run the same program, so they know the same methods
    piece.state = blob_share(message->blob);
    return piece;
}
