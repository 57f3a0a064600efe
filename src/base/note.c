#include "base/note.h"

#include <stdio.h>

#include "base/text.h"

static bool live_line_shown; // guarded by the lock of stderr

void note_live(const char *line) {
    flockfile(stderr);
    if (live_line_shown || *line)
        fprintf(stderr, "\r%s\033[K", line);
    live_line_shown = *line;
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
    fprintf(stderr, "primefleet: %s\n", line.chars);
    funlockfile(stderr);
    text_clear(&line);
}
