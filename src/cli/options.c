#include "cli/options.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/quantity.h"
#include "methods/ecm/ecm.h"

enum {
    ON_WORK = ON_ECM | ON_TEST,
    ON_READERS = ON_STATUS | ON_RESULTS,
    ON_ALL = 0xff,
    DEFAULT_CHECKPOINT_SECONDS = 300,
};

static bool parse_within(uint64_t *value, const char *text, uint64_t least, uint64_t most,
                         struct error *error) {
    return parse_count(value, text, error) &&
           ((least <= *value && *value <= most) ||
            fail(error, "it must be from %" PRIu64 " to %" PRIu64, least, most));
}

// Each of these reads one option's value into `options`.
#define READER(name) static bool name(struct options *options, const char *value, struct error *error)

READER(read_directory) {
    APPEND(options->directories, value);
    return *value || fail(error, "the name is empty");
}

READER(read_input) {
    APPEND(options->inputs, value);
    return *value || fail(error, "the name is empty");
}

READER(read_save) {
    options->save = value;
    return *value || fail(error, "the name is empty");
}

static bool set_sole_file(const char **file, const char *value, struct error *error) {
    bool first = !*file;
    *file = value;
    return (*value && first) || fail(error, "give it one file; several can be joined with cat");
}

READER(read_resume) {
    return set_sole_file(&options->resume, value, error);
}

READER(read_check) {
    return set_sole_file(&options->check, value, error);
}

READER(read_format) {
    static const char *const NAMES[] = {"table", "json", "csv", "llr", "primenet", "remaining"};
    for (options->format = FORMAT_TABLE; options->format < COUNT_OF(NAMES); options->format++)
        if (strcasecmp(value, NAMES[options->format]) == 0)
            return true;
    return fail(error, "the formats are table, json, csv, llr, primenet and remaining");
}

READER(read_device) {
    struct device_choice *choice = &options->worker.device;
    choice->card_count = 0;
    choice->kind = strcasecmp(value, "auto") == 0  ? DEVICE_AUTO
                   : strcasecmp(value, "cpu") == 0 ? DEVICE_CPU
                                                   : DEVICE_GPU;
    if (choice->kind != DEVICE_GPU || strcasecmp(value, "gpu") == 0)
        return true;
    for (const char *at = value;; at++) {
        size_t digits = strspn(at, "0123456789");
        if (digits < 1 || digits > 4 || (at[digits] && at[digits] != ',') || choice->card_count == MOST_CARDS)
            return fail(error, "write auto, gpu, cpu, or the numbers of cards such as 1,3");
        choice->cards[choice->card_count++] = (int)strtol(at, NULL, 10);
        at += digits;
        if (!*at)
            return true;
    }
}

READER(read_max_memory) {
    return parse_size(&options->worker.device.max_memory, value, error);
}

READER(read_checkpoint_every) {
    return parse_duration(&options->worker.checkpoint_every, value, error);
}

READER(read_time_limit) {
    return parse_duration(&options->time_limit, value, error);
}

READER(read_duration) {
    return parse_duration(&options->duration, value, error);
}

READER(read_shard) {
    char *index = format_string("%s", value), *count = index;
    strsep(&count, "/");
    bool ok = count && parse_within(&options->shards, count, 1, UINT32_MAX, error) &&
              parse_within(&options->shard, index, 0, options->shards, error);
    free(index);
    return ok || fail(error, "write I/N, with I from 1 to N or from 0 to N-1");
}

READER(read_b1) {
    return parse_within(&options->request.parameters.b1, value, 2, ECM_MOST_B1, error);
}

READER(read_b2) {
    options->request.choose_b2 = false;
    return parse_within(&options->request.parameters.b2, value, 0, ECM_MOST_B2, error);
}

READER(read_curves) {
    return parse_within(&options->request.curves, value, 1, ecm_random_sigmas(PARAM_SUYAMA).count, error);
}

static bool set_param(struct options *options, const char *value, size_t length, struct error *error) {
    if (length != 1 || *value < '0' || *value > '0' + PARAM_GPU)
        return fail(error, "the parametrizations are 0, 1, 2 and 3");
    uint64_t *param = &options->request.parameters.param, given = (uint64_t)(*value - '0');
    if (options->has_param && *param != given)
        return fail(error, "another option names another parametrization");
    *param = given;
    return options->has_param = true;
}

READER(read_param) {
    return set_param(options, value, strlen(value), error);
}

// A sigma may take all 64 bits, which a count may not.
READER(read_sigma) {
    const char *colon = strchr(value, ':'), *digits = colon ? colon + 1 : value;
    if (colon && !set_param(options, value, (size_t)(colon - value), error))
        return false;
    if (!*digits || digits[strspn(digits, "0123456789")])
        return parse_within(&options->request.sigma, digits, 1, INT64_MAX, error);
    options->request.sigma = strtoull(digits, NULL, 10);
    return options->request.sigma || fail(error, "it must be at least 1");
}

READER(read_digits) {
    return parse_t_level(&options->request.digits, value, error);
}

READER(read_done) {
    return credits_add(&options->credits, value, error);
}

READER(read_test_method) {
    const struct method *method = options->request.method = method_named(value);
    return (method && method->subject) ||
           fail(error, "the tests are prp, proth, pepin, ll, llr, lucas5 and bpsw");
}

READER(read_bench_method) {
    const struct method *method = options->request.method = method_named(value);
    return (method && method->start && (method->subject || method == &METHOD_ECM)) ||
           fail(error, "the methods are ecm, prp, proth, pepin, ll, llr and lucas5");
}

READER(read_stop_on_prime) {
    options->request.stop_on_prime = true;
    return strcasecmp(value, "k") == 0 || fail(error, "write --stop-on-prime k");
}

READER(read_iterations) {
    return parse_within(&options->request.parameters.iterations, value, 1, INT64_MAX, error);
}

READER(read_batch) {
    return parse_within(&options->batch, value, 1, 4096, error);
}

READER(read_sizes) {
    char *list = format_string("%s", value);
    bool ok = true;
    for (char *rest = list; ok && rest;) {
        uint64_t bits = 0;
        ok = parse_within(&bits, strsep(&rest, ","), 32, ECM_MOST_BITS, error);
        APPEND(options->sizes, bits);
    }
    free(list);
    return ok;
}

READER(read_architecture) {
    return parse_within(&options->architecture, value + (strncmp(value, "sm_", 3) == 0 ? 3 : 0), 10, 999,
                        error);
}

// An option has a value and a function to read it, or is a flag at some offset in `options`.
static const struct option_row {
    const char *name, *value;
    unsigned commands;
    const char *help;
    bool (*read)(struct options *options, const char *value, struct error *error);
    size_t flag;
    char letter;
} OPTIONS[] = {
#define FLAG(member) .flag = offsetof(struct options, member)
    {"digits", "D", ON_ECM, "go on until factors of D digits are searched for (t-level D)",
     .read = read_digits},
    {"done", "WORK", ON_ECM, "count work done elsewhere: t50, CURVES@B1 or CURVES@B1,B2", .read = read_done},
    {"b1", "B", ON_ECM, "the stage 1 bound, such as 11e6 or 11M (default: rising bounds)", .read = read_b1},
    {"b1", "B", ON_BENCH, "the stage 1 bound (default: what fills the duration)", .read = read_b1},
    {"b2", "B", ON_ECM, "the stage 2 bound; 0 for none (default: the best for the device)", .read = read_b2},
    {"b2", "B", ON_BENCH, "also time a stage 2 to this bound", .read = read_b2},
    {"curves", "N", ON_ECM, "curves a number, in all, at these bounds (default: what suits them)",
     .read = read_curves},
    {"curves", "N", ON_BENCH, "curves in the batch (default: what fills the device)", .read = read_curves},
    {"sigma", "[P:]S", ON_ECM, "exactly the curves S, S+1, ... (default: random ones)", .read = read_sigma},
    {"param", "P", ON_ECM, "GMP-ECM's parametrization, 0 to 3 (default 3, the fastest)", .read = read_param},
    {"one", NULL, ON_ECM, "leave a number at its first factor", FLAG(request.one)},
    {"save", "FILE", ON_ECM, "write stage 1's residues as GMP-ECM save lines", .read = read_save},
    {"resume", "FILE", ON_ECM, "go on from the residues of GMP-ECM or Prime95 in FILE", .read = read_resume},
    {"method", "M", ON_TEST, "this test alone: prp, proth, pepin, ll, llr, lucas5 or bpsw",
     .read = read_test_method},
    {"method", "M", ON_BENCH, "only ecm, or this test (default: ecm and each number's first test)",
     .read = read_bench_method},
    {"iters", "N", ON_TEST, "stop after N squarings and report the residue so far", .read = read_iterations},
    {"again", NULL, ON_TEST, "compute anew what has been finished", FLAG(again)},
    {"check", "FILE", ON_TEST, "run another program's results again, and say whether they match",
     .read = read_check},
    {"stop-on-prime", "k", ON_TEST, "after a prime k*2^n+c, skip the larger n of that k and c",
     .read = read_stop_on_prime},
    {"size", "BITS,...", ON_BENCH | ON_COMPILE, "ECM moduli of these sizes", .read = read_sizes},
    {"batch", "N", ON_BENCH, "time each test on N candidates at once, for one of them", .read = read_batch},
    {"duration", "T", ON_BENCH, "about how long each measurement takes (default 10s)", .read = read_duration},
    {"arch", "SM", ON_COMPILE, "the architecture, such as 90 for an H100", .read = read_architecture},
    {"input", "FILE", ON_WORK, "read numbers from FILE; - is standard input", .read = read_input,
     .letter = 'i'},
    {"skip-bad", NULL, ON_WORK, "list the bad lines of a file and go on without them", FLAG(skip_bad)},
    {"shard", "I/N", ON_WORK, "take every Nth number, from the Ith; 0 stands for N", .read = read_shard},
    {"dir", "DIR", ON_WORK | ON_FORGET, "the job directory (default primefleet.job)", .read = read_directory},
    {"dir", "DIR", ON_READERS, "a job directory (default primefleet.job); may be repeated",
     .read = read_directory},
    {"device", "D", ON_WORK | ON_BENCH, "auto (the default), gpu, cpu, or cards such as 1,3",
     .read = read_device},
    {"max-memory", "SIZE", ON_WORK | ON_BENCH, "the most that a rank takes of a card, or for tables on a CPU",
     .read = read_max_memory},
    {"checkpoint-every", "T", ON_WORK, "how often work in flight is saved (default 5m)",
     .read = read_checkpoint_every},
    {"time-limit", "T", ON_WORK, "save and stop after T, such as 90s, 10m or 2h", .read = read_time_limit},
    {"dry-run", NULL, ON_WORK, "print the plan, its memory and its time; write nothing", FLAG(dry_run)},
    {"format", "F", ON_RESULTS, "table (the default), json, csv, llr, primenet, or remaining work",
     .read = read_format},
    {"json", NULL, ON_ALL, "print JSON, one object a line", FLAG(json)},
    {"help", NULL, ON_ALL, "show this help", FLAG(help), .letter = 'h'},
};

enum { FIRST_CODE = 256 }; // getopt_long's code for the first row; letters stand for themselves

static const struct option_row *row_of_code(int code, enum command_bit command) {
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
        if (code && OPTIONS[i].commands & command &&
            (code == FIRST_CODE + (int)i || code == OPTIONS[i].letter))
            return &OPTIONS[i];
    return NULL;
}

// getopt_long accepts abbreviations, but one that works today would break when another option is added.
static bool is_abbreviated(const struct option_row *row, const char *word) {
    return strncmp(word, "--", 2) == 0 && strcspn(word + 2, "=") != strlen(row->name);
}

static bool take_option(struct options *options, const struct option_row *row, const char *word,
                        struct error *error) {
    if (!row || is_abbreviated(row, word))
        return fail(error, "there is no option '%s' for this command", abbreviate(word).chars);
    if (!row->read) {
        *(bool *)((char *)options + row->flag) = true;
        return true;
    }
    return row->read(options, optarg, error) || fail_within(error, "--%s", row->name);
}

void options_init(struct options *options, enum command_bit command) {
    *options = (struct options){.worker.checkpoint_every = DEFAULT_CHECKPOINT_SECONDS,
                                .request.choose_b2 = command == ON_ECM};
}

bool options_read(struct options *options, const char *name, const char *value, struct error *error) {
    const struct option_row *row = OPTIONS;
    while (strcmp(row->name, name) != 0)
        row++;
    return row->read(options, value, error);
}

bool options_parse(struct options *options, enum command_bit command, int argc, char **argv,
                   struct error *error) {
    options_init(options, command);
    struct option table[COUNT_OF(OPTIONS) + 1] = {0}, *end = table;
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
        if (OPTIONS[i].commands & command)
            *end++ = (struct option){OPTIONS[i].name, OPTIONS[i].value ? required_argument : no_argument,
                                     NULL, FIRST_CODE + (int)i};

    // "-" returns operands in their place, and ":" tells a missing value from an unknown option.
    for (int word = optind, code; (code = getopt_long(argc, argv, "-:hi:", table, NULL)) != -1;
         word = optind) {
        if (code == 1)
            APPEND(options->operands, optarg);
        else if (code == ':')
            return fail(error, "%s needs a value", abbreviate(argv[word]).chars);
        else if (!take_option(options, row_of_code(code, command), argv[word], error))
            return false;
    }
    for (; optind < argc; optind++)
        APPEND(options->operands, argv[optind]);

    for (size_t i = 0; command & ON_READERS && i < options->operands.count; i++)
        APPEND(options->directories, options->operands.items[i]);
    if (!options->directories.count)
        APPEND(options->directories, "primefleet.job");
    if (command & (ON_DEVICES | ON_COMPILE) && options->operands.count)
        return fail(error, "'%s' is not an option", abbreviate(options->operands.items[0]).chars);
    return command & ON_READERS || options->directories.count == 1 ||
           fail(error, "this command takes one --dir");
}

void options_clear(struct options *options) {
    free(options->operands.items);
    free(options->inputs.items);
    free(options->directories.items);
    free(options->sizes.items);
    free(options->credits.list.items);
}

void options_print_help(enum command_bit command) {
    for (const struct option_row *row = OPTIONS; row < OPTIONS + COUNT_OF(OPTIONS); row++) {
        if (row->commands & command) {
            char usage[64], letter[] = {'-', row->letter, ',', ' ', '\0'};
            snprintf(usage, sizeof usage, "%s--%s %s", row->letter ? letter : "", row->name,
                     row->value ? row->value : "");
            printf("  %-22s%s\n", usage, row->help);
        }
    }
}
