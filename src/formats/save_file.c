#include "formats/save_file.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/modular.h"
#include "base/note.h"
#include "formats/save_line.h"
#include "methods/ecm/state.h"

// The curves of one number in one parametrization at one B1. Their lines end in
// "COMMENT=job <job> series <name> curve <sigma>;".
struct series {
    struct label name;
    const struct task *task;
    struct ranges unsourced; // that are wanted, and have no kept state yet
    struct ranges sigmas;    // that are being written
    LIST(struct source) sources;
};

struct source {
    struct range sigmas;
    struct piece piece; // only its bounds and items
    struct ticket ticket;
};

struct export {
    const char *path;
    struct store *store;
    LIST(struct series *) series;
    struct map series_by_name;
};

static struct label series_name(const struct task *task, const struct parameters *bounds) {
    struct label name;
    snprintf(name.chars, sizeof name.chars, "%.16s-%" PRIu64 "-%" PRIu64,
             key_hex(task_lineage(task)->key).chars, bounds->param, bounds->b1);
    return name;
}

static struct series *find_series(const struct export *export, const char *name, size_t length) {
    return map_get(&export->series_by_name, key_of(name, length));
}

// Where the series is named in a line of this job; NULL for any other line.
static const char *own_series(const char *line, const struct book *book) {
    char mark[sizeof book->job + 32];
    int length = snprintf(mark, sizeof mark, "COMMENT=job %s series ", book->job.chars);
    const char *found = strstr(line, mark);
    return found ? found + length : NULL;
}

// The series and the curve of a line of this job; NULL if the line is cut short or the series not exported.
static struct series *find_curve(struct range *curve, const struct export *export, const char *name) {
    const char *sigma = strstr(name, " curve ");
    if (!sigma || !strchr(sigma, ';'))
        return NULL;
    *curve = (struct range){strtoull(sigma + strlen(" curve "), NULL, 10), 1};
    return find_series(export, name, strcspn(name, " "));
}

static bool is_rewritten(const struct export *export, const char *name) {
    struct range curve;
    const struct series *series = find_curve(&curve, export, name);
    return series && ranges_first_in(&series->sigmas, curve).count;
}

// Goes through the file as it is. With an export, copies the lines that are to stay.
static bool scan(const char *path, const struct book *book, const struct export *export, FILE *copy,
                 struct error *error) {
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return errno == ENOENT || fail(error, "cannot read %s: %s", path, strerror(errno));
    char *line = NULL;
    size_t capacity = 0;
    bool ok = true;
    for (uint64_t number = 1; ok && getline(&line, &capacity, stream) > 0; number++) {
        const char *name = own_series(line, book);
        if (!name && line[strspn(line, " \t\r\n")])
            ok = fail(error,
                      "%s:%" PRIu64 ": this line is not from this job directory, so the file is left alone; "
                      "give --save another name",
                      path, number);
        else if (name && export && !is_rewritten(export, name))
            fprintf(copy, "%.*s\n", (int)strcspn(line, "\r\n"), line);
    }
    ok = ok && (!ferror(stream) || fail(error, "cannot read %s: %s", path, strerror(errno)));
    free(line);
    fclose(stream);
    return ok;
}

bool save_file_check(const char *path, const struct book *book, struct error *error) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return fail(error, "--save needs an ordinary file, which %s is not", path);
    char *folder = format_string("%s", path);
    bool ok = access(dirname(folder), W_OK) == 0 || fail(error, "cannot write %s: %s", path, strerror(errno));
    free(folder);
    return ok && scan(path, book, NULL, NULL, error);
}

static void add_stint(struct export *export, const struct task *task, const struct stint *stint) {
    struct label name = series_name(task, &stint->bounds);
    struct series *series = find_series(export, name.chars, strlen(name.chars));
    if (!series) {
        series = allocate(1, sizeof *series);
        *series = (struct series){.name = name, .task = task};
        APPEND(export->series, series);
        map_put(&export->series_by_name, key_of(name.chars, strlen(name.chars)), series);
    }
    struct ranges done = {0}, open = stint_open_sigmas(task, stint);
    ranges_add_all(&done, stint->sigmas.list.count ? &stint->sigmas
                                                   : lineage_sigmas(task_lineage(task), &stint->bounds));
    ranges_remove_all(&done, &open);
    ranges_add_all(&series->unsourced, &done);
    ranges_clear(&done);
    ranges_clear(&open);
}

// A crash can leave a state kept twice, or kept without the ledger's word that its curves are done.
static void add_source(struct export *export, const struct piece *piece, struct ticket ticket) {
    const struct task *owner = book_task(export->store->book, piece->task);
    if (!owner || !owner->sweep)
        return;
    struct label name = series_name(owner, &piece->parameters);
    struct series *series = find_series(export, name.chars, strlen(name.chars));
    if (!series || !lineage_can_use(task_lineage(owner), &piece->number))
        return;
    for (struct range sigmas; (sigmas = ranges_first_in(&series->unsourced, piece->items)).count;) {
        ranges_remove(&series->unsourced, sigmas);
        ranges_add(&series->sigmas, sigmas);
        APPEND(series->sources,
               (struct source){sigmas, {.parameters = piece->parameters, .items = piece->items}, ticket});
    }
}

static void write_source(FILE *stream, const struct export *export, const struct series *series,
                         const struct source *source, struct state state) {
    mpz_srcptr n = task_lineage(series->task)->cofactor;
    mpz_t view;
    struct seed seed;
    seed_init(&seed);
    for (seed.sigma = source->sigmas.first; seed.sigma < range_end(source->sigmas); seed.sigma++) {
        size_t curve = seed.sigma - source->piece.items.first;
        if (!mpz_invert(seed.z, state_view(view, state, curve, Z1), n))
            continue; // a curve that caught the whole cofactor has no residue
        multiply_mod(seed.x, seed.z, state_view(view, state, curve, X1), n);
        if (state.fields > CURVE_D)
            mpz_set(seed.d, state_view(view, state, curve, CURVE_D));
        char *comment = format_string("job %s series %s curve %" PRIu64, export->store->book->job.chars,
                                      series->name.chars, seed.sigma);
        save_line_write(stream, n, &source->piece.parameters, &seed, comment);
        free(comment);
    }
    seed_clear(&seed);
}

static int by_sigma(const void *a, const void *b) {
    return COMPARE(((const struct source *)a)->sigmas.first, ((const struct source *)b)->sigmas.first);
}

// As in GMP-ECM, nothing is saved for a number that is fully factored.
static bool write_series(FILE *stream, const struct export *export, struct series *series,
                         struct error *error) {
    const struct task *task = series->task;
    if (task_lineage(task)->primality > PRIMALITY_COMPOSITE)
        return true;
    uint64_t missing = ranges_size(&series->unsourced);
    SORT(series->sources, by_sigma);
    FOR_EACH(source, series->sources) {
        struct blob *state;
        enum reading reading = store_read_state(&state, export->store, source->ticket, error);
        if (reading == READ_FAILED)
            return false;
        if (reading == READ_OK)
            write_source(stream, export, series, source, state_in(state, &source->piece));
        else
            missing += source->sigmas.count;
        blob_release(state);
    }
    if (missing)
        note("%s lacks %" PRIu64
             " curves of %s whose residues were not kept; only a run with --save keeps them",
             export->path, missing, abbreviate(task->text).chars);
    return true;
}

static bool write_all_series(FILE *stream, void *context, struct error *error) {
    const struct export *export = context;
    FOR_EACH(series, export->series)
        if (!write_series(stream, export, *series, error))
            return false;
    return true;
}

static bool rewrite(FILE *stream, void *context, struct error *error) {
    const struct export *export = context;
    return scan(export->path, export->store->book, export, stream, error) &&
           write_all_series(stream, context, error);
}

static void add_stints(struct export *export) {
    FOR_EACH(task, export->store->book->tasks)
        for (size_t i = 0; (*task)->named && i < (*task)->sweep->stints.count; i++)
            add_stint(export, *task, &(*task)->sweep->stints.items[i]);
}

static void add_sources(struct export *export) {
    FOR_EACH(file, export->store->kept.files)
        for (size_t i = 0; i < file->pieces.list.count; i++)
            add_source(export, &file->pieces.list.items[i], (struct ticket){true, file->serial, i});
}

static void export_clear(struct export *export) {
    FOR_EACH(series, export->series) {
        ranges_clear(&(*series)->unsourced);
        ranges_clear(&(*series)->sigmas);
        free((*series)->sources.items);
        free(*series);
    }
    free(export->series.items);
    map_clear(&export->series_by_name);
}

bool save_file_write(const char *path, struct store *store, struct error *error) {
    char *target = realpath(path, NULL); // so that a link stays a link
    struct export export = {.path = target ? target : path, .store = store};
    add_stints(&export);
    add_sources(&export);
    bool ok =
        file_remove_drafts(export.path, error) && file_replace_with(export.path, rewrite, &export, error);
    export_clear(&export);
    free(target);
    return ok;
}

// What cannot be read back is written again.
static void drop_written(struct export *export) {
    FILE *stream = file_has_contents(export->path) ? fopen(export->path, "rbe") : NULL;
    if (!stream)
        return;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, stream) > 0;) {
        const char *name = own_series(line, export->store->book);
        struct range curve;
        struct series *series = name ? find_curve(&curve, export, name) : NULL;
        if (series)
            ranges_remove(&series->unsourced, curve);
    }
    free(line);
    fclose(stream);
}

bool save_file_append(const char *path, struct store *store, bool again, struct error *error) {
    struct export export = {.path = path, .store = store};
    add_stints(&export);
    if (again)
        drop_written(&export);
    add_sources(&export);
    bool ok = file_append_with(path, write_all_series, &export, error);
    export_clear(&export);
    return ok;
}
