#include "store/ledger.h"

#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "base/note.h"
#include "base/row.h"
#include "store/container.h"

enum {
    COPIES = 2,
    MOST_MERGED_BYTES = 32 << 20, // which bounds the memory and the time of a commit
    READ_ATTEMPTS = 20,           // a running job may merge a segment away between a listing and its reading
};

#define SEGMENT_NAME "%010" PRIu64 "-%010" PRIu64 ".%c.h5"

static char *copy_path(const struct ledger *ledger, struct segment segment, int copy) {
    return format_string("%s/" SEGMENT_NAME, ledger->folder, segment.first, segment.last, 'a' + copy);
}

static bool write_copy(const struct ledger *ledger, struct segment segment, int copy,
                       const struct text *entries, struct error *error) {
    char *path = copy_path(ledger, segment, copy);
    bool ok = container_write(path, entries, NULL, 0, error);
    free(path);
    return ok;
}

static enum reading read_copy(struct text *entries, const struct ledger *ledger, struct segment segment,
                              int copy, struct error *error) {
    char *path = copy_path(ledger, segment, copy);
    enum reading reading = container_read_rows(entries, path, error);
    free(path);
    return reading;
}

// Appends the entries from the first sound copy.
static enum reading read_segment(struct text *entries, const struct ledger *ledger, struct segment segment,
                                 struct error *error) {
    enum reading worst = READ_MISSING;
    for (int copy = 0; copy < COPIES; copy++) {
        enum reading reading = read_copy(entries, ledger, segment, copy, error);
        if (reading == READ_OK || reading == READ_REFUSED)
            return reading;
        worst = MAX(worst, reading);
    }
    error_prefix(error, "both copies of a ledger segment are lost; restore one from a backup, or start anew "
                        "with another --dir");
    return worst;
}

static bool remove_segment(const struct ledger *ledger, struct segment segment, struct error *error) {
    bool ok = true;
    for (int copy = 0; ok && copy < COPIES; copy++) {
        char *path = copy_path(ledger, segment, copy);
        ok = file_remove(path, error);
        free(path);
    }
    return ok;
}

static bool restore_copies(const struct ledger *ledger, struct segment segment, const struct text *entries,
                           struct error *error) {
    bool ok = true;
    for (int copy = 0; ok && copy < COPIES; copy++) {
        struct text unused = {0};
        enum reading reading = read_copy(&unused, ledger, segment, copy, error);
        text_clear(&unused);
        if (reading == READ_DAMAGED || reading == READ_FAILED)
            note("%s; restoring it from its other copy", error->text);
        ok = reading == READ_OK ||
             (reading != READ_REFUSED && write_copy(ledger, segment, copy, entries, error));
    }
    return ok;
}

static int by_start_then_widest(const void *left, const void *right) {
    const struct segment *a = left, *b = right;
    return a->first != b->first ? COMPARE(a->first, b->first) : COMPARE(b->last, a->last);
}

// Lists every segment that has a file, those that a wider one has replaced too.
static bool list_segments(struct ledger *ledger, struct error *error) {
    struct names names;
    bool ok = folder_list(&names, ledger->folder, error);
    ledger->segments.count = 0;
    FOR_EACH(name, names.list) {
        char *rest;
        struct segment segment = {.first = strtoull(*name, &rest, 10)};
        if (*rest == '-')
            segment.last = strtoull(rest + 1, &rest, 10);
        if (segment.last && (strcmp(rest, ".a.h5") == 0 || strcmp(rest, ".b.h5") == 0))
            APPEND(ledger->segments, segment);
    }
    names_clear(&names);
    SORT(ledger->segments, by_start_then_widest);
    return ok;
}

static enum reading apply_segment(const struct ledger *ledger, struct segment *segment, struct book *book,
                                  bool owner, struct error *error) {
    struct text entries = {0};
    enum reading reading = read_segment(&entries, ledger, *segment, error);
    bool ok = reading == READ_OK;
    for (const char *entry = text_string(&entries); ok && *entry; entry = row_next(entry))
        ok = book_apply(book, entry, error) || fail_within(error, "%s", ledger->folder);
    ok = ok && (!owner || restore_copies(ledger, *segment, &entries, error));
    segment->size = entries.length;
    text_clear(&entries);
    return reading == READ_OK && !ok ? READ_REFUSED : reading;
}

static enum reading read_all(struct ledger *ledger, struct book *book, bool owner, struct error *error) {
    if (!list_segments(ledger, error))
        return READ_REFUSED;
    size_t listed = ledger->segments.count;
    struct segment previous = {0};
    ledger->segments.count = 0;
    for (size_t i = 0; i < listed; i++) {
        struct segment segment = ledger->segments.items[i];
        if (segment.last <= previous.last) {
            bool replaced = segment.first != previous.first || segment.last != previous.last;
            if (owner && replaced && !remove_segment(ledger, segment, error))
                return READ_REFUSED;
            continue;
        }
        if (segment.first != previous.last + 1) {
            error_set(error, FAULT_NONE,
                      "%s lacks the segment that starts at %" PRIu64
                      "; restore it from a backup, or start anew with another --dir",
                      ledger->folder, previous.last + 1);
            return READ_MISSING;
        }
        enum reading reading = apply_segment(ledger, &segment, book, owner, error);
        if (reading != READ_OK)
            return reading;
        ledger->segments.items[ledger->segments.count++] = previous = segment;
    }
    return READ_OK;
}

bool ledger_open(struct ledger *ledger, const char *directory, struct book *book, bool owner,
                 struct error *error) {
    *ledger = (struct ledger){.folder = format_string("%s/ledger", directory)};
    if (owner && !(folder_make(ledger->folder, error) && folder_remove_drafts(ledger->folder, error)))
        return false;
    enum reading reading = READ_MISSING;
    for (int attempts = owner ? 1 : READ_ATTEMPTS; reading == READ_MISSING && attempts--;)
        reading = read_all(ledger, book, owner, error);
    return reading == READ_OK;
}

void ledger_clear(struct ledger *ledger) {
    free(ledger->segments.items);
    free(ledger->folder);
}

static bool read_from(struct text *entries, const struct ledger *ledger, size_t from, struct error *error) {
    for (; from < ledger->segments.count; from++)
        if (read_segment(entries, ledger, ledger->segments.items[from], error) != READ_OK)
            return false;
    return true;
}

// Makes the next commit: one segment with these entries, in place of the segments from `from` on.
static bool replace_from(struct ledger *ledger, size_t from, const struct text *entries,
                         struct error *error) {
    struct segment *old = ledger->segments.items;
    size_t count = ledger->segments.count;
    struct segment segment = {from ? old[from - 1].last + 1 : 1, count ? old[count - 1].last + 1 : 1,
                              entries->length};
    for (int copy = 0; copy < COPIES; copy++)
        if (!write_copy(ledger, segment, copy, entries, error))
            return false;
    bool ok = true;
    for (size_t i = from; ok && i < count; i++)
        ok = remove_segment(ledger, old[i], error);
    ledger->segments.count = from;
    APPEND(ledger->segments, segment);
    return ok;
}

bool ledger_commit(struct ledger *ledger, const struct text *entries, struct error *error) {
    size_t from = ledger->segments.count;
    for (size_t size = entries->length; from > 0; from--) {
        size_t before = ledger->segments.items[from - 1].size;
        if (before > 2 * size || before + size > MOST_MERGED_BYTES)
            break;
        size += before;
    }
    if (from == ledger->segments.count)
        return replace_from(ledger, from, entries, error);
    struct text merged = {0};
    bool ok = read_from(&merged, ledger, from, error);
    text_append(&merged, entries->chars, entries->length);
    ok = ok && replace_from(ledger, from, &merged, error);
    text_clear(&merged);
    return ok;
}

bool ledger_drop_tasks(struct ledger *ledger, struct book *book, const struct map *dropped,
                       struct error *error) {
    struct text all = {0}, kept = {0};
    bool ok = read_from(&all, ledger, 0, error);
    for (const char *entry = text_string(&all); *entry; entry = row_next(entry))
        if (!map_get(dropped, key_get(entry, "task")))
            text_append(&kept, entry, (size_t)(row_next(entry) - entry));
    text_clear(&all);
    ok = ok && replace_from(ledger, 0, &kept, error);
    text_clear(&kept);
    book_clear(book);
    return ok && read_all(ledger, book, true, error) == READ_OK;
}
