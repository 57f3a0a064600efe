#include "formats/save_file.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/note.h"
#include "base/version.h"
#include "methods/ecm.h"

static const unsigned long CHECKSUM_MODULUS = 4294967291;

// The curves of one number at one B1. Its lines end in "COMMENT=job <job> series <name>;".
struct series {
    struct label name;
    const struct task *task;
    struct ranges sigmas; // that are being written
    LIST(struct source) sources;
};

struct source {
    struct range sigmas;
    const struct piece *piece;
    struct ticket ticket;
};

struct export {
    const char *path;
    struct store *store;
    LIST(struct series *) series;
    struct map series_by_name;
};

static struct label series_name(const struct task *task) {
    struct label name;
    snprintf(name.chars, sizeof name.chars, "%.16s-%" PRIu64, key_hex(task_lineage(task)->key).chars,
             task->parameters.b1);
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

static bool is_rewritten(const struct export *export, const char *line, const char *name) {
    const struct series *series = find_series(export, name, strcspn(name, ";"));
    const char *sigma = strstr(line, "SIGMA=");
    return series && sigma &&
           !ranges_first_gap(&series->sigmas, (struct range){strtoull(sigma + strlen("SIGMA="), NULL, 10), 1})
                .count;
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
        else if (name && export && !is_rewritten(export, line, name))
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

static void add_series(struct export *export, const struct task *task) {
    struct label name = series_name(task);
    if (find_series(export, name.chars, strlen(name.chars)))
        return;
    struct series *series = allocate(1, sizeof *series);
    *series = (struct series){.name = name, .task = task};
    APPEND(export->series, series);
    map_put(&export->series_by_name, key_of(name.chars, strlen(name.chars)), series);
}

// A crash can leave a state kept twice, or kept without the ledger's word that its curves are done.
static void add_source(struct export *export, const struct piece *piece, struct ticket ticket) {
    const struct task *owner = book_task(export->store->book, piece->task);
    if (!owner || !owner->sweep)
        return;
    struct label name = series_name(owner);
    struct series *series = find_series(export, name.chars, strlen(name.chars));
    if (!series || !lineage_can_use(task_lineage(owner), &piece->number))
        return;
    FOR_EACH(done, task_sigmas_done(series->task)->list) {
        struct range wanted =
            range_overlap(range_overlap(*done, piece->items), task_sigmas_allowed(series->task));
        for (struct range sigmas; (sigmas = ranges_first_gap(&series->sigmas, wanted)).count;) {
            ranges_add(&series->sigmas, sigmas);
            APPEND(series->sources, (struct source){sigmas, piece, ticket});
        }
    }
}

static void write_line(FILE *stream, const struct export *export, const struct series *series, uint64_t sigma,
                       const mpz_t x) {
    mpz_srcptr n = task_lineage(series->task)->cofactor;
    uint64_t b1 = series->task->parameters.b1, checksum = ECM_PARAMETRIZATION + 1;
    const uint64_t terms[] = {b1, sigma, mpz_fdiv_ui(n, CHECKSUM_MODULUS), mpz_fdiv_ui(x, CHECKSUM_MODULUS)};
    for (size_t i = 0; i < COUNT_OF(terms); i++)
        checksum = checksum * (terms[i] % CHECKSUM_MODULUS) % CHECKSUM_MODULUS;
    gmp_fprintf(stream,
                "METHOD=ECM; PARAM=%d; SIGMA=%" PRIu64 "; B1=%" PRIu64 "; N=%Zd; X=0x%Zx; CHECKSUM=%" PRIu64
                "; PROGRAM=primefleet %s; COMMENT=job %s series %s;\n",
                ECM_PARAMETRIZATION, sigma, b1, n, x, checksum, PRIMEFLEET_VERSION,
                export->store->book->job.chars, series->name.chars);
}

static bool write_source(FILE *stream, const struct export *export, const struct series *series,
                         const struct source *source, struct error *error) {
    struct blob *state;
    if (store_read_state(&state, export->store, source->ticket, error) != READ_OK)
        return false;
    struct points points = points_in(state, source->piece->items.count);
    mpz_srcptr n = task_lineage(series->task)->cofactor;
    mpz_t x, z;
    mpz_inits(x, z, NULL);
    for (uint64_t sigma = source->sigmas.first; sigma < range_end(source->sigmas); sigma++) {
        points_get(x, points, sigma - source->piece->items.first, X1);
        points_get(z, points, sigma - source->piece->items.first, Z1);
        if (mpz_invert(z, z, n)) { // a curve that caught the whole cofactor has no residue
            mpz_mul(x, x, z);
            mpz_mod(x, x, n);
            write_line(stream, export, series, sigma, x);
        }
    }
    mpz_clears(x, z, NULL);
    blob_release(state);
    return true;
}

static int by_sigma(const void *a, const void *b) {
    return COMPARE(((const struct source *)a)->sigmas.first, ((const struct source *)b)->sigmas.first);
}

// As in GMP-ECM, nothing is saved for a number that is fully factored.
static void write_series(FILE *stream, const struct export *export, struct series *series) {
    const struct task *task = series->task;
    if (task_lineage(task)->primality > PRIMALITY_COMPOSITE)
        return;
    uint64_t missing = task_curves_among(task, task_sigmas_done(task));
    SORT(series->sources, by_sigma);
    FOR_EACH(source, series->sources) {
        struct error error;
        if (write_source(stream, export, series, source, &error))
            missing -= source->sigmas.count;
        else
            note("%s", error.text);
    }
    if (missing)
        note("%s lacks %" PRIu64
             " curves of %s whose residues were not kept; only a run with --save keeps them",
             export->path, missing, abbreviate(task->text).chars);
}

static bool fill(FILE *stream, void *context, struct error *error) {
    const struct export *export = context;
    if (!scan(export->path, export->store->book, export, stream, error))
        return false;
    FOR_EACH(series, export->series)
        write_series(stream, export, *series);
    return true;
}

bool save_file_write(const char *path, struct store *store, struct error *error) {
    char *target = realpath(path, NULL); // so that a link stays a link
    struct export export = {.path = target ? target : path, .store = store};
    FOR_EACH(task, store->book->tasks)
        if ((*task)->named)
            add_series(&export, *task);
    FOR_EACH(file, store->kept.files)
        for (size_t i = 0; i < file->pieces.list.count; i++)
            add_source(&export, &file->pieces.list.items[i], (struct ticket){true, file->serial, i});
    bool ok = file_remove_drafts(export.path, error) && file_replace_with(export.path, fill, &export, error);
    FOR_EACH(series, export.series) {
        ranges_clear(&(*series)->sigmas);
        free((*series)->sources.items);
        free(*series);
    }
    free(export.series.items);
    map_clear(&export.series_by_name);
    free(target);
    return ok;
}
