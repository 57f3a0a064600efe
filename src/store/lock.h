// One job at a time holds a directory, by a lock that the system releases when its holder dies.
#pragma once

#include "base/text.h"

// Returns a descriptor, which holds the lock until it is closed; or -1, with an error that names the holder.
int lock_take(const char *directory, struct error *error);

// Whether another process holds the lock, and if so who. It does not disturb the lock.
bool lock_is_held(const char *directory, struct text *holder);
