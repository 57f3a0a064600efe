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
    if (!request->method)
        request->method = method_for(number);
    if (!request->method)
        return fail(error, "there is no test for this form; there are for %s, and for %s", METHOD_LL.subject,
                    METHOD_PROTH.subject);

    // More iterations than the test has are the whole test.
    const struct piece whole = {.number = *number};
    if (request->parameters.iterations &&
        (!request->method->length || request->parameters.iterations >= request->method->length(&whole)))
        request->parameters.iterations = 0;
    return true;
}

static int run(const struct options *options) {
    work(options, &(struct input_rules){.most_bits = NUMBER_MOST_BITS, .admit = admit});
}

const struct command COMMAND_TEST = {
    .name = "test",
    .operands = "[NUMBER]...",
    .summary = "prove numbers prime or composite",
    .details = "Runs the Lucas-Lehmer test on 2^p-1, and Proth's test on k*2^n+1 and on Fermat numbers.\n"
               "With no number and no file, the numbers are read from standard input.",
    .examples = "  primefleet test M86243 '5*2^23473+1' F14\n"
                "  primefleet test M57885161 --iters 10000\n"
                "  primefleet test -i candidates.txt --time-limit 2h\n",
    .bit = ON_TEST,
    .run = run,
    .on_every_rank = true,
};
