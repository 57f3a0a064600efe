#include "cli/work.h"

#include "base/note.h"
#include "base/quantity.h"
#include "cli/commands.h"
#include "cli/dry_run.h"
#include "formats/results_file.h"
#include "formats/save_file.h"

struct job {
    const struct options *options;
    const char *directory;
    const struct scribe *scribe;
    struct coordinator *coordinator;
    struct candidates candidates;
    struct book book;
    struct store store;
    struct scheduler scheduler;
    struct error error;
};

// Any rank may be given any task, so each must fit the card with the least memory.
static bool check_memory(struct job *job) {
    const struct profile *profiles = job->coordinator->profiles, *smallest = NULL;
    for (int rank = 0; rank < job->coordinator->rank->post.ranks; rank++)
        if (profiles[rank].has_gpu && (!smallest || profiles[rank].memory < smallest->memory))
            smallest = &profiles[rank];
    for (size_t i = 0; smallest && i < job->candidates.list.count; i++) {
        const struct candidate *candidate = &job->candidates.list.items[i];
        const struct piece piece = {.number = candidate->number, .parameters = candidate->request.parameters};
        uint64_t needed = candidate->request.method->estimate(&piece, smallest).memory;
        if (needed > smallest->memory)
            return fail(&job->error,
                        "%s needs %s of GPU memory, and %s is available on the %s; use a larger card or "
                        "--max-memory, or --device cpu",
                        abbreviate(candidate->text).chars, size_label(needed).chars,
                        size_label(smallest->memory).chars, smallest->card.name);
    }
    return true;
}

static int by_size(const void *a, const void *b) {
    const struct task *first = *(struct task *const *)a, *second = *(struct task *const *)b;
    return COMPARE(mpz_sizeinbase(task_lineage(first)->cofactor, 2),
                   mpz_sizeinbase(task_lineage(second)->cofactor, 2));
}

static struct task *name_task(struct job *job, struct candidate *candidate) {
    struct task *task = book_ask(&job->book, candidate->text, &candidate->number, &candidate->request,
                                 key_word(key_random()));
    task->named = true;
    if (task->sweep) {
        task->sweep->asked.seeds = candidate->request.seeds;
        candidate->request.seeds = NULL;
        FOR_EACH(credit, job->options->credits.list)
            book_credit(&job->book, task, *credit);
        FOR_EACH(credit, candidate->credits.list)
            book_credit(&job->book, task, *credit);
    }
    return task;
}

// With --again, a pass over the numbers is resumed until all its tasks are finished, and then the next
// begins.
static void choose_repeat(struct job *job) {
    for (bool finished = job->options->again && job->candidates.list.count; finished;) {
        FOR_EACH(candidate, job->candidates.list) {
            candidate->request.parameters.repeat++;
            const struct task *task =
                book_task(&job->book, task_key(&candidate->number, &candidate->request));
            finished &= task && task->last_record;
        }
    }
}

// Enters the tasks and queues those that are not finished. Returns how many are.
static size_t name_tasks(struct job *job) {
    struct scheduler *scheduler = &job->scheduler;
    *scheduler = (struct scheduler){.book = &job->book,
                                    .profiles = job->coordinator->profiles,
                                    .ranks = job->coordinator->rank->post.ranks,
                                    .keep_residues = job->options->save};
    choose_repeat(job);
    size_t finished = 0;
    FOR_EACH(candidate, job->candidates.list) {
        struct task *task = name_task(job, candidate);
        if (task->last_record)
            finished++;
        else
            APPEND(scheduler->queue.list, task);
    }
    candidates_clear(&job->candidates);
    // Numbers of like size share a card's batches best.
    if (job->options->request.method == &METHOD_ECM && scheduler->profiles->has_gpu)
        SORT(scheduler->queue.list, by_size);
    store_offer(&job->store, &scheduler->offers);
    return finished;
}

static void recall_earlier_work(struct job *job, struct display *display, size_t finished) {
    size_t left = job->scheduler.queue.list.count, saved = 0;
    FOR_EACH(task, job->scheduler.queue.list)
        saved += offers_next(&job->scheduler.offers, *task, NULL) ||
                 ((*task)->sweep && task_stint(*task) && stint_curves_done(*task, task_stint(*task)));
    if (!left && finished)
        note("nothing is left to do in %s; these are the earlier results", job->directory);
    else if (!left)
        note("this shard has no numbers");
    else if (finished || saved)
        note("resuming in %s: %zu finished, %zu part done, %zu not begun", job->directory, finished, saved,
             left - saved);
    if (!left || display->json)
        display_again(display);
}

static int report_ending(struct job *job) {
    const struct coordinator *coordinator = job->coordinator;
    note_live("");
    if (coordinator->failed) {
        note("%s", coordinator->reason.text);
        if (coordinator->store)
            note("what was saved in %s is intact; once that is mended, run the same command again",
                 job->directory);
        return EXIT_FAILURE;
    }
    if (coordinator->stopped)
        note("stopped by %s, with all work saved; run the same command again to resume",
             coordinator->reason.text);
    return coordinator->stopped ? EXIT_STOPPED : EXIT_SUCCESS;
}

static int run_in_store(struct job *job) {
    const char *save = job->options->save;
    if (save && !save_file_check(save, &job->book, &job->error))
        return complain(EXIT_USAGE, &job->error);
    size_t finished = name_tasks(job);
    if (!results_file_repair(job->directory, &job->book, &job->error))
        return complain(EXIT_FAILURE, &job->error);
    struct display display = display_for(&job->book, job->directory, job->options->json);
    display.scribe = job->scribe;
    recall_earlier_work(job, &display, finished);

    if (job->scheduler.queue.list.count)
        display_devices(job->coordinator->profiles, job->coordinator->rank->post.ranks);
    struct audience audience = display_audience(&display);
    coordinator_run(job->coordinator, &job->scheduler, &job->store, &audience);
    int status = report_ending(job);
    if (save && !job->coordinator->store_broken && !save_file_write(save, &job->store, &job->error))
        status = complain(EXIT_FAILURE, &job->error);
    return display_finish(&display, status);
}

static int preview(struct job *job) {
    const char *save = job->options->save;
    bool ok = store_open_to_read(&job->store, job->directory, &job->book, &job->error);
    bool usable = ok && (!save || save_file_check(save, &job->book, &job->error));
    if (usable) {
        name_tasks(job);
        display_devices(job->coordinator->profiles, job->coordinator->rank->post.ranks);
        stop_at_once(true);
        dry_run(&job->scheduler, job->options->json);
        stop_at_once(false);
    }
    store_close(&job->store);
    return usable ? EXIT_SUCCESS : complain(ok ? EXIT_USAGE : EXIT_FAILURE, &job->error);
}

static int run(struct job *job) {
    if (!coordinator_muster(job->coordinator, &job->options->worker))
        return report_ending(job);
    if (!check_memory(job))
        return complain(EXIT_USAGE, &job->error);
    if (job->options->dry_run)
        return preview(job);
    int status = store_open(&job->store, job->directory, &job->book, &job->error)
                     ? run_in_store(job)
                     : complain(EXIT_FAILURE, &job->error);
    store_close(&job->store);
    return status;
}

int work_on(struct coordinator *coordinator, const struct options *options, struct candidates candidates,
            const char *directory, const struct scribe *scribe) {
    struct job job = {.options = options,
                      .directory = directory,
                      .scribe = scribe,
                      .coordinator = coordinator,
                      .candidates = candidates};
    int status = run(&job);
    scheduler_clear(&job.scheduler);
    book_clear(&job.book);
    candidates_clear(&job.candidates);
    return status;
}

struct assignment {
    const struct options *options;
    const struct input_rules *rules;
};

static int lead(struct coordinator *coordinator, void *context) {
    const struct assignment *assignment = context;
    const struct options *options = assignment->options;
    struct candidates candidates;
    struct error error;
    if (input_read(&candidates, options, assignment->rules, &error))
        return work_on(coordinator, options, candidates, options->directories.items[0], NULL);
    candidates_clear(&candidates);
    return complain(EXIT_USAGE, &error);
}

void work(const struct options *options, const struct input_rules *rules) {
    stop_watch(options->time_limit);
    work_under(lead, &(struct assignment){options, rules}, &options->worker);
}

void work_under(work_leader *leader, void *context, const struct worker_settings *settings) {
    struct rank rank;
    rank_open(&rank);
    if (rank.post.rank != 0)
        rank_exit(&rank, rank_serve(&rank, settings));

    struct coordinator coordinator;
    coordinator_init(&coordinator, &rank);
    int status = leader(&coordinator, context);
    coordinator_dismiss(&coordinator, status);
    rank_exit(&rank, status);
}
