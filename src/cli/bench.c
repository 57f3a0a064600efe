// Measures pieces of real work through the same driver as a job: tests by whole iterations, and ECM by a
// whole batch of curves from its set-up to its last check and gcd.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/expression.h"
#include "base/row.h"
#include "cli/commands.h"
#include "cli/display.h"
#include "cli/table.h"
#include "job/driver.h"
#include "methods/ecm/ecm.h"

static const uint64_t USUAL_SIZES[] = {248, 505, 641, 1017, 2040, 4089};
static const char *const USUAL_TESTS[] = {"5*2^1282755+1", "M57885161", "M136279841"};
static const double USUAL_SECONDS = 10, WARM_UP_SECONDS = 0.4;
enum { PRIME_BITS = 512, FIRST_SIGMA = 2, WARM_UP_B1 = 1000000 };

struct bench {
    const struct options *options;
    struct device device;
    double seconds;
    struct error error;
};

// Steps until the piece is finished, or until `seconds` have passed since its run started.
static bool drive(struct bench *bench, struct driver *driver, double seconds) {
    enum driver_event event = driver->run ? DRIVER_WORKING : driver_step(driver, &bench->error);
    for (double end = clock_now() + seconds;
         event != DRIVER_FINISHED && event != DRIVER_FAILED && clock_now() < end;)
        event = driver_step(driver, &bench->error);
    return event != DRIVER_FAILED;
}

static void start_driver(struct bench *bench, struct driver *driver, const struct piece *piece) {
    struct piece copy;
    piece_init_copy(&copy, piece);
    driver_init(driver, &bench->device, &copy, 1, bench->options->worker.checkpoint_every);
}

// Adds the fields that all measurements have, and prints them or else the words.
static void report(const struct bench *bench, const struct driver *driver, struct text *row, char *words) {
    row_put(row, "method", "%s", driver->pieces->method->name);
    row_put_count(row, "bits", number_bits(&driver->pieces->number));
    row_put(row, "device", "%s", driver->pieces->tally.device.chars);
    if (bench->options->json)
        print_json(row->chars);
    else
        printf("%-6s%s, on %s\n", driver->pieces->method->name, words, driver->pieces->tally.device.chars);
    fflush(stdout);
    text_clear(row);
    free(words);
}

// A batch is filled with the next smaller n that have a test to run.
static bool start_tests(struct bench *bench, struct driver *driver, const struct piece *piece) {
    LIST(struct piece) batch = {0};
    for (uint64_t n = piece->number.n; n > 1 && batch.count < MAX(bench->options->batch, 1); n--) {
        struct piece next;
        piece_init_copy(&next, piece);
        next.number.n = n;
        if (!batch.count || (pieces_join(piece, &next, &bench->device.profile) &&
                             next.method->decides(&next.number) && next.method->length(&next)))
            APPEND(batch, next);
        else
            piece_clear(&next);
        if (n < piece->number.n - piece->number.n / 8)
            break;
    }
    driver_init(driver, &bench->device, batch.items, batch.count, bench->options->worker.checkpoint_every);
    free(batch.items);
    return batch.count >= bench->options->batch ||
           fail(&bench->error, "this test has no batch of that size on this device");
}

static bool measure_test(struct bench *bench, const struct piece *piece, const char *text) {
    struct driver driver;
    bool ok = start_tests(bench, &driver, piece) && drive(bench, &driver, WARM_UP_SECONDS);
    uint64_t before = driver.position;
    double start = clock_now();
    ok = ok &&
         (driver.run || fail(&bench->error, "the test of %s is too short to time", abbreviate(text).chars)) &&
         drive(bench, &driver, bench->seconds);
    if (ok) {
        double seconds = clock_now() - start,
               microseconds = 1e6 * seconds / (double)((driver.position - before) * driver.count);
        struct text row = {0};
        row_put(&row, "number", "%s", text);
        row_put(&row, "microseconds", "%.2f", microseconds);
        row_put_count(&row, "iterations", driver.position - before);
        row_put_count(&row, "batch", driver.count);
        row_put_count(&row, "fft_length", driver.pieces->transform_length);
        row_put(&row, "seconds", "%.3f", seconds);
        char *length = format_string(" with %zu x %gK words", driver.count,
                                     (double)driver.pieces->transform_length / 1024);
        report(bench, &driver, &row,
               format_string("%-16s%9.1f us an iteration%s", abbreviate(text).chars, microseconds,
                             driver.pieces->transform_length ? length : ""));
        free(length);
    }
    driver_clear(&driver);
    return ok;
}

// Short trials compile the kernels, and give the B1 at which stage 1 takes the time wanted.
static bool choose_bounds(struct bench *bench, struct piece *piece) {
    const struct parameters *asked = &bench->options->request.parameters;
    const struct parameters trials[] = {{.b1 = 2, .b2 = 3, .param = PARAM_GPU},
                                        {.b1 = WARM_UP_B1, .param = PARAM_GPU}};
    bool ok = true;
    double rate = 0;
    for (size_t i = asked->b2 ? 0 : 1; ok && i < COUNT_OF(trials); i++) {
        struct driver driver;
        piece->parameters = trials[i];
        start_driver(bench, &driver, piece);
        ok = drive(bench, &driver, trials[i].b2 ? INFINITY : WARM_UP_SECONDS);
        rate = driver.rate;
        driver_clear(&driver);
    }
    piece->parameters.b1 =
        asked->b1 ? asked->b1 : (uint64_t)fmax(100, 100 * round(rate * bench->seconds * M_LN2 / 100));
    piece->parameters.b2 = asked->b2 > piece->parameters.b1 ? asked->b2 : 0;
    return ok;
}

static void report_curves(const struct bench *bench, const struct driver *driver, double seconds,
                          double stage2_seconds) {
    const struct piece *piece = driver->pieces;
    double rate = (double)piece->items.count * (double)ecm_stage1_length(piece) / seconds;
    struct text row = {0}, words = {0};
    row_put(&row, "steps_per_second", "%.0f", rate);
    row_put_count(&row, "curves", piece->items.count);
    row_put_count(&row, "b1", piece->parameters.b1);
    row_put(&row, "seconds", "%.3f", seconds);
    text_printf(&words,
                "%5" PRIu64 " bits      %9.*f million steps a second with %" PRIu64 " curve%s at B1 %" PRIu64,
                number_bits(&piece->number), rate < 1e8 ? 3 : 1, rate / 1e6, piece->items.count,
                piece->items.count == 1 ? "" : "s", piece->parameters.b1);
    if (piece->parameters.b2) {
        row_put_count(&row, "b2", piece->parameters.b2);
        row_put(&row, "stage2_seconds", "%.3f", stage2_seconds);
        text_printf(&words, "; stage 2 to %" PRIu64 " takes %.0f%% as long", piece->parameters.b2,
                    100 * stage2_seconds / seconds);
    }
    report(bench, driver, &row, words.chars);
}

static bool measure_curves(struct bench *bench, struct piece *piece) {
    uint64_t curves = bench->options->request.curves;
    piece->parameters = (struct parameters){.b1 = WARM_UP_B1, .param = PARAM_GPU};
    piece->items = (struct range){FIRST_SIGMA,
                                  curves ? curves : METHOD_ECM.estimate(piece, &bench->device.profile).items};
    if (!choose_bounds(bench, piece))
        return false;
    struct driver driver;
    start_driver(bench, &driver, piece);
    double start = clock_now(), middle = 0;
    enum driver_event event = DRIVER_WORKING;
    while (event != DRIVER_FINISHED && event != DRIVER_FAILED) {
        bool in_stage1 =
            !piece->parameters.b2 || !driver.position || driver.position < ecm_stage1_length(driver.pieces);
        event = driver_step(&driver, &bench->error);
        middle = in_stage1 ? clock_now() : middle;
    }
    if (event == DRIVER_FINISHED)
        report_curves(bench, &driver, middle - start, clock_now() - middle);
    driver_clear(&driver);
    return event == DRIVER_FINISHED;
}

// A product of primes that are too large to be found, and the same one every time.
static bool measure_size(struct bench *bench, uint64_t bits) {
    gmp_randstate_t random;
    gmp_randinit_default(random);
    mpz_t n, prime;
    mpz_init_set_ui(n, 1);
    mpz_init(prime);
    while (mpz_sizeinbase(n, 2) + 2 * (uint64_t)PRIME_BITS < bits) {
        mpz_urandomb(prime, random, PRIME_BITS);
        mpz_nextprime(prime, prime);
        mpz_mul(n, n, prime);
    }
    mpz_urandomb(prime, random, bits - 2);
    mpz_setbit(prime, bits - 1);
    mpz_cdiv_q(prime, prime, n);
    mpz_nextprime(prime, prime);
    mpz_mul(n, n, prime);

    struct piece piece = {.method = &METHOD_ECM};
    number_init(&piece.number);
    number_set(&piece.number, n);
    bool ok = measure_curves(bench, &piece);
    piece_clear(&piece);
    mpz_clears(n, prime, NULL);
    gmp_randclear(random);
    return ok;
}

// Fills a piece for a test of the number: the one asked for, or else its first.
static bool plan_test(struct piece *piece, const char *text, const struct method *asked,
                      struct error *error) {
    *piece = (struct piece){.items = {0, 1}};
    number_init(&piece->number);
    if (!expression_parse(&piece->number, text, NUMBER_MOST_BITS, error))
        return fail_within(error, "'%s'", abbreviate(text).chars);
    piece->method = asked ? asked : method_for(&piece->number);
    return (piece->method->start && piece->method->decides && piece->method->decides(&piece->number)) ||
           fail(error, "'%s' has no such test to time; for ECM give its size with --size",
                abbreviate(text).chars);
}

static bool measure_all(struct bench *bench) {
    const struct options *options = bench->options;
    const struct method *only = options->request.method;
    bool usual = !options->sizes.count && !options->operands.count, ok = true;
    const uint64_t *sizes = usual ? USUAL_SIZES : options->sizes.items;
    for (size_t i = 0;
         ok && (!only || only == &METHOD_ECM) && i < (usual ? COUNT_OF(USUAL_SIZES) : options->sizes.count);
         i++)
        ok = measure_size(bench, sizes[i]);
    const char *const *tests = usual ? USUAL_TESTS : options->operands.items;
    for (size_t i = 0; ok && i < (usual ? COUNT_OF(USUAL_TESTS) : options->operands.count); i++) {
        struct piece piece;
        ok = !plan_test(&piece, tests[i], only, &bench->error) || measure_test(bench, &piece, tests[i]);
        piece_clear(&piece);
    }
    return ok;
}

static int run(const struct options *options) {
    struct bench bench = {.options = options,
                          .seconds = options->duration > 0 ? options->duration : USUAL_SECONDS};
    FOR_EACH(operand, options->operands) {
        struct piece piece;
        bool ok = plan_test(&piece, *operand, options->request.method, &bench.error);
        piece_clear(&piece);
        if (!ok)
            return complain(EXIT_USAGE, &bench.error);
    }
    if (!device_open(&bench.device, &options->worker.device, 0, &bench.error))
        return complain(EXIT_FAILURE, &bench.error);
    if (!bench.device.gpu)
        display_devices(&bench.device.profile, 1);
    bool ok = measure_all(&bench);
    device_close(&bench.device);
    return ok ? EXIT_SUCCESS : complain(EXIT_FAILURE, &bench.error);
}

const struct command COMMAND_BENCH = {
    .name = "bench",
    .operands = "[NUMBER]...",
    .summary = "measure one device's speed",
    .details =
        "Times whole batches of ECM curves on moduli of each --size, and whole iterations of each NUMBER's "
        "test.\n"
        "With neither, it times a standard set. A ladder step is one bit of the multiplier on one curve.",
    .examples = "  primefleet bench\n"
                "  primefleet bench --size 505 --b1 1e5 --b2 1e7\n"
                "  primefleet bench M57885161 --device 1 --json\n",
    .bit = ON_BENCH,
    .run = run,
};
