#include "cli/directory.h"

#include <errno.h>
#include <glob.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/note.h"
#include "base/row.h"
#include "store/lock.h"

#define NAME "%s.%.16s."

// Another copy of the call may take a new directory before its maker has locked it.
enum { MOST_TRIES = 16 };

char *directory_job(const struct directory *directory, size_t index) {
    return format_string("%s/%zu", directory->path, index + 1);
}

// The lock may come free because its holder has just done away with the directory.
static bool take(struct directory *directory, const char *path, struct error *error) {
    int lock = lock_take(path, error);
    if (lock < 0)
        return false;
    if (!file_exists(path)) {
        close(lock);
        return fail(error, "%s has vanished", path);
    }
    *directory = (struct directory){.path = format_string("%s", path), .lock = lock};
    char *first = directory_job(directory, 0);
    directory->resumed = file_exists(first);
    free(first);
    return true;
}

static bool take_abandoned(struct directory *directory, const char *program, struct key call) {
    char *pattern = format_string(NAME "??????", program, key_hex(call).chars);
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    bool taken = false;
    for (size_t i = 0; !taken && i < found.gl_pathc; i++)
        taken = take(directory, found.gl_pathv[i], &(struct error){0});
    globfree(&found);
    free(pattern);
    return taken;
}

static struct key key_of_call(char **arguments, const struct candidates *candidates) {
    struct text all = {0};
    for (; *arguments; arguments++)
        text_append(&all, *arguments, strlen(*arguments) + 1);
    struct key key = key_of(text_string(&all), all.length);
    text_clear(&all);
    FOR_EACH(candidate, candidates->list) {
        struct text row = {0};
        key_put(&row, "before", key);
        key_put(&row, "task", task_key(&candidate->number, &candidate->request));
        key = key_of(row.chars, row.length);
        text_clear(&row);
    }
    return key;
}

bool directory_claim(struct directory *directory, const char *program, char **arguments,
                     const struct candidates *candidates, struct error *error) {
    struct key call = key_of_call(arguments, candidates);
    bool taken = take_abandoned(directory, program, call), made = true;
    for (int tries = 0; !taken && made && tries < MOST_TRIES; tries++) {
        char *path = format_string(NAME "XXXXXX", program, key_hex(call).chars);
        made = mkdtemp(path) ||
               fail(error, "cannot make a job directory in the current folder: %s; run it in another",
                    strerror(errno));
        taken = made && take(directory, path, error);
        free(path);
    }
    return taken;
}

// It is renamed while it is still locked, so that no call resumes from half a directory.
void directory_release(struct directory *directory, bool keep) {
    char *ended = format_string("%s.ended", directory->path);
    bool renamed = !keep && rename(directory->path, ended) == 0;
    close(directory->lock);
    struct error error;
    if (!keep && !folder_remove(renamed ? ended : directory->path, &error))
        note("%s", error.text);
    free(ended);
    free(directory->path);
}
