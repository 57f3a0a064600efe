#include "base/mailbox.h"

#include "base/clock.h"
#include "base/memory.h"

struct letter {
    void *item;
    struct letter *next;
};

void mailbox_put(struct mailbox *mailbox, void *item) {
    struct letter *letter = allocate(1, sizeof *letter);
    letter->item = item;
    pthread_mutex_lock(&mailbox->lock);
    *(mailbox->first ? &mailbox->last->next : &mailbox->first) = letter;
    mailbox->last = letter;
    pthread_cond_signal(&mailbox->arrival);
    pthread_mutex_unlock(&mailbox->lock);
}

void *mailbox_take(struct mailbox *mailbox, double seconds) {
    struct timespec deadline = clock_timespec(clock_now() + seconds);
    pthread_mutex_lock(&mailbox->lock);
    while (!mailbox->first && seconds > 0 &&
           pthread_cond_clockwait(&mailbox->arrival, &mailbox->lock, CLOCK_MONOTONIC, &deadline) == 0) {
    }
    struct letter *letter = mailbox->first;
    if (letter)
        mailbox->first = letter->next;
    pthread_mutex_unlock(&mailbox->lock);
    void *item = letter ? letter->item : NULL;
    free(letter);
    return item;
}
