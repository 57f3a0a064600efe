// primefleet-ecm: ECM behind the command line, the output and the exit statuses of GMP-ECM.
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/note.h"
#include "cli/commands.h"
#include "cli/directory.h"
#include "cli/display.h"
#include "cli/gmp_ecm/rounds.h"
#include "cli/work.h"
#include "formats/save_file.h"
#include "methods/ecm/cost.h"
#include "methods/ecm/ecm.h"

// A card takes seconds to open and to compile for, and runs a few curves no faster than a core does.
static const double LEAST_CARD_SECONDS = 5;
enum { LEAST_CARD_CURVES = 32, EXIT_BY_SIGNAL = 128 };

struct stand_in {
    struct call call;
    struct coordinator *coordinator;
    struct candidates candidates;
    struct directory directory;
    struct transcript transcript;
    bool failed; // by something else than the coordinator's
    struct error error;
};

static bool is_worth_a_card(const struct stand_in *self) {
    const struct profile cpu = {0};
    double seconds = 0;
    FOR_EACH(candidate, self->candidates.list) {
        const struct request *asked = &candidate->request;
        uint64_t curves = asked->seeds ? asked->seeds->list.count : asked->curves;
        if (curves < LEAST_CARD_CURVES)
            continue;
        struct parameters bounds = rounds_first_bounds(&self->call, candidate, &cpu, 1);
        seconds += ecm_cost(&cpu, number_bits(&candidate->number), &bounds, curves).seconds;
    }
    return seconds >= LEAST_CARD_SECONDS;
}

// Ranks other than 0 open their devices before the input is known.
static bool muster(struct stand_in *self) {
    struct coordinator *coordinator = self->coordinator;
    struct worker_settings settings = self->call.options.worker;
    int ranks = coordinator->rank->post.ranks;
    if (!self->call.gpu && ranks == 1 && !is_worth_a_card(self))
        settings.device.kind = DEVICE_CPU;
    coordinator->runs_again = true;
    if (!coordinator_muster(coordinator, &settings))
        return false;
    if (self->call.gpu || coordinator->profiles->has_gpu)
        display_devices(coordinator->profiles, ranks);
    return true;
}

// The file is made at once, so that of two calls with -save only one gets it.
static bool claim_save_file(struct stand_in *self) {
    const char *path = self->call.options.save;
    bool may_exist = self->call.appends || self->directory.resumed;
    int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC | (may_exist ? 0 : O_EXCL), 0666);
    if (descriptor >= 0)
        close(descriptor);
    else if (errno == EEXIST)
        return fail(&self->error, "%s exists, and -save does not overwrite; -savea appends", path);
    return descriptor >= 0 || fail(&self->error, "cannot write %s: %s", path, strerror(errno));
}

static bool is_prime(const struct number *number) {
    mpz_t value;
    mpz_init(value);
    number_value(value, number);
    bool prime = primality_of(value) != PRIMALITY_COMPOSITE;
    mpz_clear(value);
    return prime;
}

static bool answer_in(struct stand_in *self, struct store *store, struct candidate *candidate) {
    struct transcript *transcript = &self->transcript;
    const struct options *options = &self->call.options;
    transcript_begin_number(transcript, candidate);
    if (options->resume)
        transcript_say(transcript, "Resuming ECM residue");
    transcript_say_number(transcript);
    bool finished = rounds_run(self->coordinator, store, transcript, candidate);
    transcript_end_number(transcript, finished);
    self->failed = (options->save && !self->coordinator->store_broken &&
                    !save_file_append(options->save, store, self->directory.resumed, &self->error)) ||
                   !transcript_push(transcript, &self->error);
    return finished && !self->failed;
}

// Each number is a job of its own, so that one which comes again gets fresh curves. Returns whether it was
// finished.
static bool answer(struct stand_in *self, size_t index) {
    struct candidate *candidate = &self->candidates.list.items[index];
    if (self->call.skips_primes && is_prime(&candidate->number))
        return true;
    char *path = directory_job(&self->directory, index);
    struct book book = {0};
    struct store store;
    self->failed = !store_open(&store, path, &book, &self->error);
    bool finished = !self->failed && answer_in(self, &store, candidate);
    store_close(&store);
    book_clear(&book);
    free(path);
    return finished;
}

static bool answer_all(struct stand_in *self) {
    transcript_open(&self->transcript, &self->call);
    bool finished = true;
    for (size_t i = 0; finished && i < self->candidates.list.count; i++)
        finished = answer(self, i);
    struct error error;
    if (!transcript_close(&self->transcript, self->coordinator->stopped, &error) && finished) {
        self->failed = true;
        self->error = error;
    }
    return finished && !self->failed;
}

// GMP-ECM catches a signal only if it has a file to save, and then ends as if by SIGTERM.
static int report_interruption(const struct stand_in *self) {
    const struct coordinator *coordinator = self->coordinator;
    if (self->failed || coordinator->failed)
        return complain(EXIT_FAILURE, self->failed ? &self->error : &coordinator->reason);
    note("stopped by %s", coordinator->reason.text);
    return EXIT_BY_SIGNAL + (self->call.options.save ? SIGTERM : stop_signal(coordinator->reason.text));
}

static int run_in_directory(struct stand_in *self) {
    struct directory *directory = &self->directory;
    if (directory->resumed)
        note("resuming in %s", directory->path);
    bool mustered = muster(self);
    self->failed = mustered && self->call.options.save && !claim_save_file(self);
    bool begun = mustered && !self->failed, finished = begun && answer_all(self);
    int status = finished ? self->transcript.status : report_interruption(self);
    bool keep = !finished && (begun || directory->resumed) && !self->transcript.reader_gone;
    if (keep)
        note("the work so far is in %s; the same call on the same input resumes it", directory->path);
    directory_release(directory, keep);
    return status;
}

// While the input is read there is nothing to save, so a signal ends rank 0 as it ends GMP-ECM.
static int lead(struct coordinator *coordinator, void *context) {
    static const struct input_rules rules = {.most_bits = ECM_MOST_BITS, .as_gmp_ecm = true};
    struct stand_in *self = context;
    self->coordinator = coordinator;
    bool read = input_read(&self->candidates, &self->call.options, &rules, &self->error);
    stop_watch(0);
    int status = read && directory_claim(&self->directory, "primefleet-ecm", self->call.arguments,
                                         &self->candidates, &self->error)
                     ? run_in_directory(self)
                     : complain(EXIT_FAILURE, &self->error);
    candidates_clear(&self->candidates);
    return status;
}

int gmp_ecm_main(char **argv) {
    struct stand_in self = {0};
    bool ok = call_parse(&self.call, argv, &self.error);
    if (ok && !self.call.options.help) {
        if (launcher_rank() != 0)
            stop_watch(0);
        work_under(lead, &self, &self.call.options.worker);
    }
    if (ok && launcher_rank() == 0)
        call_print_help();
    options_clear(&self.call.options);
    return ok ? EXIT_SUCCESS : complain(EXIT_FAILURE, &self.error);
}
