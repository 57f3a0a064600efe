#include "store/container.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <hdf5.h>

#include "base/file.h"
#include "base/key.h"

enum { CHUNK_BYTES = 1 << 20 };

// HDF5 is thread-safe only if it was built to be, so it is entered by one thread at a time.
static pthread_mutex_t library_lock = PTHREAD_MUTEX_INITIALIZER;

// Returns the properties to open files with; a failure shows in the first call that is given them.
static hid_t enter_library(void) {
    static hid_t properties = H5I_INVALID_HID;
    pthread_mutex_lock(&library_lock);
    if (properties < 0) {
        // HDF5's own clean-up at exit crashes after a failed write. This call fails only if made twice.
        (void)H5dont_atexit();
        // The 1.10 format has checksums on all metadata. HDF5's locks fail on some cluster file systems, and
        // files that are written under a private name need none.
        properties = H5Pcreate(H5P_FILE_ACCESS);
        if (H5Pset_libver_bounds(properties, H5F_LIBVER_V110, H5F_LIBVER_V110) < 0 ||
            H5Pset_file_locking(properties, false, true) < 0)
            properties = H5I_INVALID_HID;
    }
    return H5Eset_auto2(H5E_DEFAULT, NULL, NULL) < 0 ? H5I_INVALID_HID : properties;
}

static void leave_library(void) {
    pthread_mutex_unlock(&library_lock);
}

// An HDF5 call that is given an invalid identifier fails, so a chain of calls need be checked only where it
// uses and closes what it made. A write that does not fit the disk may fail only on closing.

static bool write_attribute(hid_t owner, const char *name, hid_t type, const void *values, hsize_t count) {
    hid_t space = H5Screate_simple(1, &count, NULL);
    hid_t attribute = H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    bool ok = H5Awrite(attribute, type, values) >= 0;
    ok = H5Aclose(attribute) >= 0 && ok;
    return H5Sclose(space) >= 0 && ok;
}

static bool read_attribute(hid_t owner, const char *name, hid_t type, void *values, hssize_t count) {
    hid_t attribute = H5Aopen(owner, name, H5P_DEFAULT), space = H5Aget_space(attribute);
    bool ok = H5Sget_simple_extent_npoints(space) == count && H5Aread(attribute, type, values) >= 0;
    ok = H5Sclose(space) >= 0 && ok;
    return H5Aclose(attribute) >= 0 && ok;
}

static bool write_bytes(hid_t file, const char *name, const void *bytes, hsize_t size) {
    struct key checksum = key_of(bytes, size);
    hsize_t chunk = MIN(size, CHUNK_BYTES);
    hid_t space = H5Screate_simple(1, &size, NULL), layout = H5Pcreate(H5P_DATASET_CREATE);
    bool ok = H5Pset_chunk(layout, 1, &chunk) >= 0 && H5Pset_fletcher32(layout) >= 0;
    hid_t dataset = H5Dcreate2(file, name, H5T_STD_U8LE, space, H5P_DEFAULT, layout, H5P_DEFAULT);
    ok = ok && H5Dwrite(dataset, H5T_NATIVE_UINT8, H5S_ALL, H5S_ALL, H5P_DEFAULT, bytes) >= 0 &&
         write_attribute(dataset, "checksum", H5T_NATIVE_UINT8, checksum.bytes, sizeof checksum.bytes);
    ok = H5Dclose(dataset) >= 0 && ok;
    ok = H5Pclose(layout) >= 0 && ok;
    return H5Sclose(space) >= 0 && ok;
}

// NULL unless the bytes match their checksum.
static struct blob *read_bytes(hid_t file, const char *name, off_t file_size) {
    hid_t dataset = H5Dopen2(file, name, H5P_DEFAULT), space = H5Dget_space(dataset);
    hssize_t size = H5Sget_simple_extent_npoints(space);
    struct blob *blob = size > 0 && size <= file_size ? blob_new((size_t)size) : NULL;
    struct key checksum;
    bool ok = blob && H5Dread(dataset, H5T_NATIVE_UINT8, H5S_ALL, H5S_ALL, H5P_DEFAULT, blob->bytes) >= 0 &&
              read_attribute(dataset, "checksum", H5T_NATIVE_UINT8, checksum.bytes, sizeof checksum.bytes) &&
              key_equal(checksum, key_of(blob->bytes, blob->size));
    ok = H5Sclose(space) >= 0 && ok;
    if (H5Dclose(dataset) >= 0 && ok)
        return blob;
    blob_release(blob);
    return NULL;
}

static struct label state_name(size_t row) {
    struct label name;
    snprintf(name.chars, sizeof name.chars, "state-%zu", row);
    return name;
}

bool container_write(const char *path, const struct text *rows, struct blob *const *states,
                     size_t state_count, struct error *error) {
    char *draft = file_draft_name(path);
    hid_t properties = enter_library(), file = H5Fcreate(draft, H5F_ACC_EXCL, H5P_DEFAULT, properties);
    if (file >= 0)
        errno = 0;
    bool ok = write_attribute(file, "format_version", H5T_NATIVE_INT, &(int){FORMAT_VERSION}, 1) &&
              write_bytes(file, "rows", rows->chars, rows->length);
    for (size_t row = 0; ok && row < state_count; row++)
        ok = write_bytes(file, state_name(row).chars, states[row]->bytes, states[row]->size);
    ok = (H5Fclose(file) >= 0 && ok) ||
         fail(error, "cannot write %s: %s", path, errno ? strerror(errno) : "HDF5 failed");
    leave_library();
    if (!ok)
        unlink(draft);
    ok = ok && file_publish(draft, path, error);
    free(draft);
    return ok;
}

static struct blob *try_dataset(const char *path, const char *name, int *version) {
    struct stat status;
    if (stat(path, &status) != 0)
        return NULL;
    struct blob *contents = NULL;
    hid_t properties = enter_library(), file = H5Fopen(path, H5F_ACC_RDONLY, properties);
    if (read_attribute(file, "format_version", H5T_NATIVE_INT, version, 1) && *version == FORMAT_VERSION)
        contents = read_bytes(file, name, status.st_size);
    bool closed = H5Fclose(file) >= 0;
    leave_library();
    if (closed)
        return contents;
    blob_release(contents);
    return NULL;
}

// What keeps the file from being read to its end, as an errno; or 0.
static int read_failure(const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return errno;
    char chunk[1 << 16];
    ssize_t length;
    do
        length = read(descriptor, chunk, sizeof chunk);
    while (length > 0);
    int failure = length < 0 ? errno : 0;
    close(descriptor);
    return failure;
}

// HDF5 fails alike whatever the cause, so a file counts as damaged only if the system can read all of it and
// HDF5 then fails again.
static enum reading read_dataset(struct blob **contents, const char *path, const char *name,
                                 struct error *error) {
    int version = 0;
    *contents = try_dataset(path, name, &version);
    int failure = *contents ? 0 : read_failure(path);
    if (failure) {
        error_set(error, FAULT_NONE, "cannot read %s: %s", path, strerror(failure));
        return failure == ENOENT ? READ_MISSING : failure == EACCES ? READ_REFUSED : READ_FAILED;
    }
    if (!*contents)
        *contents = try_dataset(path, name, &version);
    if (*contents)
        return READ_OK;
    if (version > FORMAT_VERSION) {
        error_set(error, FAULT_NONE,
                  "%s has format version %d and this primefleet reads up to %d; use a newer one", path,
                  version, FORMAT_VERSION);
        return READ_REFUSED;
    }
    error_set(error, FAULT_NONE, "%s is damaged", path);
    return file_exists(path) ? READ_DAMAGED : READ_MISSING; // a running job may have removed it just now
}

enum reading container_read_rows(struct text *rows, const char *path, struct error *error) {
    struct blob *contents;
    enum reading reading = read_dataset(&contents, path, "rows", error);
    if (contents)
        text_append(rows, (const char *)contents->bytes, contents->size);
    blob_release(contents);
    return reading;
}

enum reading container_read_state(struct blob **state, const char *path, size_t row, struct error *error) {
    return read_dataset(state, path, state_name(row).chars, error);
}
