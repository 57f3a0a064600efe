// primefleet-llr: the primality tests behind the command line and the result file of LLR.
#include "base/expression.h"
#include "base/version.h"
#include "cli/commands.h"
#include "cli/directory.h"
#include "cli/llr/reports.h"
#include "cli/work.h"

static bool admit(struct candidate *candidate, struct error *error) {
    struct request *request = &candidate->request;
    request->thorough = !request->method;
    if (request->thorough)
        request->method = method_for(&candidate->number);
    return request->thorough || request->method->decides(&candidate->number) ||
           fail(error, "-oForcePRP=1 is for %s", request->method->subject);
}

static int run_in(struct directory *directory, struct coordinator *coordinator, const struct llr_call *call,
                  struct candidates candidates) {
    char *job = directory_job(directory, 0);
    struct reports reports;
    struct error error;
    int status;
    if (reports_open(&reports, call, directory->path, &error)) {
        status =
            work_on(coordinator, &call->options, candidates, job, &(struct scribe){&reports, reports_take});
    } else {
        status = complain(EXIT_FAILURE, &error);
        candidates_clear(&candidates);
    }
    directory_release(directory, status != EXIT_SUCCESS && store_exists(job));
    free(reports.tally);
    free(job);
    return status;
}

static int lead(struct coordinator *coordinator, void *context) {
    static const struct input_rules rules = {.most_bits = NUMBER_MOST_BITS, .admit = admit};
    const struct llr_call *call = context;
    struct candidates candidates;
    struct directory directory;
    struct error error;
    bool read = input_read(&candidates, &call->options, &rules, &error);
    if (read && directory_claim(&directory, "primefleet-llr", call->arguments, &candidates, &error))
        return run_in(&directory, coordinator, call, candidates);
    candidates_clear(&candidates);
    return complain(read ? EXIT_FAILURE : EXIT_USAGE, &error);
}

int llr_main(char **argv) {
    struct llr_call call;
    struct error error;
    bool ok = llr_call_parse(&call, argv, &error), speaks = ok && launcher_rank() == 0;
    if (ok && !call.options.help && !call.version) {
        stop_watch(0);
        work_under(lead, &call, &call.options.worker);
    }
    if (speaks && call.options.help)
        llr_call_print_help();
    else if (speaks)
        puts("primefleet-llr " PRIMEFLEET_VERSION);
    options_clear(&call.options);
    return ok ? EXIT_SUCCESS : complain(EXIT_USAGE, &error);
}
