#include "base/stop.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"

static const struct {
    int number;
    const char *name;
} SIGNALS[] = {{SIGTERM, "SIGTERM"}, {SIGINT, "SIGINT"}, {SIGUSR1, "SIGUSR1"}, {SIGHUP, "SIGHUP"}};

static atomic_int received;
static atomic_bool at_once;
static double deadline;

static void on_signal(int number) {
    if (at_once)
        _exit(EXIT_STOPPED);
    received = number;
}

void stop_watch(double seconds) {
    deadline = seconds > 0 ? clock_now() + seconds : 0;
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        struct sigaction before;
        sigaction(SIGNALS[i].number, NULL, &before);
        bool under_nohup = SIGNALS[i].number == SIGHUP && before.sa_handler == SIG_IGN;
        if (!under_nohup)
            sigaction(SIGNALS[i].number, &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART},
                      NULL);
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

void stop_at_once(bool on) {
    at_once = on;
    if (on && received)
        _exit(EXIT_STOPPED);
}

const char *stop_reason(void) {
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++)
        if (SIGNALS[i].number == received)
            return SIGNALS[i].name;
    return deadline > 0 && clock_now() >= deadline ? "the time limit" : NULL;
}
