// Messages on standard error, from any thread. They share it with one live line, the progress bar.
#pragma once

#include "base/error.h"

void note(const char *format, ...) PRINTF_LIKE(1);

// Draws the live line over the last one; "" takes it away. Only for a terminal.
void note_live(const char *line);

// Between these two, no message waits for the reader. The end does, as outlet_wait says.
void note_begin_queue(void);
void note_end_queue(bool stopping);
