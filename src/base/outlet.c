#include "base/outlet.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/stop.h"

static const double LAST_SECONDS = 1;
enum { WAIT_MILLISECONDS = 100 };

// A pipe that has room takes PIPE_BUF bytes at once, but a terminal may take less and block. It is opened
// anew, since O_NONBLOCK on the given descriptor would reach the shell too.
struct outlet outlet_open(int descriptor) {
    char terminal[PATH_MAX];
    int own = ttyname_r(descriptor, terminal, sizeof terminal) == 0
                  ? open(terminal, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)
                  : -1;
    return (struct outlet){.descriptor = own >= 0 ? own : descriptor};
}

void outlet_close(struct outlet *outlet) {
    if (outlet->descriptor > STDERR_FILENO)
        close(outlet->descriptor);
    text_clear(&outlet->waiting);
}

static bool has_room(const struct outlet *outlet, int milliseconds) {
    return poll(&(struct pollfd){.fd = outlet->descriptor, .events = POLLOUT}, 1, milliseconds) > 0;
}

bool outlet_push(struct outlet *outlet) {
    struct text *waiting = &outlet->waiting;
    while (waiting->length && has_room(outlet, 0)) {
        ssize_t written = write(outlet->descriptor, waiting->chars, MIN(waiting->length, PIPE_BUF));
        if (written < 0 && errno == EAGAIN)
            break;
        if (written < 0) {
            waiting->chars[waiting->length = 0] = '\0';
            return false;
        }
        waiting->length -= (size_t)written;
        memmove(waiting->chars, waiting->chars + written, waiting->length + 1);
    }
    return true;
}

bool outlet_is_free(const struct outlet *outlet) {
    return !outlet->waiting.length && has_room(outlet, 0);
}

bool outlet_wait(struct outlet *outlet, bool stopping) {
    if (!outlet->deadline && (stopping || stop_reason()))
        outlet->deadline = clock_now() + LAST_SECONDS;
    has_room(outlet, WAIT_MILLISECONDS);
    return !outlet->deadline || clock_now() < outlet->deadline;
}
