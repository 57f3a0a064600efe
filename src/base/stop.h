// The request to save and stop. Signals repeat and may reach only some ranks, so a signal only raises a flag.
#pragma once

#include <stdbool.h>

enum { EXIT_USAGE = 2, EXIT_STOPPED = 75 };

// From now on SIGTERM, SIGINT, SIGUSR1 and SIGHUP ask for a stop, as does the passing of `seconds` unless
// that is 0. A closed pipe or a file size limit becomes an ordinary write error.
void stop_watch(double seconds);

// While set, a request to stop ends the process on the spot. For reading input, with nothing started yet.
void stop_at_once(bool on);

// Such as "SIGTERM"; NULL while no stop has been asked for.
const char *stop_reason(void);

// The number of the signal that a reason names, or 0.
int stop_signal(const char *reason);
