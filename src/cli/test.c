#include <string.h>

#include "base/expression.h"
#include "base/note.h"
#include "cli/commands.h"
#include "cli/work.h"

enum { MOST_EXPONENT_DIGITS = 10 };

static bool may_be_exponent(const char *text) {
    return strlen(text) <= MOST_EXPONENT_DIGITS && !text[strspn(text, "0123456789")];
}

static void hint_once(const char *text) {
    static bool hinted;
    if (!hinted)
        note("%s is taken as that integer; for 2^%s-1 write M%s", text, text, text);
    hinted = true;
}

static bool admit(struct candidate *candidate, struct error *error) {
    struct request *request = &candidate->request;
    const struct number *number = &candidate->number;
    if (may_be_exponent(candidate->text))
        hint_once(candidate->text);
    if (request->method && !request->method->decides(number))
        return fail(error, "--method %s is for %s", request->method->name, request->method->subject);
    bool named = request->method;
    if (!named)
        request->method = method_for(number);

    // More iterations than the test has are the whole test.
    const struct piece whole = {.number = *number};
    if (request->parameters.iterations &&
        (!request->method->length || request->parameters.iterations > request->method->length(&whole)))
        request->parameters.iterations = 0;
    request->thorough = !named && !candidate->request.parameters.iterations;
    return true;
}

static int run(const struct options *options) {
    const struct request *request = &options->request;
    struct error error;
    if (options->check && (options->operands.count || options->inputs.count || request->method ||
                           request->parameters.iterations || request->stop_on_prime)) {
        error_set(&error, FAULT_NONE, "--check takes its numbers and their tests from its file");
        return complain(EXIT_USAGE, &error);
    }
    work(options, &(struct input_rules){.most_bits = NUMBER_MOST_BITS, .admit = admit});
}

const struct command COMMAND_TEST = {
    .name = "test",
    .operands = "[NUMBER]...",
    .summary = "prove numbers prime or composite",
    .details = "Looks for a small factor of each number, runs the best test for its form, and proves and "
               "confirms a prime.\n"
               "With no number and no file, the numbers are read from standard input.",
    .examples = "  primefleet test M86243 '5*2^23473+1' '3*2^3276-1' F14\n"
                "  primefleet test M57885161 --method ll --iters 10000\n"
                "  primefleet test -i sieved.abcd --stop-on-prime k --time-limit 2h\n",
    .bit = ON_TEST,
    .run = run,
    .on_every_rank = true,
};
