#include "mpi/worker.h"

#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "base/note.h"
#include "base/row.h"
#include "job/driver.h"
#include "methods/squarings.h"

static const double REPORT_SECONDS = 0.2, IDLE_SECONDS = 3600;

struct messages {
    LIST(struct message *) list;
};

struct worker {
    struct worker_settings settings;
    int local_rank;
    struct mailbox inbox, *outbox;
    pthread_t thread;

    pthread_mutex_t lock;           // guards the rest of this group
    bool stopping, away, abandoned; // `away` is in a step that nobody need wait for
    struct messages last_states;    // to be sent if the thread is abandoned there

    // The thread's own.
    struct device device;
    struct messages unit; // its work; NULL for what has been taken or cancelled
    size_t taken;
    bool unit_complete;
    struct driver driver;
    LIST(uint64_t) epochs; // of the driver's pieces; 0 for one that has been cancelled
    size_t wanted;         // how many have not
    double report_due;
    bool failed, noted_cpu;
};

static void report(struct worker *worker, struct message *message) {
    mailbox_put(worker->outbox, message);
}

static void report_all(struct worker *worker, struct messages *messages) {
    FOR_EACH(message, messages->list)
        report(worker, *message);
    free(messages->list.items);
    *messages = (struct messages){0};
}

static void discard_all(struct messages *messages) {
    FOR_EACH(message, messages->list)
        message_free(*message);
    free(messages->list.items);
    *messages = (struct messages){0};
}

// A message about each piece that is still wanted, and has anything to say.
static struct messages about_pieces(const struct worker *worker, enum message_kind kind) {
    struct messages messages = {0};
    for (size_t i = 0; i < worker->epochs.count; i++) {
        if (!worker->epochs.items[i] || (kind == MESSAGE_SAVED && !worker->driver.pieces[i].position))
            continue;
        struct message *message =
            message_with_piece(kind, worker->epochs.items[i], &worker->driver.pieces[i]);
        const struct text *outcome = &worker->driver.outcomes[i];
        text_append(&message->rows, text_string(outcome), outcome->length);
        APPEND(messages.list, message);
    }
    return messages;
}

static struct messages unwritten_states(const struct worker *worker) {
    return worker->driver.unwritten ? about_pieces(worker, MESSAGE_SAVED) : (struct messages){0};
}

static void report_states(struct worker *worker) {
    struct messages states = unwritten_states(worker);
    report_all(worker, &states);
    worker->driver.unwritten = false;
}

static void report_progress(struct worker *worker, bool milestone) {
    const struct driver *driver = &worker->driver;
    uint64_t first = UINT64_MAX, last = 0;
    FOR_EACH(epoch, worker->epochs) {
        first = *epoch ? MIN(first, *epoch) : first;
        last = MAX(last, *epoch);
    }
    struct message *message = message_new(MESSAGE_PROGRESS, first);
    row_put_count(&message->rows, "last", last);
    row_put_count(&message->rows, "position", driver->position);
    row_put_count(&message->rows, "length", driver->length);
    row_put(&message->rows, "rate", "%g", driver->rate);
    if (milestone)
        row_put(&message->rows, "res64", "%016" PRIX64, state_res64(driver->pieces->state));
    report(worker, message);
    worker->report_due = clock_now() + REPORT_SECONDS;
}

static void drop_pieces(struct worker *worker) {
    if (worker->epochs.count)
        driver_clear(&worker->driver);
    worker->epochs.count = worker->wanted = 0;
}

static void report_failure(struct worker *worker, const struct error *error) {
    report_states(worker);
    report(worker, message_with_reason(MESSAGE_FAILED, error->text));
    drop_pieces(worker);
    worker->failed = true;
}

// Returns false, and stays, if a stop is waiting.
static bool go_away(struct worker *worker) {
    pthread_mutex_lock(&worker->lock);
    bool away = worker->away = !worker->stopping;
    if (away)
        worker->last_states = unwritten_states(worker);
    pthread_mutex_unlock(&worker->lock);
    return away;
}

static void come_back(struct worker *worker) {
    pthread_mutex_lock(&worker->lock);
    bool abandoned = worker->abandoned;
    worker->away = false;
    discard_all(&worker->last_states);
    pthread_mutex_unlock(&worker->lock);
    if (abandoned)
        pthread_exit(NULL);
}

static void note_cpu_once(struct worker *worker) {
    const struct piece *piece = worker->driver.pieces;
    while (piece->length < worker->driver.length) // the longest is sure to be running
        piece++;
    if (worker->device.gpu && !worker->noted_cpu && strcmp(piece->tally.device.chars, CPU_NAME) == 0) {
        note("this %s work on %" PRIu64 " bits does not suit the GPU, so it runs on the CPU",
             piece->method->name, number_bits(&piece->number));
        worker->noted_cpu = true;
    }
}

static void step(struct worker *worker) {
    struct driver *driver = &worker->driver;
    bool long_step = driver_is_between_runs(driver);
    if (long_step && !go_away(worker))
        return;
    struct error error;
    enum driver_event event = driver_step(driver, &error);
    if (long_step)
        come_back(worker);

    if (event == DRIVER_FAILED) {
        report_failure(worker, &error);
    } else if (event == DRIVER_FINISHED) {
        struct messages outcomes = about_pieces(worker, MESSAGE_FINISHED);
        report_all(worker, &outcomes);
        drop_pieces(worker);
    } else {
        if (event == DRIVER_CHECKPOINT)
            report_states(worker);
        if (event == DRIVER_MILESTONE || (!long_step && clock_now() >= worker->report_due)) {
            note_cpu_once(worker);
            report_progress(worker, event == DRIVER_MILESTONE);
        }
    }
}

// Takes the next piece of the unit, and those after it that can join it.
static void take_pieces(struct worker *worker) {
    LIST(struct piece) pieces = {0};
    for (; worker->taken < worker->unit.list.count; worker->taken++) {
        struct message **work = &worker->unit.list.items[worker->taken];
        if (!*work)
            continue;
        struct piece piece = message_piece(*work);
        if (pieces.count && !pieces_join(pieces.items, &piece, &worker->device.profile)) {
            piece_clear(&piece);
            break;
        }
        APPEND(pieces, piece);
        APPEND(worker->epochs, (*work)->epoch);
        message_free(*work);
        *work = NULL;
    }
    if (pieces.count)
        driver_init(&worker->driver, &worker->device, pieces.items, pieces.count,
                    worker->settings.checkpoint_every);
    worker->wanted = pieces.count;
    worker->report_due = clock_now() + REPORT_SECONDS;
    free(pieces.items);
}

static void pause_pieces(struct worker *worker) {
    struct error error;
    if (worker->wanted && !driver_pause(&worker->driver, &error))
        report_failure(worker, &error);
}

static void add_to_unit(struct worker *worker, struct message *work) {
    if (worker->unit_complete) {
        discard_all(&worker->unit);
        worker->taken = 0;
        worker->unit_complete = false;
    }
    APPEND(worker->unit.list, work);
}

// A cancelled piece that shares a run goes on unreported, so that the others need not stop.
static void cancel(struct worker *worker, uint64_t epoch) {
    FOR_EACH(work, worker->unit.list) {
        if (*work && (*work)->epoch == epoch) {
            message_free(*work);
            *work = NULL;
        }
    }
    FOR_EACH(own, worker->epochs) {
        if (*own == epoch) {
            *own = 0;
            worker->wanted--;
        }
    }
    if (!worker->wanted)
        drop_pieces(worker);
}

// Only a piece that runs alone is amended. For the others the old number, a multiple of the new, is as good.
static void amend(struct worker *worker, const struct message *order) {
    if (worker->epochs.count != 1 || *worker->epochs.items != order->epoch)
        return;
    pause_pieces(worker);
    if (worker->wanted)
        number_get(&worker->driver.pieces->number, order->rows.chars);
}

static void obey(struct worker *worker, struct message *order) {
    if (order->kind == MESSAGE_WORK) {
        add_to_unit(worker, order);
        return;
    }
    if (order->kind == MESSAGE_START)
        worker->unit_complete = true;
    else if (order->kind == MESSAGE_CANCEL)
        cancel(worker, order->epoch);
    else
        amend(worker, order);
    message_free(order);
}

static void open_device(struct worker *worker) {
    if (!go_away(worker))
        return;
    struct error error;
    bool opened = device_open(&worker->device, &worker->settings.device, worker->local_rank, &error);
    come_back(worker);
    if (!opened) {
        report_failure(worker, &error);
        return;
    }
    struct message *ready = message_new(MESSAGE_READY, 0);
    ready->blob = blob_new(sizeof(struct profile));
    memcpy(ready->blob->bytes, &worker->device.profile, sizeof(struct profile));
    report(worker, ready);
}

static void *run(void *argument) {
    struct worker *worker = argument;
    open_device(worker);
    for (;;) {
        bool busy = !worker->failed &&
                    (worker->wanted || (worker->unit_complete && worker->taken < worker->unit.list.count));
        struct message *order = mailbox_take(&worker->inbox, busy ? 0 : IDLE_SECONDS);
        if (order && order->kind == MESSAGE_STOP) {
            message_free(order);
            break;
        }
        if (order)
            obey(worker, order);
        else if (busy && !worker->wanted)
            take_pieces(worker);
        else if (busy)
            step(worker);
    }
    pause_pieces(worker);
    report_states(worker);
    report(worker, message_new(MESSAGE_STOPPED, 0));
    drop_pieces(worker);
    device_close(&worker->device);
    return NULL;
}

struct worker *worker_start(const struct worker_settings *settings, int local_rank, struct mailbox *outbox) {
    struct worker *worker = allocate(1, sizeof *worker);
    *worker = (struct worker){.settings = *settings,
                              .local_rank = local_rank,
                              .inbox = MAILBOX_EMPTY,
                              .outbox = outbox,
                              .lock = PTHREAD_MUTEX_INITIALIZER};
    int failure = pthread_create(&worker->thread, NULL, run, worker);
    if (!failure)
        return worker;
    struct error error;
    error_set(&error, FAULT_NONE, "cannot start the device thread: %s", strerror(failure));
    report_failure(worker, &error);
    free(worker);
    return NULL;
}

void worker_deliver(struct worker *worker, struct message *order) {
    pthread_mutex_lock(&worker->lock);
    worker->stopping |= order->kind == MESSAGE_STOP;
    if (order->kind == MESSAGE_STOP && worker->away) {
        worker->abandoned = true;
        report_all(worker, &worker->last_states);
        report(worker, message_new(MESSAGE_STOPPED, 0));
        message_free(order);
    } else {
        mailbox_put(&worker->inbox, order);
    }
    pthread_mutex_unlock(&worker->lock);
}

bool worker_end(struct worker *worker) {
    if (worker->abandoned)
        return false;
    pthread_join(worker->thread, NULL);
    discard_all(&worker->unit);
    free(worker->epochs.items);
    free(worker);
    return true;
}
