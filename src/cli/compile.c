#include "cli/commands.h"
#include "engines/cards.h"

static int run(const struct options *options) {
    struct error error;
    struct gpu_card card = {.architecture = (int)options->architecture};
    if (!card.architecture && !cards_describe(&card, 0, &error)) {
        error_prefix(&error, "compile needs --arch where there is no GPU");
        return complain(EXIT_USAGE, &error);
    }
    bool ok = cards_compile(card.architecture, options->sizes.items, options->sizes.count, &error);
    return ok ? EXIT_SUCCESS : complain(EXIT_FAILURE, &error);
}

const struct command COMMAND_COMPILE = {
    .name = "compile",
    .operands = "",
    .summary = "fill the kernel cache ahead of a job",
    .details = "Compiles the kernels into $PRIMEFLEET_CACHE, or else ~/.cache/primefleet, so that a job need "
               "not hold a\n"
               "card while they compile. It needs no GPU. It takes all the transforms, and the ECM kernels "
               "for each --size.",
    .examples = "  primefleet compile --arch 90\n"
                "  primefleet compile --arch 80 --size 505,1017\n",
    .bit = ON_COMPILE,
    .run = run,
};
