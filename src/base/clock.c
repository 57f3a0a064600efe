#include "base/clock.h"

double clock_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

struct label clock_stamp(void) {
    struct label stamp;
    time_t now = time(NULL);
    struct tm fields;
    strftime(stamp.chars, sizeof stamp.chars, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &fields));
    return stamp;
}

struct timespec clock_timespec(double seconds) {
    time_t whole = (time_t)seconds;
    return (struct timespec){.tv_sec = whole, .tv_nsec = (long)(1e9 * (seconds - (double)whole))};
}
