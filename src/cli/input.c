#include "cli/input.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/expression.h"
#include "base/file.h"
#include "base/note.h"
#include "cli/checks.h"
#include "cli/residues.h"
#include "formats/number_list.h"

enum { MOST_LISTED_OF_LINE = 10 }; // an ABC2 header can stand for millions of bad numbers

struct reader {
    struct candidates *candidates;
    const struct options *options;
    const struct input_rules *rules;
    const char *file; // NULL on the command line
    struct map seen;
    uint64_t bad_lines, bad_operands;
    uint64_t last_bad_line, bad_of_line;
};

void candidate_clear(struct candidate *candidate) {
    seeds_free(candidate->request.seeds);
    free(candidate->credits.list.items);
    number_clear(&candidate->number);
    free(candidate->text);
}

void candidates_clear(struct candidates *candidates) {
    FOR_EACH(candidate, candidates->list)
        candidate_clear(candidate);
    free(candidates->list.items);
    *candidates = (struct candidates){0};
}

static void list_bad_operand(struct reader *reader, const char *text, const struct error *cause) {
    note("'%s': %s", abbreviate(text).chars,
         file_exists(text) ? "to read a file, put -i before it" : cause->text);
    reader->bad_operands++;
}

static void list_bad_line(struct reader *reader, const struct listing *listing, const struct error *cause) {
    if (listing->line != reader->last_bad_line) {
        reader->last_bad_line = listing->line;
        reader->bad_of_line = 0;
        reader->bad_lines++;
    }
    if (++reader->bad_of_line <= MOST_LISTED_OF_LINE)
        note("%s:%" PRIu64 ": '%s': %s", reader->file, listing->line, abbreviate(listing->text).chars,
             cause->text);
    else if (reader->bad_of_line == MOST_LISTED_OF_LINE + 1)
        note("%s:%" PRIu64 ": more numbers of this line are bad", reader->file, listing->line);
}

// Shares are dealt from the list without its repeats, so no two shards get the same number.
bool is_new_and_ours(struct map *seen, struct key key, const struct options *options) {
    if (map_get(seen, key))
        return false;
    map_put(seen, key, seen);
    uint64_t shards = MAX(options->shards, 1);
    return seen->count % shards == options->shard % shards;
}

static bool take_number(void *context, const struct listing *listing, struct error *error) {
    struct reader *reader = context;
    struct candidate candidate = {.text = format_string("%s", listing->text),
                                  .request = reader->options->request};
    candidate.request.stop_on_prime |= listing->stop_on_prime;
    number_init(&candidate.number);
    const struct input_rules *rules = reader->rules;
    bool good = !listing->flaw &&
                (!rules->takes_credits || credits_strip(&candidate.credits, candidate.text, error)) &&
                (rules->as_gmp_ecm ? expression_parse_as_gmp_ecm : expression_parse)(
                    &candidate.number, candidate.text, rules->most_bits, error) &&
                (!rules->admit || rules->admit(&candidate, error));
    if (!good && reader->file)
        list_bad_line(reader, listing, listing->flaw ? listing->flaw : error);
    else if (!good)
        list_bad_operand(reader, listing->text, error);
    if (good &&
        (rules->as_gmp_ecm || is_new_and_ours(&reader->seen, number_key(&candidate.number), reader->options)))
        APPEND(reader->candidates->list, candidate);
    else
        candidate_clear(&candidate);
    return reader->candidates->list.count <= MOST_TASKS ||
           fail(error, "this is past the limit of %d tasks in a job; divide the list with --shard",
                MOST_TASKS);
}

// The file of an option that takes its numbers from lines of its own kind, or NULL.
static const char *own_file(const struct options *options) {
    return options->resume ? options->resume : options->check;
}

static bool read_file(struct reader *reader, const char *path, struct error *error) {
    bool standard = strcmp(path, "-") == 0;
    FILE *stream = standard ? stdin : fopen(path, "rbe");
    if (!stream)
        return fail(error, "cannot read %s: %s", path, strerror(errno));
    if (standard && isatty(STDIN_FILENO))
        note("reading numbers from the terminal, one a line; end with Ctrl-D");
    reader->file = standard ? "standard input" : path;
    reader->last_bad_line = 0;
    const struct options *options = reader->options;
    bool ok = own_file(options)
                  ? (options->resume ? residues_read : checks_read)(reader->candidates, stream, reader->file,
                                                                    options, &reader->bad_lines, error)
                  : number_list_read(stream, reader->file, take_number, reader, error);
    if (!standard)
        fclose(stream);
    return ok;
}

static bool judge(const struct reader *reader, struct error *error) {
    const char *plural = reader->bad_lines == 1 ? "" : "s";
    if (reader->bad_operands)
        return fail(error, "nothing was started");
    if (reader->bad_lines && !reader->options->skip_bad)
        return fail(error, "%" PRIu64 " bad line%s, so nothing was started%s", reader->bad_lines, plural,
                    reader->rules->as_gmp_ecm ? "" : "; --skip-bad goes on without bad lines");
    if (reader->bad_lines)
        note("skipping %" PRIu64 " bad line%s", reader->bad_lines, plural);
    return reader->rules->as_gmp_ecm || reader->seen.count || reader->candidates->list.count ||
           (own_file(reader->options) && !reader->bad_lines) ||
           fail(error, "there is no number to work on; give one, or a file of them with -i");
}

bool input_read(struct candidates *candidates, const struct options *options, const struct input_rules *rules,
                struct error *error) {
    *candidates = (struct candidates){0};
    struct reader reader = {.candidates = candidates, .options = options, .rules = rules};
    bool ok = true;
    stop_at_once(true);
    FOR_EACH(operand, options->operands)
        ok = ok && number_list_split(*operand, 0, take_number, &reader, error);
    FOR_EACH(path, options->inputs)
        ok = ok && read_file(&reader, *path, error);
    if (!options->operands.count && !options->inputs.count)
        ok = read_file(&reader, own_file(options) ? own_file(options) : "-", error);
    stop_at_once(false);
    ok = ok && judge(&reader, error);
    map_clear(&reader.seen);
    return ok;
}
