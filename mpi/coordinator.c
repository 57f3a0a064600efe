#include "mpi/coordinator.h"

#include <string.h>

#include "base/clock.h"
#include "base/note.h"
#include "base/row.h"

static const double PROGRESS_SECONDS = 0.25;

void coordinator_init(struct coordinator *coordinator, struct rank *rank) {
    *coordinator = (struct coordinator){
        .rank = rank, .profiles = allocate((size_t)rank->post.ranks, sizeof(struct profile))};
}

static void halt(struct coordinator *coordinator) {
    for (int rank = 0; !coordinator->halting && rank < coordinator->rank->post.ranks; rank++)
        post_send(&coordinator->rank->post, rank, message_new(MESSAGE_STOP, 0));
    coordinator->halting = true;
}

static bool all_stopped(const struct coordinator *coordinator) {
    return coordinator->ranks_stopped == coordinator->rank->post.ranks;
}

static void halt_on_failure(struct coordinator *coordinator, const struct error *error) {
    if (!coordinator->failed)
        coordinator->reason = *error;
    coordinator->failed = true;
    halt(coordinator);
}

static void take_plea(struct coordinator *coordinator, const struct message *message) {
    struct error error;
    char *reason = row_string(message->rows.chars, "reason");
    error_set(&error, FAULT_NONE, "%s", reason);
    free(reason);
    if (message->kind == MESSAGE_FAILED) {
        if (coordinator->ranks_ready == coordinator->rank->post.ranks)
            error_prefix(&error, "rank %d (%s)", message->from,
                         profile_name(&coordinator->profiles[message->from]));
        else if (coordinator->rank->post.ranks > 1)
            error_prefix(&error, "rank %d", message->from);
        halt_on_failure(coordinator, &error);
    } else if (!coordinator->halting) {
        coordinator->reason = error;
        coordinator->stopped = true;
        halt(coordinator);
    }
}

static void take_progress(struct coordinator *coordinator, const struct message *message,
                          const struct audience *audience) {
    const char *row = message->rows.chars;
    const uint64_t last = row_count(row, "last"), position = row_count(row, "position"),
                   length = row_count(row, "length");
    const double rate = row_real(row, "rate");
    for (uint64_t epoch = message->epoch; epoch <= last; epoch++) {
        struct handout *handout = scheduler_handout(coordinator->scheduler, message->from, epoch);
        if (!handout)
            continue;
        handout->piece.position = position;
        handout->piece.length = length;
        handout->rate = rate;
        if (epoch == message->epoch && row_has(row, "res64"))
            audience->milestone(audience->context, handout, row_label(row, "res64").chars);
    }
}

static void take_outcome(struct coordinator *coordinator, struct handout *handout,
                         const struct message *message) {
    struct piece piece = message_piece(message);
    scheduler_finish(coordinator->scheduler, handout, &piece, row_next(message->rows.chars),
                     clock_stamp().chars);
    if (piece.state)
        store_keep(coordinator->store, piece);
    else
        piece_clear(&piece);
    coordinator->news = true;
}

// Takes one report, if one comes soon. The audience is needed only while the scheduler runs.
static void take_report(struct coordinator *coordinator, const struct audience *audience) {
    struct message *message = rank_poll(coordinator->rank);
    if (!message)
        return;
    struct handout *handout =
        audience ? scheduler_handout(coordinator->scheduler, message->from, message->epoch) : NULL;
    if (message->kind == MESSAGE_READY) {
        memcpy(&coordinator->profiles[message->from], message->blob->bytes, sizeof(struct profile));
        coordinator->ranks_ready++;
    } else if (message->kind == MESSAGE_STOPPED) {
        coordinator->ranks_stopped++;
    } else if (message->kind == MESSAGE_STOP_WANTED || message->kind == MESSAGE_FAILED) {
        take_plea(coordinator, message);
    } else if (audience && message->kind == MESSAGE_PROGRESS) {
        take_progress(coordinator, message, audience);
    } else if (handout && message->kind == MESSAGE_SAVED) {
        store_checkpoint(coordinator->store, message_piece(message));
    } else if (handout && message->kind == MESSAGE_FINISHED) {
        take_outcome(coordinator, handout, message);
    }
    message_free(message);
}

bool coordinator_muster(struct coordinator *coordinator, const struct worker_settings *settings) {
    rank_start_worker(coordinator->rank, settings);
    while (!coordinator->halting && coordinator->ranks_ready < coordinator->rank->post.ranks)
        take_report(coordinator, NULL);
    return !coordinator->halting;
}

// After damage the work starts afresh. A state that is merely out of reach must not be given up.
static void resume(struct coordinator *coordinator, struct piece *piece, const struct offer *from) {
    struct error error;
    struct blob *state;
    enum reading reading = store_read_state(&state, coordinator->store, from->ticket, &error);
    if (reading == READ_OK)
        piece_resume(piece, &from->piece, state);
    else if (reading == READ_FAILED)
        halt_on_failure(coordinator, &error);
    blob_release(state);
}

static void send_order(void *context, enum order_kind kind, const struct handout *handout,
                       const struct offer *from) {
    static const enum message_kind kinds[] = {
        [ORDER_WORK] = MESSAGE_WORK, [ORDER_AMEND] = MESSAGE_AMEND, [ORDER_CANCEL] = MESSAGE_CANCEL};
    struct coordinator *coordinator = context;
    if (coordinator->halting)
        return;
    coordinator->epochs_used = MAX(coordinator->epochs_used, handout->epoch);
    if (kind == ORDER_START) {
        post_send(&coordinator->rank->post, handout->rank, message_new(MESSAGE_START, 0));
        return;
    }
    struct piece piece;
    piece_init_copy(&piece, &handout->piece);
    if (from)
        resume(coordinator, &piece, from);
    if (!coordinator->halting)
        post_send(&coordinator->rank->post, handout->rank,
                  message_with_piece(kinds[kind], handout->epoch, &piece));
    piece_clear(&piece);
}

// Once a write has failed the book is ahead of the disk for good, so nothing more is written.
static void tend_store(struct coordinator *coordinator, bool (*write)(struct store *, struct error *),
                       const struct audience *audience) {
    struct error error;
    if (!coordinator->store_broken && !write(coordinator->store, &error)) {
        coordinator->store_broken = true;
        halt_on_failure(coordinator, &error);
    }
    if (!audience->records_durable(audience->context, coordinator->store->durable_records, &error))
        halt_on_failure(coordinator, &error);
}

void coordinator_run(struct coordinator *coordinator, struct scheduler *scheduler, struct store *store,
                     const struct audience *audience) {
    scheduler->take_order = send_order;
    scheduler->context = coordinator;
    scheduler->epochs_used = coordinator->epochs_used;
    coordinator->scheduler = scheduler;
    coordinator->store = store;
    coordinator->news = true;

    for (double progress_due = clock_now(); !all_stopped(coordinator); take_report(coordinator, audience)) {
        if (coordinator->news && !coordinator->halting)
            scheduler_hand_out(scheduler, clock_stamp().chars);
        coordinator->news = false;
        if (!scheduler_tasks_left(scheduler) && coordinator->runs_again)
            break;
        if (!scheduler_tasks_left(scheduler))
            halt(coordinator);
        tend_store(coordinator, store_poll, audience);
        if (audience->progress && clock_now() >= progress_due) {
            struct outlook outlook = outlook_of(scheduler);
            audience->progress(audience->context, &outlook);
            progress_due = clock_now() + PROGRESS_SECONDS;
        }
    }
    tend_store(coordinator, store_flush, audience);
    coordinator->stopped &= coordinator->runs_again || scheduler_tasks_left(scheduler) > 0;
}

void coordinator_dismiss(struct coordinator *coordinator, int status) {
    halt(coordinator);
    while (!all_stopped(coordinator))
        take_report(coordinator, NULL);
    for (int rank = 1; rank < coordinator->rank->post.ranks; rank++) {
        struct message *message = message_new(MESSAGE_EXIT, 0);
        row_put(&message->rows, "status", "%d", status);
        post_send(&coordinator->rank->post, rank, message);
    }
    free(coordinator->profiles);
}
