#include "base/note.h"

#include <stdio.h>
#include <unistd.h>

#include "base/outlet.h"

// Guarded by the lock of stderr.
static bool live_line_shown, queueing;
static struct outlet queue;

static void put(const char *before, const char *line, const char *after) {
    if (queueing) {
        text_printf(&queue.waiting, "%s%s%s", before, line, after);
        outlet_push(&queue);
    } else {
        fprintf(stderr, "%s%s%s", before, line, after);
    }
}

void note_live(const char *line) {
    flockfile(stderr);
    if (queueing)
        outlet_push(&queue);
    // A line that cannot be drawn now is not worth drawing later.
    if (*line ? !queueing || outlet_is_free(&queue) : live_line_shown) {
        put("\r", line, "\033[K");
        live_line_shown = *line;
    }
    funlockfile(stderr);
}

void note(const char *format, ...) {
    struct text line = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&line, format, arguments);
    va_end(arguments);
    flockfile(stderr);
    note_live("");
    put("primefleet: ", line.chars, "\n");
    funlockfile(stderr);
    text_clear(&line);
}

void note_begin_queue(void) {
    flockfile(stderr);
    queue = outlet_open(STDERR_FILENO);
    queueing = true;
    funlockfile(stderr);
}

void note_end_queue(bool stopping) {
    flockfile(stderr);
    while (queue.waiting.length && outlet_wait(&queue, stopping))
        outlet_push(&queue);
    outlet_close(&queue);
    queueing = false;
    funlockfile(stderr);
}
