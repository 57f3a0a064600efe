// This is a POSIX record lock: unlike flock, it can be queried, is not inherited by children, and works on
// NFS.
#include "store/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"

static int open_lock(const char *directory, int flags) {
    char *path = format_string("%s/lock", directory);
    int descriptor = open(path, flags | O_CLOEXEC, 0666);
    free(path);
    return descriptor;
}

static void read_holder(struct text *holder, int descriptor) {
    char line[256] = {0};
    if (pread(descriptor, line, sizeof line - 1, 0) > 0)
        text_append(holder, line, strcspn(line, "\n"));
    else
        text_printf(holder, "another job");
}

// The name only serves messages, so a disk too full for it is left for the first real write to report.
static void write_holder(int descriptor) {
    char host[128] = {0};
    const char *job = getenv("SLURM_JOB_ID");
    if (ftruncate(descriptor, 0) == 0 && gethostname(host, sizeof host - 1) == 0)
        dprintf(descriptor, "process %ld on %s%s%s, since %s\n", (long)getpid(), host,
                job ? " in Slurm job " : "", job ? job : "", clock_stamp().chars);
}

int lock_take(const char *directory, struct error *error) {
    int descriptor = open_lock(directory, O_RDWR | O_CREAT);
    if (descriptor >= 0 &&
        fcntl(descriptor, F_SETLK, &(struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET}) == 0) {
        write_holder(descriptor);
        return descriptor;
    }
    if (descriptor >= 0 && (errno == EAGAIN || errno == EACCES)) {
        struct text holder = {0};
        read_holder(&holder, descriptor);
        error_set(error, FAULT_NONE, "%s is held by %s; wait for that job to end, or use another --dir",
                  directory, holder.chars);
        text_clear(&holder);
    } else {
        error_set(error, FAULT_NONE, "cannot lock %s: %s; use another --dir", directory, strerror(errno));
    }
    if (descriptor >= 0)
        close(descriptor);
    return -1;
}

bool lock_is_held(const char *directory, struct text *holder) {
    int descriptor = open_lock(directory, O_RDONLY);
    if (descriptor < 0)
        return false;
    struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    bool held = fcntl(descriptor, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    if (held)
        read_holder(holder, descriptor);
    close(descriptor);
    return held;
}
