#include "base/stop.h"

#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/time.h>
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

static void exit_if_at_once(int number) {
    static const char message[] = "primefleet: stopped while reading the input; nothing was started\n";
    (void)number;
    if (!at_once)
        return;
    if (poll(&(struct pollfd){.fd = STDERR_FILENO, .events = POLLOUT}, 1, 0) > 0)
        (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(EXIT_STOPPED);
}

static void on_signal(int number) {
    exit_if_at_once(number);
    received = number;
}

// A parent may have left the signal blocked.
static void catch_signal(int number, void (*handler)(int)) {
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
}

void stop_watch(double seconds) {
    deadline = seconds > 0 ? clock_now() + seconds : 0;
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        struct sigaction before;
        sigaction(SIGNALS[i].number, NULL, &before);
        bool under_nohup = SIGNALS[i].number == SIGHUP && before.sa_handler == SIG_IGN;
        if (!under_nohup)
            catch_signal(SIGNALS[i].number, on_signal);
    }
    if (deadline > 0)
        catch_signal(SIGALRM, exit_if_at_once);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

void stop_at_once(bool on) {
    at_once = on;
    if (received)
        exit_if_at_once(received);
    if (deadline > 0) {
        // A time of 0 disarms the timer.
        struct timespec left = clock_timespec(on ? MAX(deadline - clock_now(), 1e-3) : 0);
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {left.tv_sec, left.tv_nsec / 1000}}, NULL);
    }
}

const char *stop_reason(void) {
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++)
        if (SIGNALS[i].number == received)
            return SIGNALS[i].name;
    return deadline > 0 && clock_now() >= deadline ? "the time limit" : NULL;
}

int stop_signal(const char *reason) {
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++)
        if (strcmp(SIGNALS[i].name, reason) == 0)
            return SIGNALS[i].number;
    return 0;
}
