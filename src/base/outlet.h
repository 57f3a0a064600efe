// Output that never waits for its reader, who may be a pager or a paused terminal.
#pragma once

#include "base/text.h"

struct outlet {
    int descriptor;
    struct text waiting; // append here, then push
    double deadline;     // of the waiting, once a stop has been asked for
};

// For standard output or standard error.
struct outlet outlet_open(int descriptor);
void outlet_close(struct outlet *outlet);

// Writes as much as the reader has room for. On a failure it sets errno and drops the rest.
bool outlet_push(struct outlet *outlet);

// Whether nothing is waiting and there is room for more.
bool outlet_is_free(const struct outlet *outlet);

// Waits a little for room. False once a stop has been asked for, or the caller is `stopping`, and the reader
// has had a last second.
bool outlet_wait(struct outlet *outlet, bool stopping);
