#include "mpi/worker.h"

#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "base/note.h"
#include "base/row.h"
#include "job/driver.h"
#include "methods/squarings.h"

static const double REPORT_SECONDS = 0.2, IDLE_SECONDS = 3600;

struct worker {
    struct worker_settings settings;
    int local_rank;
    struct mailbox inbox, *outbox;
    pthread_t thread;

    pthread_mutex_t lock;           // guards the rest of this group
    bool stopping, away, abandoned; // `away` is in a step that nobody need wait for
    struct message *last_state;     // to be sent if the thread is abandoned there

    // The thread's own.
    struct device device;
    LIST(struct message *) queue;
    struct driver driver;
    uint64_t epoch; // of the driver's piece; 0 if it has none
    double report_due;
    bool failed, noted_cpu;
};

static void report(struct worker *worker, struct message *message) {
    if (message)
        mailbox_put(worker->outbox, message);
}

// NULL if the coordinator has the state already.
static struct message *unwritten_state(const struct worker *worker) {
    bool unwritten = worker->epoch && worker->driver.unwritten;
    return unwritten ? message_with_piece(MESSAGE_SAVED, worker->epoch, &worker->driver.piece) : NULL;
}

static void report_state(struct worker *worker) {
    report(worker, unwritten_state(worker));
    worker->driver.unwritten = false;
}

static void report_progress(struct worker *worker, bool milestone) {
    const struct driver *driver = &worker->driver;
    struct message *message = message_new(MESSAGE_PROGRESS, worker->epoch);
    row_put_count(&message->rows, "position", driver->position);
    row_put_count(&message->rows, "length", driver->piece.length);
    row_put(&message->rows, "rate", "%g", driver->rate);
    if (milestone)
        row_put(&message->rows, "res64", "%016" PRIX64, state_res64(driver->piece.state));
    report(worker, message);
    worker->report_due = clock_now() + REPORT_SECONDS;
}

static void drop_piece(struct worker *worker) {
    if (worker->epoch)
        driver_clear(&worker->driver);
    worker->epoch = 0;
}

static void report_failure(struct worker *worker, const struct error *error) {
    report_state(worker);
    report(worker, message_with_reason(MESSAGE_FAILED, error->text));
    drop_piece(worker);
    worker->failed = true;
}

// Returns false, and stays, if a stop is waiting.
static bool go_away(struct worker *worker) {
    pthread_mutex_lock(&worker->lock);
    bool away = worker->away = !worker->stopping;
    if (away)
        worker->last_state = unwritten_state(worker);
    pthread_mutex_unlock(&worker->lock);
    return away;
}

static void come_back(struct worker *worker) {
    pthread_mutex_lock(&worker->lock);
    bool abandoned = worker->abandoned;
    worker->away = false;
    message_free(worker->last_state);
    worker->last_state = NULL;
    pthread_mutex_unlock(&worker->lock);
    if (abandoned)
        pthread_exit(NULL);
}

static void note_cpu_once(struct worker *worker) {
    const struct piece *piece = &worker->driver.piece;
    if (worker->device.gpu && !worker->noted_cpu && strcmp(piece->tally.device.chars, CPU_NAME) == 0) {
        note("the GPU's %s does not cover this number of %" PRIu64 " bits, so it runs on the CPU",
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
        struct message *message = message_with_piece(MESSAGE_FINISHED, worker->epoch, &driver->piece);
        text_append(&message->rows, text_string(&driver->outcome), driver->outcome.length);
        report(worker, message);
        drop_piece(worker);
    } else {
        if (event == DRIVER_CHECKPOINT)
            report_state(worker);
        if (event == DRIVER_MILESTONE || (!long_step && clock_now() >= worker->report_due)) {
            note_cpu_once(worker);
            report_progress(worker, event == DRIVER_MILESTONE);
        }
    }
}

static void take_next_piece(struct worker *worker) {
    struct message *work = worker->queue.items[0];
    REMOVE(worker->queue, worker->queue.items);
    driver_init(&worker->driver, &worker->device, message_piece(work), worker->settings.checkpoint_every);
    worker->epoch = work->epoch;
    worker->report_due = clock_now() + REPORT_SECONDS;
    message_free(work);
}

static void pause_piece(struct worker *worker) {
    struct error error;
    if (worker->epoch && !driver_pause(&worker->driver, &error))
        report_failure(worker, &error);
}

// A piece that is still queued is not amended: its old number is a multiple of the new, which is as good.
static void obey(struct worker *worker, struct message *order) {
    if (order->kind == MESSAGE_WORK) {
        APPEND(worker->queue, order);
        return;
    }
    if (order->epoch == worker->epoch && order->kind == MESSAGE_CANCEL) {
        drop_piece(worker);
    } else if (order->epoch == worker->epoch) {
        pause_piece(worker);
        if (worker->epoch)
            number_get(&worker->driver.piece.number, order->rows.chars);
    }
    for (size_t i = worker->queue.count; order->kind == MESSAGE_CANCEL && i--;) {
        if (worker->queue.items[i]->epoch == order->epoch) {
            message_free(worker->queue.items[i]);
            REMOVE(worker->queue, &worker->queue.items[i]);
        }
    }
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
        bool busy = !worker->failed && (worker->epoch || worker->queue.count);
        struct message *order = mailbox_take(&worker->inbox, busy ? 0 : IDLE_SECONDS);
        if (order && order->kind == MESSAGE_STOP) {
            message_free(order);
            break;
        }
        if (order)
            obey(worker, order);
        else if (busy && !worker->epoch)
            take_next_piece(worker);
        else if (busy)
            step(worker);
    }
    pause_piece(worker);
    report_state(worker);
    report(worker, message_new(MESSAGE_STOPPED, 0));
    drop_piece(worker);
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
        report(worker, worker->last_state);
        worker->last_state = NULL;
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
    FOR_EACH(work, worker->queue)
        message_free(*work);
    free(worker->queue.items);
    free(worker);
    return true;
}
