// A job directory. Its writes are gathered into batches, and a thread of the store's own writes one batch
// while the next gathers, so the cost of a sync is shared by all that arrived during the last.
#pragma once

#include "job/offers.h"
#include "store/ledger.h"
#include "store/shelf.h"

struct store {
    struct book *book;
    size_t durable_records; // how many of the book's are on disk

    int lock;
    struct ledger ledger;
    struct shelf checkpoints, kept;
    struct pieces next_checkpoints, next_kept;
    struct map places; // in next_checkpoints and counted from 1, by work_key
    struct batch *writing;
};

// Whether a job has ever been started there.
bool store_exists(const char *directory);

// Makes the directory if need be, locks it, repairs what a crash left, and reads it into the book. Close the
// store even after a failure.
bool store_open(struct store *store, const char *directory, struct book *book, struct error *error);

// Reads a directory that a job may be running in, and changes nothing.
bool store_open_to_read(struct store *store, const char *directory, struct book *book, struct error *error);
void store_close(struct store *store);

// Adds every saved piece to the offers.
void store_offer(const struct store *store, struct offers *offers);

// Gives READ_OK and the state, or else NULL, an error, and one of:
//   READ_DAMAGED: the state is gone for good. A damaged file is set aside, with a note, and not offered
//   again. READ_FAILED: the file is left as it is, and a later run may be able to read it.
enum reading store_read_state(struct blob **state, struct store *store, struct ticket ticket,
                              struct error *error);

// Puts a piece into the next batch, along with the book's unwritten entries, and takes it over.
void store_checkpoint(struct store *store, struct piece piece);
void store_keep(struct store *store, struct piece piece);

// Starts the next batch if the last has ended. It never waits.
bool store_poll(struct store *store, struct error *error);

// Waits until everything is on disk.
bool store_flush(struct store *store, struct error *error);

// Removes the tasks in the map, with their results and saved pieces, and reads the book anew.
bool store_drop_tasks(struct store *store, const struct map *dropped, struct error *error);
