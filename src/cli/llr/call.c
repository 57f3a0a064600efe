#include "cli/llr/call.h"

#include <string.h>
#include <strings.h>

#include "formats/lines.h"

// Settings that change which tests are run, or how. Each is accepted only at the value that changes nothing.
static const struct {
    const char *key, *harmless, *reason;
} REFUSED[] = {
    {"Verify", "0", "a number's form decides its test"},
    {"BPSW", "0", "a number's form decides its test"},
    {"LucasPRPtest", "0", "a number's form decides its test"},
    {"FermatPRPtest", "0", "-oForcePRP=1 runs the Fermat test alone"},
    {"VrbaReix", "0", "a number's form decides its test"},
    {"DualTest", "0", "a number's form decides its test"},
    {"TestGM", "0", "a number's form decides its test"},
    {"TestGQ", "0", "a number's form decides its test"},
    {"FBase", "3", "the Fermat test is to base 3"},
    {"FermatBase", "3", "the Fermat test is to base 3"},
    {"PBase", NULL, "a test chooses its own Lucas sequence"},
    {"FacTo", "0", "there is no run that only looks for factors"},
    {"StopOnSuccess", "0", "only -oStopOnPrimedK=1 ends a search early"},
    {"StopOnPrimedN", "0", "only -oStopOnPrimedK=1 ends a search early"},
    {"StopOnPrimedB", "0", "only -oStopOnPrimedK=1 ends a search early"},
    {"PgenInputFile", NULL, "give the file as the first operand"},
    {"PgenOutputFile", NULL, "give the file as the second operand"},
    {"PgenLine", "1", "a file is tested from its start; an interrupted call resumes when it is run again"},
};

static bool take_switch(bool *on, const char *value, struct error *error) {
    *on = strcmp(value, "1") == 0;
    return *on || strcmp(value, "0") == 0 || fail(error, "only 0 and 1 are supported");
}

static bool take_setting(struct request *request, const char *key, const char *value, struct error *error) {
    if (strcasecmp(key, "StopOnPrimedK") == 0)
        return take_switch(&request->stop_on_prime, value, error);
    if (strcasecmp(key, "ForcePRP") == 0) {
        bool forced, ok = take_switch(&forced, value, error);
        request->method = forced ? method_named("prp") : NULL;
        return ok;
    }
    for (size_t i = 0; i < COUNT_OF(REFUSED); i++)
        if (strcasecmp(key, REFUSED[i].key) == 0 &&
            (!REFUSED[i].harmless || strcmp(value, REFUSED[i].harmless) != 0))
            return fail(error, "this is not supported: %s", REFUSED[i].reason);
    return true;
}

static bool take_option(struct llr_call *call, const char *word, struct error *error) {
    const char *rest = word + 2, *equals = strchr(word, '=');
    if (strcmp(word, "-d") == 0)
        return call->prints = true;
    if (strcmp(word, "-v") == 0 || strcmp(word, "--version") == 0)
        return call->version = true;
    if (strcmp(word, "-h") == 0 || strcmp(word, "--help") == 0)
        return call->options.help = true;
    if (word[1] == 't' || word[1] == 'a')
        return is_digits(rest) || fail(error, "write -%cN, with no space", word[1]);
    if (word[1] == 'q') {
        APPEND(call->options.operands, rest);
        return *rest || fail(error, "write -q\"EXPRESSION\", with no space");
    }
    if (word[1] != 'o')
        return fail(error, "there is no such option; 'primefleet-llr -h' lists them");
    if (!equals || equals == rest)
        return fail(error, "write -oKey=value, with no space");
    char *key = copy_string(rest, (size_t)(equals - rest));
    bool ok = take_setting(&call->options.request, key, equals + 1, error);
    free(key);
    return ok;
}

static bool take_operand(struct llr_call *call, const char *word, struct error *error) {
    if (!call->options.inputs.count)
        return options_read(&call->options, "input", word, error);
    if (call->primes_file)
        return fail(error, "only the file for primes may follow the input file");
    call->primes_file = word;
    return true;
}

bool llr_call_parse(struct llr_call *call, char **argv, struct error *error) {
    *call = (struct llr_call){.arguments = argv + 1};
    struct options *options = &call->options;
    options_init(options, ON_TEST);
    for (char **word = call->arguments; *word; word++)
        if (!(**word == '-' && (*word)[1] ? take_option : take_operand)(call, *word, error))
            return fail_within(error, "'%s'", abbreviate(*word).chars);
    return options->help || call->version || !options->operands.count != !options->inputs.count ||
           fail(error, "give either -q\"EXPRESSION\" or an input file; 'primefleet-llr -h' says more");
}

void llr_call_print_help(void) {
    puts("Usage: primefleet-llr [OPTION]... -q\"EXPRESSION\"\n"
         "       primefleet-llr [OPTION]... FILE [PRIMES]\n"
         "primefleet's tests, with the command line of LLR. Results are appended to lresults.txt.\n"
         "FILE is a sieve file or a list; its primes are also appended to PRIMES.\n\nOptions:\n"
         "  -d                 print the results too\n"
         "  -oStopOnPrimedK=1  after a prime k*2^n+c, skip the larger n of that k and c\n"
         "  -oForcePRP=1       run the Fermat test to base 3 alone\n"
         "  -v, -h             show the version, or this help\n\n"
         "Accepted, to no effect: -tN, -aN, and any -oKey=value that only tunes LLR.");
}
