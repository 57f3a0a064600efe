#include "cli/gmp_ecm/rounds.h"

#include <math.h>
#include <string.h>

#include "base/note.h"
#include "cli/gmp_ecm/narrator.h"
#include "job/stints.h"
#include "methods/ecm/cost.h"
#include "methods/ecm/ecm.h"

// With -I, curves share a B1 until it should have risen by this factor, so that they can share a batch.
static const double LEAST_RISE = 1.05;

struct rounds {
    struct coordinator *coordinator;
    struct store *store;
    struct transcript *transcript;
    struct candidate *candidate;
    struct venue venue;
    uint64_t curves; // of the rounds so far
};

static struct venue venue_for(const struct candidate *candidate, const struct profile *profiles, int ranks) {
    struct venue venue = venue_of(profiles, ranks, 1);
    venue.bits = number_bits(&candidate->number);
    return venue;
}

static struct parameters bounds_at(const struct call *call, const struct request *asked,
                                   const struct venue *venue, double b1) {
    struct parameters bounds = asked->parameters;
    bounds.b1 = (uint64_t)fmin(round(b1), ECM_MOST_B1);
    if (asked->choose_b2)
        bounds.b2 = (uint64_t)fmin(call->b2_scale * (double)plan_b2(venue, bounds), ECM_MOST_B2);
    bounds.b2 = bounds.b2 > bounds.b1 ? bounds.b2 : 0;
    return bounds;
}

struct parameters rounds_first_bounds(const struct call *call, const struct candidate *candidate,
                                      const struct profile *profiles, int ranks) {
    struct venue venue = venue_for(candidate, profiles, ranks);
    return bounds_at(call, &candidate->request, &venue, (double)candidate->request.parameters.b1);
}

// Each curve adds rise * sqrt(B1), and so half the rise to sqrt(B1).
static double b1_of_curve(const struct rounds *rounds, uint64_t index) {
    double root = sqrt((double)rounds->candidate->request.parameters.b1);
    return pow(root + (double)index * rounds->transcript->call->rise / 2, 2);
}

static uint64_t curves_of_round(const struct rounds *rounds, const struct parameters *bounds) {
    const struct call *call = rounds->transcript->call;
    const struct venue *venue = &rounds->venue;
    if (call->gpu && call->batch)
        return call->batch;
    if (call->gpu)
        return venue->devices *
               (venue->profile->has_gpu ? ecm_batch_curves(venue->profile, venue->bits, bounds) : 1);
    double left = (double)(rounds->candidate->request.curves - rounds->curves),
           at_this_b1 =
               call->rise > 0 ? 2 * (sqrt(LEAST_RISE) - 1) * sqrt((double)bounds->b1) / call->rise : left;
    return (uint64_t)fmin(left, fmax(at_this_b1, (double)venue->devices));
}

// Random curves start from the job's identity, and leave room for all that were asked and a last batch.
static uint64_t first_sigma(const struct rounds *rounds, uint64_t batch) {
    const struct request *asked = &rounds->candidate->request;
    if (asked->sigma)
        return asked->sigma;
    const char *job = rounds->store->book->job.chars;
    struct range all = ecm_random_sigmas(asked->parameters.param);
    uint64_t starts = all.count - MIN(asked->curves + batch, all.count - 1);
    return all.first + key_word(key_of(job, strlen(job))) % starts;
}

// A round that was begun before stays as it was planned, whatever the devices are now. It has no curves if
// the sigmas have run out.
static struct request plan_round(const struct rounds *rounds, size_t index) {
    const struct book *book = rounds->store->book;
    if (index < book->tasks.count)
        return book->tasks.items[index]->sweep->asked;
    struct request request = rounds->candidate->request;
    request.parameters =
        bounds_at(rounds->transcript->call, &request, &rounds->venue, b1_of_curve(rounds, rounds->curves));
    request.choose_b2 = false;
    if (request.seeds) {
        request.curves = request.seeds->list.count;
        return request;
    }
    request.curves = curves_of_round(rounds, &request.parameters);
    request.sigma = index ? book->tasks.items[0]->sweep->asked.sigma + rounds->curves
                          : first_sigma(rounds, request.curves);
    request.curves = MIN(request.curves, range_end(ecm_sigmas(request.parameters.param)) - request.sigma);
    return request;
}

static struct task *name_task(struct rounds *rounds, struct request request) {
    struct candidate *candidate = rounds->candidate;
    request.seeds = candidate->request.seeds;
    struct task *task = book_ask(rounds->store->book, candidate->text, &candidate->number, &request, 0);
    task->named = true;
    task->sweep->asked.seeds = request.seeds;
    candidate->request.seeds = NULL;
    return task;
}

static void run_task(struct rounds *rounds, struct task *task) {
    struct coordinator *coordinator = rounds->coordinator;
    struct scheduler scheduler = {.book = rounds->store->book,
                                  .profiles = coordinator->profiles,
                                  .ranks = coordinator->rank->post.ranks,
                                  .keep_residues = rounds->transcript->call->options.save};
    struct narrator narrator = {.transcript = rounds->transcript,
                                .book = scheduler.book,
                                .task = task,
                                .curves_before = rounds->curves,
                                .in_order = scheduler.ranks == 1,
                                .on_gpu = rounds->venue.profile->has_gpu};
    if (!task->last_record) {
        APPEND(scheduler.queue.list, task);
        store_offer(rounds->store, &scheduler.offers);
        struct audience audience = narrator_audience(&narrator);
        coordinator_run(coordinator, &scheduler, rounds->store, &audience);
    }
    narrator_finish(&narrator, rounds->store->durable_records);
    scheduler_clear(&scheduler);
}

static bool wants_more(const struct rounds *rounds) {
    const struct transcript *transcript = rounds->transcript;
    const struct request *asked = &rounds->candidate->request;
    return rounds->curves < asked->curves && !transcript->complete &&
           !(asked->one && transcript->factors.length);
}

bool rounds_run(struct coordinator *coordinator, struct store *store, struct transcript *transcript,
                struct candidate *candidate) {
    struct rounds rounds = {coordinator,
                            store,
                            transcript,
                            candidate,
                            venue_for(candidate, coordinator->profiles, coordinator->rank->post.ranks),
                            0};
    for (size_t index = 0; !index || wants_more(&rounds); index++) {
        struct request request = plan_round(&rounds, index);
        if (!request.curves)
            break;
        struct task *task = name_task(&rounds, request);
        run_task(&rounds, task);
        if (coordinator->failed || !task->last_record)
            return false;
        if (!task_has_factor(task) && task_lineage(task)->primality != PRIMALITY_COMPOSITE) {
            note("%s is a %s, so no curves are run", abbreviate(task->text).chars,
                 task_lineage(task)->primality == PRIMALITY_PROVEN ? "prime" : "probable prime");
            break;
        }
        rounds.curves += request.curves;
    }
    return true;
}
