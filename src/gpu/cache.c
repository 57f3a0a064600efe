#include "gpu/cache.h"

#include <libgen.h>
#include <string.h>

#include "base/file.h"
#include "base/key.h"
#include "base/note.h"

static char *entry_path(const char *name) {
    const char *own = getenv("PRIMEFLEET_CACHE"), *shared = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (own && *own)
        return format_string("%s/%s", own, name);
    if (shared && *shared)
        return format_string("%s/primefleet/%s", shared, name);
    return format_string("%s/.cache/primefleet/%s", home ? home : ".", name);
}

// An entry is its contents followed by their key.
bool cache_read(struct text *contents, const char *name) {
    char *path = entry_path(name);
    struct error ignored;
    struct key key;
    bool ok = file_read(contents, path, &ignored) && contents->length >= sizeof key;
    if (ok) {
        contents->length -= sizeof key;
        memcpy(&key, contents->chars + contents->length, sizeof key);
        contents->chars[contents->length] = '\0';
        ok = key_equal(key, key_of(contents->chars, contents->length));
    }
    if (!ok)
        text_clear(contents);
    free(path);
    return ok;
}

void cache_write(const char *name, const struct text *contents) {
    static bool noted;
    char *path = entry_path(name), *folder = entry_path(name);
    struct key key = key_of(contents->chars, contents->length);
    struct text entry = {0};
    text_append(&entry, contents->chars, contents->length);
    text_append(&entry, (const char *)&key, sizeof key);
    struct error error;
    if (!(folder_make(dirname(folder), &error) && file_replace(path, &entry, &error)) && !noted) {
        note("%s; going on without a kernel cache (set PRIMEFLEET_CACHE to a writable directory)",
             error.text);
        noted = true;
    }
    text_clear(&entry);
    free(folder);
    free(path);
}
