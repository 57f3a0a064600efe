#include "cli/residues.h"

#include <inttypes.h>

#include "base/note.h"
#include "base/row.h"
#include "formats/lines.h"
#include "formats/save_line.h"

struct reader {
    struct candidates *candidates;
    const struct request *asked;
    struct save_line saved;
    struct map seeds; // by number, parametrization and B1
    LIST(uint64_t) other_lines;
    bool from_prime95;
};

// A B1 below the saved one leaves stage 1 as it is.
static bool set_bounds(struct request *request, const struct save_line *saved, struct error *error) {
    struct parameters *bounds = &request->parameters;
    if (!saved->b1 && !bounds->b1)
        return fail(error, "Prime95's lines do not say their B1; give it with --b1");
    bounds->b1_done = saved->b1 ? saved->b1 : bounds->b1_done ? bounds->b1_done : bounds->b1;
    bounds->b1 = MAX(bounds->b1, bounds->b1_done);
    bounds->b2 = bounds->b2 > bounds->b1 ? bounds->b2 : 0;
    bounds->param = saved->param;
    return true;
}

static bool take_residue(struct reader *reader, char *line, struct error *error) {
    struct save_line *saved = &reader->saved;
    struct request request = *reader->asked;
    if (!save_line_parse(saved, line, error) || !set_bounds(&request, saved, error))
        return false;
    struct text identity = {0};
    key_put(&identity, "number", integer_key(saved->n));
    parameters_put(&identity, &request.parameters);
    struct key key = key_of(identity.chars, identity.length);
    text_clear(&identity);

    request.seeds = map_get(&reader->seeds, key);
    if (!request.seeds) {
        map_put(&reader->seeds, key, request.seeds = allocate(1, sizeof *request.seeds));
        struct candidate candidate = {.text = format_string("%s", saved->text), .request = request};
        number_init(&candidate.number);
        number_set(&candidate.number, saved->n);
        APPEND(reader->candidates->list, candidate);
    }
    APPEND(request.seeds->list, saved->seed);
    seed_init(&saved->seed);
    return true;
}

// A shard takes a stretch of each number's curves, which keeps consecutive sigmas together.
static void keep_share(struct candidates *candidates, const struct options *options) {
    uint64_t shards = MAX(options->shards, 1);
    size_t kept = 0;
    FOR_EACH(candidate, candidates->list) {
        seeds_sort(candidate->request.seeds);
        seeds_keep_part(candidate->request.seeds, (options->shard + shards - 1) % shards, shards);
        if (candidate->request.seeds->list.count)
            candidates->list.items[kept++] = *candidate;
        else
            candidate_clear(candidate);
    }
    candidates->list.count = kept;
}

bool residues_read(struct candidates *candidates, FILE *stream, const char *name,
                   const struct options *options, uint64_t *bad_lines, struct error *error) {
    struct reader reader = {.candidates = candidates, .asked = &options->request};
    save_line_init(&reader.saved);
    bool ok = true;
    for (uint64_t number = 1; ok && !feof(stream); number++) {
        struct text line = {0};
        ok = line_append(&line, stream, error) || fail_within(error, "%s:%" PRIu64, name, number);
        enum line_kind kind = ok ? save_line_kind(line.chars) : LINE_EMPTY;
        reader.from_prime95 |= kind == LINE_PRIME95;
        if (kind == LINE_OTHER) {
            APPEND(reader.other_lines, number);
        } else if (kind != LINE_EMPTY && !take_residue(&reader, line.chars, error)) {
            note("%s:%" PRIu64 ": %s", name, number, error->text);
            ++*bad_lines;
        }
        text_clear(&line);
    }
    // Prime95 puts its residues among its other results.
    for (size_t i = 0; ok && !reader.from_prime95 && i < reader.other_lines.count; i++, ++*bad_lines)
        note("%s:%" PRIu64 ": this is not a save line; a list of numbers goes with -i", name,
             reader.other_lines.items[i]);
    ok = ok && (candidates->list.count || *bad_lines || options->skip_bad ||
                fail(error, "%s has no residues", name));
    keep_share(candidates, options);
    save_line_clear(&reader.saved);
    free(reader.other_lines.items);
    map_clear(&reader.seeds);
    return ok;
}
