#include "cli/checks.h"

#include <inttypes.h>

#include "base/expression.h"
#include "base/note.h"
#include "formats/lines.h"
#include "formats/peer_result.h"
#include "methods/proth.h"

static bool choose_method(struct request *request, const struct peer_result *result,
                          const struct number *number, struct error *error) {
    const struct method *method = result->method            ? method_named(result->method)
                                  : number_is_proth(number) ? &METHOD_PROTH
                                                            : method_proving(number);
    if (!method || !method->decides(number))
        return fail(error, "that test is not for this number");
    if (result->from_prst && number->c < 0)
        return fail(error, "PRST does not say whether a residue of k*2^n-1 is Morrison's or Fermat's");
    unsigned long base = method == &METHOD_PROTH ? proth_base(number) : 3;
    if (result->base && *result->res64.chars && result->base != base)
        return fail(error, "it is to the base %lu, and this test has the base %lu", result->base, base);
    request->method = method;
    request->expected = *result->res64.chars ? result->res64 : abbreviate(EXPECTED_PASS);
    return true;
}

// The candidate has no text if there is nothing to check.
static bool take_line(struct candidate *candidate, char *line, struct error *error) {
    struct peer_result result;
    bool ok = peer_result_parse(&result, trim(line), error);
    candidate->text = result.number;
    return ok &&
           (!result.number || (expression_parse(&candidate->number, result.number, NUMBER_MOST_BITS, error) &&
                               choose_method(&candidate->request, &result, &candidate->number, error)));
}

bool checks_read(struct candidates *candidates, FILE *stream, const char *name, const struct options *options,
                 uint64_t *bad_lines, struct error *error) {
    struct map seen = {0};
    bool ok = true;
    for (uint64_t number = 1; ok && !feof(stream); number++) {
        struct text line = {0};
        struct candidate candidate = {0};
        number_init(&candidate.number);
        ok = line_append(&line, stream, error) || fail_within(error, "%s:%" PRIu64, name, number);
        bool good = ok && take_line(&candidate, line.chars, error);
        if (ok && !good) {
            note("%s:%" PRIu64 ": %s", name, number, error->text);
            ++*bad_lines;
        }
        if (good && candidate.text &&
            is_new_and_ours(&seen, task_key(&candidate.number, &candidate.request), options))
            APPEND(candidates->list, candidate);
        else
            candidate_clear(&candidate);
        text_clear(&line);
    }
    ok = ok && (seen.count || *bad_lines || fail(error, "%s has no result to check", name));
    map_clear(&seen);
    return ok;
}
