#include "cli/gmp_ecm/call.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/quantity.h"
#include "methods/ecm/ecm.h"

enum { BATCH_GRAIN = 32, MOST_BATCH = 1 << 30, MOST_FACTOR = 1000000 };

static bool parse_factor(double *factor, const char *text, struct error *error) {
    char *end;
    *factor = strtod(text, &end);
    return (!*end && *factor > 0 && *factor <= MOST_FACTOR) ||
           fail(error, "it must be a number above 0, and at most %d", MOST_FACTOR);
}

#define READER(name) static bool name(struct call *call, const char *value, struct error *error)

READER(read_append) {
    call->appends = true;
    return options_read(&call->options, "save", value, error);
}

READER(read_batch) {
    uint64_t curves;
    if (!parse_count(&curves, value, error))
        return false;
    call->batch = CEIL_DIV(curves, BATCH_GRAIN) * BATCH_GRAIN;
    return curves <= MOST_BATCH || fail(error, "it must be at most %d", MOST_BATCH);
}

// The CPU stands in where there is no card at all.
READER(read_card) {
    struct device_choice *choice = &call->options.worker.device;
    bool ok = options_read(&call->options, "device", value, error) && choice->card_count;
    choice->kind = DEVICE_AUTO;
    return ok || fail(error, "write the number of a card");
}

READER(read_megabytes) {
    uint64_t megabytes;
    if (!parse_count(&megabytes, value, error))
        return false;
    call->options.worker.device.max_memory = MIN(megabytes, UINT32_MAX) << 20;
    return true;
}

READER(read_b2_scale) {
    return parse_factor(&call->b2_scale, value, error);
}

READER(read_rise) {
    return parse_factor(&call->rise, value, error);
}

// A flag stands for one of primefleet's options, or has a reader, or is a bool at some offset in the call.
static const struct flag {
    const char *name, *value, *help;
    const char *option;
    bool (*read)(struct call *call, const char *value, struct error *error);
    size_t offset;
} FLAGS[] = {
#define BOOL(member) .offset = offsetof(struct call, member)
    {"-c", "N", "run N curves on each number (default 1)", .option = "curves"},
    {"-one", NULL, "leave a number at its first factor", BOOL(options.request.one)},
    {"-sigma", "[P:]S", "the curves S, S+1, ... (default: from a random S)", .option = "sigma"},
    {"-param", "P", "the parametrization, 0 to 3", .option = "param"},
    {"-I", "F", "raise B1 by about F*sqrt(B1) a curve", .read = read_rise},
    {"-B2scale", "F", "multiply the default B2 by F", .read = read_b2_scale},
    {"-inp", "FILE", "read the numbers from FILE", .option = "input"},
    {"-primetest", NULL, "pass over primes in silence", BOOL(skips_primes)},
    {"-save", "FILE", "write stage 1's residues to a new file", .option = "save"},
    {"-savea", "FILE", "append them to any file", .read = read_append},
    {"-resume", "FILE", "go on from residues; - is standard input", .option = "resume"},
    {"-gpu", NULL, "run and report the curves in batches, on a GPU if there is one", BOOL(gpu)},
    {"-gpucurves", "N", "curves in a batch (default: what fills the cards)", .read = read_batch},
    {"-gpudevice", "D", "use this card", .read = read_card},
    {"-maxmem", "MB", "use at most this much memory for curves", .read = read_megabytes},
    {"-q", NULL, "print a line a number: its factors, then the cofactor", BOOL(quiet)},
    {"-timestamp", NULL, "print the time before each curve or batch", BOOL(timestamps)},
    {"-h", NULL, "show this help", BOOL(options.help)},
};

// These only tune the workings of GMP-ECM.
static const char IGNORED[] = "-v -n -nn -cgbn -ntt -no-ntt -mpzmod -modmuln -redc -nobase2 -nobase2s2";
static const char IGNORED_WITH_VALUE[] = "-k -power -dickson -base2 -treefile -stage1time -bsaves -bloads";

static const struct {
    const char *names, *reason;
} REFUSED[] = {
    {"-pm1 -pp1", "primefleet-ecm runs only ECM; use GMP-ECM for P-1 and P+1"},
    {"-x0 -y0 -A -torsion", "curves and their points are chosen only with -sigma and -param"},
    {"-go", "stage 1 multiplies by lcm(1..B1) and nothing else"},
    {"-chkpnt", "no such file is written; an interrupted call resumes when it is run again"},
    {"-printconfig", "this is not a build of GMP-ECM; 'primefleet devices' shows what it runs on"},
};

static bool is_among(const char *word, const char *words) {
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        if (strlen(word) == length && strncmp(words, word, length) == 0)
            return true;
    }
    return false;
}

static const struct flag *flag_named(const char *word) {
    for (const struct flag *flag = FLAGS; flag < FLAGS + COUNT_OF(FLAGS); flag++)
        if (strcmp(flag->name, strcmp(word, "--help") == 0 ? "-h" : word) == 0)
            return flag;
    return NULL;
}

static bool refuse(const char *word, struct error *error) {
    for (size_t i = 0; i < COUNT_OF(REFUSED); i++)
        if (is_among(word, REFUSED[i].names))
            return fail(error, "%s is not supported: %s", word, REFUSED[i].reason);
    return fail(error, "there is no option '%s'; 'primefleet-ecm -h' lists them", abbreviate(word).chars);
}

// Moves `words` past the flag and its value.
static bool take_flag(struct call *call, char ***words, struct error *error) {
    const char *word = *(*words)++;
    const struct flag *flag = flag_named(word);
    if (flag ? !flag->value : !is_among(word, IGNORED_WITH_VALUE)) {
        if (flag)
            *(bool *)((char *)call + flag->offset) = true;
        return flag || is_among(word, IGNORED) || refuse(word, error);
    }
    const char *value = *(*words)++;
    if (!value)
        return fail(error, "%s needs a value", word);
    return !flag ||
           (flag->read ? flag->read(call, value, error)
                       : options_read(&call->options, flag->option, value, error)) ||
           fail_within(error, "%s", word);
}

// B1 is at least 2. Stage 2 always starts from it, so the lower end of a range is only checked.
static bool take_bounds(struct call *call, char **words, struct error *error) {
    struct parameters *bounds = &call->options.request.parameters;
    if (!words[0])
        return fail(error, "B1 is missing; write primefleet-ecm [OPTION]... B1 [B2] < NUMBERS");
    if (words[1] && (*words[1] == '-' || words[2]))
        return fail(error, "only B2 may follow B1; options come before it");
    if (!parse_count(&bounds->b1, words[0], error) ||
        (bounds->b1 >= 2 && !options_read(&call->options, "b1", words[0], error)))
        return fail_within(error, "B1");
    bounds->b1 = MAX(bounds->b1, 2);
    if (!words[1])
        return true;
    const char *dash = strchr(words[1], '-');
    char *low = copy_string(words[1], dash ? (size_t)(dash - words[1]) : strlen(words[1]));
    bool ok = parse_count(&bounds->b2, low, error) &&
              options_read(&call->options, "b2", dash ? dash + 1 : words[1], error);
    free(low);
    call->given_b2 = bounds->b2;
    return ok || fail_within(error, "B2");
}

static bool complete(struct call *call, struct error *error) {
    struct options *options = &call->options;
    struct request *request = &options->request;
    request->method = &METHOD_ECM;
    if (options->resume) {
        request->parameters.b1_done = 1; // for Prime95's lines, which do not say theirs
        options->skip_bad = true;
        return (request->curves <= 1 && !request->sigma && !options->inputs.count && !(call->rise > 0)) ||
               fail(error, "-resume takes its numbers and curves from its file, so -c, -sigma, -inp and -I "
                           "do not go with it");
    }
    request->curves = MAX(request->curves, 1);
    if (!options->has_param)
        request->parameters.param = request->sigma && !call->gpu ? PARAM_SUYAMA : PARAM_GPU;
    struct range valid = ecm_sigmas(request->parameters.param);
    return !request->sigma ||
           range_overlap(valid, (struct range){request->sigma, request->curves}).count == request->curves ||
           fail(error,
                "in parametrization %" PRIu64 ", every curve's sigma must be from %" PRIu64 " to %" PRIu64,
                request->parameters.param, valid.first, range_end(valid) - 1);
}

bool call_parse(struct call *call, char **argv, struct error *error) {
    *call = (struct call){.arguments = argv + 1, .b2_scale = 1};
    options_init(&call->options, ON_ECM);
    char **words = call->arguments;
    while (*words && **words == '-')
        if (!take_flag(call, &words, error))
            return false;
    return call->options.help || (take_bounds(call, words, error) && complete(call, error));
}

void call_print_help(void) {
    puts("Usage: primefleet-ecm [OPTION]... B1 [B2] < NUMBERS\n"
         "primefleet's ECM, with the command line, output and exit statuses of GMP-ECM.\n\nOptions:");
    for (const struct flag *flag = FLAGS; flag < FLAGS + COUNT_OF(FLAGS); flag++)
        printf("  %-11s%-7s%s\n", flag->name, flag->value ? flag->value : "", flag->help);
    printf("\nAccepted, to no effect:\n  %s\n  %s\n", IGNORED, IGNORED_WITH_VALUE);
    puts("\nExamples:\n"
         "  echo '(3^467-1)/2' | primefleet-ecm -one -c 500 11000\n"
         "  primefleet-ecm -gpu -save residues.txt 11e6 0 < composites.txt");
}
