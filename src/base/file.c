#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <ftw.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/key.h"

#define DRAFT_SUFFIX ".????????.draft" // as a pattern

static bool sync_path(const char *path, struct error *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    // EINVAL is how a file system says that it has nothing to sync for a folder.
    bool ok = (descriptor >= 0 && (fsync(descriptor) == 0 || errno == EINVAL)) ||
              fail(error, "cannot sync %s: %s", path, strerror(errno));
    if (descriptor >= 0)
        close(descriptor);
    return ok;
}

static bool sync_parent(const char *path, struct error *error) {
    char *copy = format_string("%s", path);
    bool ok = sync_path(dirname(copy), error);
    free(copy);
    return ok;
}

bool folder_make(const char *path, struct error *error) {
    bool ok = true;
    for (const char *end = path; ok && *end;) {
        end = strchrnul(end + 1, '/');
        char *folder = copy_string(path, (size_t)(end - path));
        if (mkdir(folder, 0777) == 0)
            ok = sync_parent(folder, error);
        else if (errno != EEXIST)
            ok = fail(error, "cannot make the directory %s: %s", folder, strerror(errno));
        free(folder);
    }
    return ok;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

bool folder_remove(const char *path, struct error *error) {
    enum { MOST_OPEN_FOLDERS = 8 };
    return nftw(path, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0 ||
           fail(error, "cannot remove %s: %s", path, strerror(errno));
}

bool folder_list(struct names *names, const char *path, struct error *error) {
    *names = (struct names){0};
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, alphasort);
    if (count < 0)
        return errno == ENOENT || fail(error, "cannot list %s: %s", path, strerror(errno));
    for (int i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.')
            APPEND(names->list, format_string("%s", entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return true;
}

void names_clear(struct names *names) {
    FOR_EACH(name, names->list)
        free(*name);
    free(names->list.items);
    *names = (struct names){0};
}

char *file_draft_name(const char *path) {
    return format_string("%s.%.8s.draft", path, key_hex(key_random()).chars);
}

// Of the file with that name, or of all for NULL.
static bool remove_drafts(const char *folder, const char *of, struct error *error) {
    struct names names;
    bool ok = folder_list(&names, folder, error);
    size_t skip = of ? strlen(of) : 0;
    FOR_EACH(name, names.list) {
        if (ok && (!of || strncmp(*name, of, skip) == 0) &&
            fnmatch(of ? DRAFT_SUFFIX : "*" DRAFT_SUFFIX, *name + skip, 0) == 0) {
            char *draft = format_string("%s/%s", folder, *name);
            ok = file_remove(draft, error);
            free(draft);
        }
    }
    names_clear(&names);
    return ok;
}

bool folder_remove_drafts(const char *path, struct error *error) {
    return remove_drafts(path, NULL, error);
}

bool file_remove_drafts(const char *path, struct error *error) {
    char *folder = format_string("%s", path), *name = format_string("%s", path);
    bool ok = remove_drafts(dirname(folder), basename(name), error);
    free(name);
    free(folder);
    return ok;
}

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool file_has_contents(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && status.st_size > 0;
}

bool file_read(struct text *contents, const char *path, struct error *error) {
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return fail(error, "cannot read %s: %s", path, strerror(errno));
    char chunk[1 << 16];
    for (size_t length; (length = fread(chunk, 1, sizeof chunk, stream));)
        text_append(contents, chunk, length);
    bool ok = !ferror(stream) || fail(error, "cannot read %s: %s", path, strerror(errno));
    fclose(stream);
    return ok;
}

bool file_remove(const char *path, struct error *error) {
    return unlink(path) == 0 || errno == ENOENT || fail(error, "cannot remove %s: %s", path, strerror(errno));
}

bool file_publish(const char *draft, const char *path, struct error *error) {
    bool ok = sync_path(draft, error) &&
              (rename(draft, path) == 0 || fail(error, "cannot write %s: %s", path, strerror(errno)));
    if (!ok)
        unlink(draft);
    return ok && sync_parent(path, error);
}

bool file_replace_with(const char *path, file_filler *fill, void *context, struct error *error) {
    char *draft = file_draft_name(path);
    FILE *stream = fopen(draft, "wbxe");
    bool filled = stream && fill(stream, context, error), written = stream && !ferror(stream);
    if (!stream || fclose(stream) != 0 || !written)
        filled = fail(error, "cannot write %s: %s", path, strerror(errno));
    if (!filled)
        unlink(draft);
    bool ok = filled && file_publish(draft, path, error);
    free(draft);
    return ok;
}

static bool write_text(FILE *stream, void *context, struct error *error) {
    (void)error;
    const struct text *contents = context;
    fwrite(text_string(contents), 1, contents->length, stream);
    return true;
}

bool file_replace(const char *path, const struct text *contents, struct error *error) {
    return file_replace_with(path, write_text, (void *)contents, error);
}

static bool ends_in_mid_line(int descriptor) {
    off_t size = lseek(descriptor, 0, SEEK_END);
    char last;
    return size > 0 && pread(descriptor, &last, 1, size - 1) == 1 && last != '\n';
}

// A pipe or a device can be neither locked nor synced, and need not be.
bool file_append_with(const char *path, file_filler *fill, void *context, struct error *error) {
    FILE *stream = fopen(path, "a+be");
    if (!stream)
        return fail(error, "cannot write %s: %s", path, strerror(errno));
    int descriptor = fileno(stream);
    fcntl(descriptor, F_OFD_SETLKW, &(struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET});
    if (ends_in_mid_line(descriptor))
        fputc('\n', stream);
    bool filled = fill(stream, context, error),
         written = fflush(stream) == 0 && !ferror(stream) && (fsync(descriptor) == 0 || errno == EINVAL);
    if (fclose(stream) != 0 || !written)
        return fail(error, "cannot write %s: %s", path, strerror(errno));
    return filled;
}
