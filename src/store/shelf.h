// A folder of saved pieces, and its index in memory. A job directory has two: the checkpoints of work in
// flight, and the final states that --iters or --save asked to be kept. Files are numbered as they are
// written.
#pragma once

#include "base/file.h"
#include "job/book.h"
#include "store/container.h"

struct pieces {
    LIST(struct piece) list;
};

void pieces_clear(struct pieces *pieces);

// The same for a task's same items, at whatever position.
struct key work_key(const struct piece *piece);

struct shelf_file {
    uint64_t serial;
    struct pieces pieces; // without their states
    bool set_aside;       // since the shelf was opened
};

struct shelf {
    char *folder;
    bool kept, owner;
    LIST(struct shelf_file) files; // oldest first
    uint64_t last_serial;
};

// Reads the index. The `owner` of the directory also sets damaged files aside, and verifies every state that
// work may resume from, which leaves out the many of kept curves. Clear the shelf even after a failure.
bool shelf_open(struct shelf *shelf, const char *directory, bool kept, bool owner, struct error *error);
void shelf_clear(struct shelf *shelf);

// As store_read_state.
enum reading shelf_read_state(struct blob **state, struct shelf *shelf, uint64_t serial, size_t index,
                              struct error *error);

// The index changes apart from the files, which may be written and removed by another thread.

// Enters a new file in the index and returns its path, to be freed.
char *shelf_add(struct shelf *shelf, const struct pieces *pieces);
bool shelf_write(const char *path, const struct pieces *pieces, struct error *error);

// Takes the files out of the index that hold nothing wanted, and adds their paths to `unwanted`. Of each
// piece's checkpoints, the newest two are wanted.
void shelf_prune(struct shelf *shelf, const struct book *book, struct names *unwanted);
