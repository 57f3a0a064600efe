#include "methods/ecm.h"

#include "base/quantity.h"
#include "cli/commands.h"
#include "cli/work.h"

static bool check_request(const struct options *options, struct error *error) {
    const struct request *request = &options->request;
    if (request->sigma + request->curves > range_end(ECM_SIGMAS))
        return fail(error, "--sigma and --curves go past the last sigma, 4294967295");
    if (request->parameters.b1)
        return true;
    // GMP-ECM takes its bounds as operands.
    uint64_t bound;
    FOR_EACH(operand, options->operands)
        if (parse_count(&bound, *operand, error) && bound <= ECM_MOST_B1)
            return fail(error, "ecm needs a bound; if %s is meant as that, write --b1 %s", *operand,
                        *operand);
    return fail(error, "ecm needs a bound, such as --b1 11000 for factors of 20 digits or --b1 1e6 for 35");
}

static int run(const struct options *given) {
    struct error error;
    if (!check_request(given, &error))
        return complain(EXIT_USAGE, &error);
    struct options options = *given;
    options.request.method = &METHOD_ECM;
    work(&options, &(struct input_rules){.most_bits = ECM_MOST_BITS});
}

const struct command COMMAND_ECM = {
    .name = "ecm",
    .operands = "--b1 B [NUMBER]...",
    .summary = "look for factors with elliptic curves",
    .details = "Runs stage 1 of the elliptic curve method on each number, and goes on with the cofactor "
               "after a find.\n"
               "With no number and no file, the numbers are read from standard input.",
    .examples = "  primefleet ecm '(3^467-1)/2' --b1 11000 --curves 500\n"
                "  primefleet ecm -i composites.txt --b1 1e6 --curves 33792 --one\n"
                "  primefleet ecm 2^1277-1 --b1 11e6 --sigma 1000 --curves 8 --save residues.txt\n",
    .bit = ON_ECM,
    .run = run,
    .on_every_rank = true,
};
