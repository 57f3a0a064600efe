#include "methods/ecm/ecm.h"

#include <inttypes.h>

#include "base/quantity.h"
#include "cli/commands.h"
#include "cli/work.h"
#include "methods/ecm/planner.h"

static bool check_sigmas(const struct request *request, struct error *error) {
    struct range valid = ecm_sigmas(request->parameters.param);
    if (request->sigma && (request->sigma < valid.first || request->sigma >= range_end(valid)))
        return fail(error, "--sigma must be from %" PRIu64 " to %" PRIu64 " in parametrization %" PRIu64,
                    valid.first, range_end(valid) - 1, request->parameters.param);
    return request->curves <= range_end(valid) - request->sigma ||
           fail(error, "--sigma and --curves go past the last sigma, %" PRIu64, range_end(valid) - 1);
}

static bool check_resume(const struct options *options, struct error *error) {
    const struct request *request = &options->request;
    if (options->operands.count || options->inputs.count)
        return fail(error, "--resume takes its numbers from its file; bounds go with --b1 and --b2");
    return (!request->curves && !request->sigma && !options->has_param && !(request->digits > 0)) ||
           fail(error, "--resume takes its curves from its file, so --curves, --sigma, --param and --digits "
                       "do not go with it");
}

static bool check_bounds(const struct options *options, struct error *error) {
    const struct request *request = &options->request;
    if (request->curves && request->digits > 0)
        return fail(error, "--digits chooses the number of curves, so --curves does not go with it");
    struct parameters bounds = request->parameters;
    bounds.b2 = request->choose_b2 ? 10 * bounds.b1 : bounds.b2; // at least
    if (bounds.b1)
        return !(request->digits > 0) || ecm_chance(&bounds, request->digits) * PLAN_MOST_CURVES > 1 ||
               fail(error, "t%g would take over a billion curves at that --b1; raise it, or leave it out",
                    request->digits);
    // GMP-ECM takes its bounds as operands, after the options; a number alone may well be small.
    uint64_t bound;
    size_t count = options->operands.count;
    const char *last =
        count > 1 || (count && options->inputs.count) ? options->operands.items[count - 1] : "";
    if (!(request->digits > 0) && parse_count(&bound, last, error) && bound <= ECM_MOST_B1 &&
        bound % 100 == 0)
        return fail(error,
                    "if %s is meant as a bound, write --b1 %s; if as a number, give --b1 or --digits too",
                    last, last);
    return (!request->curves && request->choose_b2) ||
           fail(error, "%s needs --b1; without it, bounds and curves are chosen to suit each other",
                request->curves ? "--curves" : "--b2");
}

static int run(const struct options *given) {
    struct options options = *given;
    struct parameters *bounds = &options.request.parameters;
    options.request.method = &METHOD_ECM;
    bounds->param = options.has_param ? bounds->param : PARAM_GPU;
    bounds->b2 = bounds->b2 > bounds->b1 ? bounds->b2 : 0;
    struct error error;
    if (!(options.resume ? check_resume : check_bounds)(&options, &error) ||
        !check_sigmas(&options.request, &error))
        return complain(EXIT_USAGE, &error);
    work(&options, &(struct input_rules){.most_bits = ECM_MOST_BITS, .takes_credits = true});
}

const struct command COMMAND_ECM = {
    .name = "ecm",
    .operands = "[NUMBER]...",
    .summary = "look for factors with elliptic curves",
    .details = "Runs the elliptic curve method on each number, and goes on with the cofactor after a find. "
               "With neither\n"
               "--digits nor --b1 it goes on until the number is factored or the job is stopped.\n"
               "With no number and no file, the numbers are read from standard input.",
    .examples = "  primefleet ecm '(3^467-1)/2' --b1 11000 --curves 500\n"
                "  primefleet ecm -i composites.txt --digits 45 --done t35\n"
                "  primefleet ecm 2^1277-1 --b1 11e6 --b2 0 --sigma 1000 --curves 8 --save residues.txt\n"
                "  primefleet ecm --resume residues.txt --b1 43e6\n",
    .bit = ON_ECM,
    .run = run,
    .on_every_rank = true,
};
