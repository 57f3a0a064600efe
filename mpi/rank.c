#include "mpi/rank.h"

#include <stdio.h>
#include <unistd.h>

#include "base/row.h"
#include "base/stop.h"

void rank_open(struct rank *rank) {
    *rank = (struct rank){0};
    post_open(&rank->post);
}

void rank_start_worker(struct rank *rank, const struct worker_settings *settings) {
    rank->worker = worker_start(settings, rank->post.local_rank, &rank->post.local);
}

static void pass_order(struct rank *rank, struct message *order) {
    rank->stop_known |= order->kind == MESSAGE_STOP;
    if (rank->worker) {
        worker_deliver(rank->worker, order);
    } else { // and so the order is to stop
        message_free(order);
        post_send(&rank->post, 0, message_new(MESSAGE_STOPPED, 0));
    }
}

struct message *rank_poll(struct rank *rank) {
    if (!rank->stop_known && stop_reason()) {
        rank->stop_known = true;
        post_send(&rank->post, 0, message_with_reason(MESSAGE_STOP_WANTED, stop_reason()));
    }
    struct message *message = post_receive(&rank->post);
    if (!message || message->kind == MESSAGE_EXIT)
        return message;
    if (message_is_order(message))
        pass_order(rank, message);
    else if (rank->post.rank != 0)
        post_send(&rank->post, 0, message);
    else
        return message;
    return NULL;
}

int rank_serve(struct rank *rank, const struct worker_settings *settings) {
    rank_start_worker(rank, settings);
    struct message *last = NULL;
    while (!last)
        last = rank_poll(rank);
    int status = (int)row_count(last->rows.chars, "status");
    message_free(last);
    return status;
}

void rank_exit(struct rank *rank, int status) {
    bool thread_ended = !rank->worker || worker_end(rank->worker);
    post_close(&rank->post);
    if (thread_ended)
        exit(status);
    fflush(stdout);
    _exit(status);
}
