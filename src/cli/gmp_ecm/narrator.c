#include "cli/gmp_ecm/narrator.h"

#include <inttypes.h>
#include <math.h>

#include "methods/ecm/ecm.h"

static const struct range ALL = {0, UINT64_MAX};

struct milliseconds {
    double stage1, stage2;
};

static bool is_batch(const struct narrator *narrator) {
    return narrator->transcript->call->gpu && !narrator->task->sweep->asked.seeds;
}

// The task's curves that are done and have not been told.
static struct ranges untold(const struct narrator *narrator) {
    const struct stint *stint = task_stint(narrator->task);
    struct ranges sigmas = {0};
    if (stint) {
        struct ranges open = stint_open_sigmas(narrator->task, stint);
        ranges_add_all(&sigmas, &stint->sigmas);
        ranges_remove_all(&sigmas, &open);
        ranges_remove_all(&sigmas, &narrator->told);
        ranges_clear(&open);
    }
    return sigmas;
}

// What has been spent since the last call, shared among so many curves.
static struct milliseconds take_time(struct narrator *narrator, uint64_t curves) {
    const struct tally *tally = &narrator->task->sweep->tally;
    double all = tally->seconds - narrator->told_tally.seconds, scale = 1000 / (double)curves,
           first = narrator->task->parameters.b2 ? tally->stage1_seconds - narrator->told_tally.stage1_seconds
                                                 : all;
    narrator->told_tally = *tally;
    return (struct milliseconds){first * scale, fmax(all - first, 0) * scale};
}

// A curve that was resumed without a sigma is known by A = 4d - 2.
static char *name_curve(const struct task *task, uint64_t sigma) {
    if (task->parameters.param != PARAM_BY_A)
        return format_string("sigma=%" PRIu64 ":%" PRIu64, task->parameters.param, sigma);
    const struct seed *seed = task->sweep->asked.seeds->list.items;
    while (seed->sigma != sigma)
        seed++;
    mpz_t a, n;
    mpz_init_set_si(a, -2);
    mpz_init(n);
    number_value(n, &task->number);
    mpz_addmul_ui(a, seed->d, 4);
    mpz_mod(a, a, n);
    char *name;
    gmp_asprintf(&name, "A=%Zd", a);
    mpz_clears(a, n, NULL);
    return name;
}

static void say_using(struct narrator *narrator, uint64_t sigma) {
    struct transcript *transcript = narrator->transcript;
    const struct task *task = narrator->task;
    const struct parameters *bounds = &task->parameters;
    struct text line = {0};
    if (bounds->b1_done)
        text_printf(&line, "%" PRIu64 "-", bounds->b1_done);
    text_printf(&line, "%" PRIu64 ", B2=%" PRIu64, bounds->b1,
                bounds->b2 ? bounds->b2 : transcript->call->given_b2);
    char *name = name_curve(task, sigma);
    uint64_t curves = task_stint(task)->curves;
    if (is_batch(narrator))
        transcript_say(transcript, "Using B1=%s, %s-%" PRIu64 " (%" PRIu64 " curves)", line.chars, name,
                       sigma + curves - 1, curves);
    else
        transcript_say(transcript, "Using B1=%s, polynomial x^1, %s", line.chars, name);
    free(name);
    text_clear(&line);
}

// The lines before a curve or a batch, unless they have been printed.
static void introduce(struct narrator *narrator, uint64_t sigma) {
    struct transcript *transcript = narrator->transcript;
    const struct call *call = transcript->call;
    if (narrator->introduced == sigma)
        return;
    uint64_t before = narrator->curves_before + ranges_size(&narrator->told);
    if (before && call->options.resume) {
        transcript_say(transcript, "Resuming ECM residue");
        transcript_say_number(transcript);
    } else if (before && !is_batch(narrator)) {
        transcript_say(transcript, "Run %" PRIu64 " out of %" PRIu64 ":", before + 1,
                       call->options.request.curves);
    }
    if (call->timestamps)
        transcript_say(transcript, "[%.24s]", ctime_r(&(time_t){time(NULL)}, (struct label){0}.chars));
    say_using(narrator, sigma);
    narrator->introduced = sigma;
    narrator->began = clock();
}

static void say_finds(struct narrator *narrator, struct range sigmas) {
    FOR_EACH(find, narrator->task->sweep->finds)
        if (range_overlap(sigmas, (struct range){find->sigma, 1}).count)
            transcript_say_find(narrator->transcript, find, task_lineage(narrator->task));
}

// Trial division comes before the first curve. Later finds without a curve are roots of a cofactor.
static void say_small_factors(struct narrator *narrator) {
    FOR_EACH(find, narrator->task->sweep->finds) {
        if (find->sigma)
            return;
        transcript_say_find(narrator->transcript, find, task_lineage(narrator->task));
    }
}

// As in GMP-ECM, a find in stage 1 is the last that is heard of a curve.
static bool has_stage2_line(const struct task *task, uint64_t sigma) {
    bool early = false, late = false;
    FOR_EACH(find, task->sweep->finds) {
        early |= find->sigma == sigma && find->stage == 1;
        late |= find->sigma == sigma && find->stage == 2;
    }
    return task->parameters.b2 && (late || !early);
}

// The curves that ran beside the one that ended the task are passed over.
static uint64_t last_to_tell(const struct task *task) {
    uint64_t last = 0;
    FOR_EACH(find, task->sweep->finds)
        last = MAX(last, find->sigma);
    bool ends = task->sweep->asked.one || task_lineage(task)->primality > PRIMALITY_COMPOSITE;
    return ends && last ? last : UINT64_MAX;
}

static void tell_curves(struct narrator *narrator, const struct ranges *sigmas) {
    struct milliseconds each = take_time(narrator, ranges_size(sigmas));
    uint64_t last = last_to_tell(narrator->task);
    FOR_EACH(range, sigmas->list) {
        for (uint64_t sigma = range->first; sigma < range_end(*range) && sigma <= last; sigma++) {
            introduce(narrator, sigma);
            transcript_say(narrator->transcript, "Step 1 took %.0fms", each.stage1);
            if (has_stage2_line(narrator->task, sigma))
                transcript_say(narrator->transcript, "Step 2 took %.0fms", each.stage2);
            say_finds(narrator, (struct range){sigma, 1});
            ranges_add(&narrator->told, (struct range){sigma, 1});
        }
    }
}

static void say_lucky_curves(struct narrator *narrator, uint64_t stage) {
    const struct task *task = narrator->task;
    FOR_EACH(find, task->sweep->finds) {
        if (find->stage != stage)
            continue;
        char *digits = mpz_get_str(NULL, 10, find->divisor);
        transcript_say(narrator->transcript,
                       "GPU: factor %s found in Step %" PRIu64 " with curve %" PRIu64 " (-sigma %" PRIu64
                       ":%" PRIu64 ")",
                       digits, stage, find->sigma - task->sweep->asked.sigma, task->parameters.param,
                       find->sigma);
        free(digits);
    }
}

static void tell_batch(struct narrator *narrator, const struct ranges *sigmas) {
    uint64_t curves = ranges_size(sigmas);
    struct milliseconds all = take_time(narrator, 1);
    introduce(narrator, narrator->task->sweep->asked.sigma);
    double on_host = 1000 * (double)(clock() - narrator->began) / CLOCKS_PER_SEC;
    say_lucky_curves(narrator, 1);
    transcript_say(narrator->transcript,
                   "Computing %" PRIu64 " Step 1 took %.0fms of CPU time / %.0fms of GPU time", curves,
                   narrator->on_gpu ? on_host : all.stage1, narrator->on_gpu ? all.stage1 : 0);
    say_lucky_curves(narrator, 2);
    if (narrator->task->parameters.b2)
        transcript_say(narrator->transcript, "Computing %" PRIu64 " Step 2 on %s took %.0fms", curves,
                       narrator->on_gpu ? "GPU" : "CPU", all.stage2);
}

// A curve's lines are followed by its find, so all wait until that is on disk.
static bool finds_are_durable(const struct narrator *narrator, size_t durable_records) {
    const struct sweep *sweep = narrator->task->sweep;
    return sweep->announced == sweep->finds.count && durable_records == narrator->book->records.count;
}

static void tell(struct narrator *narrator, bool last_time) {
    const struct task *task = narrator->task;
    say_small_factors(narrator);
    struct ranges done = untold(narrator);
    if (done.list.count && !is_batch(narrator))
        tell_curves(narrator, &done);
    else if (done.list.count && last_time)
        tell_batch(narrator, &done);
    if (last_time || (done.list.count && !is_batch(narrator)))
        say_finds(narrator, ALL);
    ranges_clear(&done);

    if (last_time || task->last_record || !task_stint(task))
        return;
    struct ranges open = stint_open_sigmas(task, task_stint(task));
    if (is_batch(narrator))
        introduce(narrator, task->sweep->asked.sigma);
    else if (narrator->in_order && open.list.count)
        introduce(narrator, open.list.items->first);
    ranges_clear(&open);
}

static bool tell_news(void *context, size_t durable_records, struct error *error) {
    struct narrator *narrator = context;
    if (finds_are_durable(narrator, durable_records))
        tell(narrator, false);
    return transcript_push(narrator->transcript, error);
}

struct audience narrator_audience(struct narrator *narrator) {
    return (struct audience){.context = narrator, .records_durable = tell_news};
}

void narrator_finish(struct narrator *narrator, size_t durable_records) {
    if (finds_are_durable(narrator, durable_records))
        tell(narrator, true);
    ranges_clear(&narrator->told);
}
