// A first-in, first-out queue of pointers between threads.
#pragma once

#include <pthread.h>

struct mailbox {
    pthread_mutex_t lock;
    pthread_cond_t arrival;
    struct letter *first, *last;
};

#define MAILBOX_EMPTY                                                                                        \
    { PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, NULL, NULL }

void mailbox_put(struct mailbox *mailbox, void *item);

// Sleeps up to `seconds` for an item; NULL if none came.
void *mailbox_take(struct mailbox *mailbox, double seconds);
