// What the coordinator and the workers say to each other, whether they share a process or not.
#pragma once

#include "methods/piece.h"

enum message_kind {
    // Orders, to a worker.
    MESSAGE_WORK,  // a piece, with its state if it has one
    MESSAGE_START, // the unit is complete
    MESSAGE_AMEND, // the piece with a new number
    MESSAGE_CANCEL,
    MESSAGE_STOP,
    MESSAGE_EXIT, // "status"

    // Reports, to the coordinator.
    MESSAGE_READY,       // the blob is a struct profile
    MESSAGE_PROGRESS,    // "position", "length" and "rate" of the epochs up to "last"; at a milestone also
                         // "res64"
    MESSAGE_SAVED,       // a piece with its state
    MESSAGE_FINISHED,    // a piece, with its state if that is to be kept; then the rows of its outcome
    MESSAGE_STOP_WANTED, // "reason"
    MESSAGE_FAILED,      // "reason"
    MESSAGE_STOPPED,     // the last from that rank
};

struct message {
    enum message_kind kind;
    int from;
    uint64_t epoch;
    struct text rows;
    struct blob *blob;
};

struct message *message_new(enum message_kind kind, uint64_t epoch);
struct message *message_with_piece(enum message_kind kind, uint64_t epoch, const struct piece *piece);
struct message *message_with_reason(enum message_kind kind, const char *reason);
void message_free(struct message *message);

bool message_is_order(const struct message *message);

// A new piece from the first row and the blob.
struct piece message_piece(const struct message *message);
