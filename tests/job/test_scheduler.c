// The scheduler alone: the tests play the ranks, and make up the outcomes.
#include "support.h"

#include <inttypes.h>

#include "base/row.h"
#include "engines/curves_shape.h"
#include "job/outlook.h"
#include "job/units.h"
#include "methods/ecm/ecm.h"

enum { RANKS = 4 };

// 1000003 * 1000033 * 1000037 and the product of the last two.
static const char WHOLE[] = "1000073001431003663", PART[] = "1000070001221";

static const struct profile CARD = {
    true, {"card", "", 90, 10, 1 << 16, 1 << 17, 1 << 30, 1e9}, 1 << 30, "", false};

struct fixture {
    struct book book;
    struct scheduler scheduler;
    struct profile profiles[RANKS];
    int orders[ORDER_CANCEL + 1];
    struct ranges sigmas; // handed out
    uint64_t curves, resumed_curves;
    int last_rank;
};

static void take_order(void *context, enum order_kind kind, const struct handout *handout,
                       const struct offer *from) {
    struct fixture *f = context;
    f->orders[kind]++;
    if (kind == ORDER_WORK)
        f->last_rank = handout->rank;
    if (kind == ORDER_WORK && handout->piece.method == &METHOD_ECM) {
        ranges_add(&f->sigmas, handout->piece.items);
        f->curves += handout->piece.items.count;
        f->resumed_curves += from ? handout->piece.items.count : 0;
    }
}

// As a new run of the program would, on the same book.
static void restart(struct fixture *f) {
    scheduler_clear(&f->scheduler);
    FOR_EACH(task, f->book.tasks)
        (*task)->started = false;
    f->scheduler = (struct scheduler){
        .book = &f->book, .profiles = f->profiles, .ranks = RANKS, .take_order = take_order, .context = f};
}

static void clear(struct fixture *f) {
    scheduler_clear(&f->scheduler);
    book_clear(&f->book);
    ranges_clear(&f->sigmas);
}

static struct task *ask(struct fixture *f, const char *text, struct request request) {
    struct number number = number_of(text);
    struct task *task = book_ask(&f->book, text, &number, &request, random_below(UINT64_MAX));
    APPEND(f->scheduler.queue.list, task);
    number_clear(&number);
    return task;
}

static struct request sweep(uint64_t curves, uint64_t sigma) {
    return (struct request){&METHOD_ECM, {.b1 = 50000, .param = PARAM_GPU}, .curves = curves, .sigma = sigma};
}

// Screening is real, as it takes no time.
static void finish(struct fixture *f, struct handout *handout, const char *finds) {
    struct piece piece;
    piece_init_copy(&piece, &handout->piece);
    struct text outcome = {0};
    if (piece.method == &METHOD_SCREEN)
        METHOD_SCREEN.finish(&piece, &outcome);
    else
        text_printf(&outcome, "%s", piece.method == &METHOD_ECM ? finds : "status=composite\n");
    scheduler_finish(&f->scheduler, handout, &piece, outcome.chars, "now");
    scheduler_hand_out(&f->scheduler, "now");
    text_clear(&outcome);
    piece_clear(&piece);
}

static struct handout *newest(struct fixture *f) {
    return scheduler_handout(&f->scheduler, f->last_rank, f->scheduler.units[f->last_rank].last_epoch);
}

static size_t handouts(const struct fixture *f) {
    size_t count = 0;
    for (int rank = 0; rank < RANKS; rank++)
        count += f->scheduler.units[rank].out;
    return count;
}

static struct handout *handout_at(const struct fixture *f, size_t index) {
    struct handout *handout = units_next(&f->scheduler, NULL);
    while (index--)
        handout = units_next(&f->scheduler, handout);
    return handout;
}

static void start_curves(struct fixture *f) {
    scheduler_hand_out(&f->scheduler, "now");
    assert_ptr_equal(newest(f)->piece.method, &METHOD_SCREEN);
    finish(f, newest(f), "");
}

static void finish_all_in_random_order(struct fixture *f) {
    scheduler_hand_out(&f->scheduler, "now");
    while (handouts(f))
        finish(f, handout_at(f, random_below(handouts(f))), "");
    assert_int_equal(scheduler_tasks_left(&f->scheduler), 0);
}

TEST(mixed_devices_run_each_curve_once) {
    struct fixture f = {.profiles[2] = CARD};
    restart(&f);
    struct task *task = ask(&f, WHOLE, sweep(30000, 77));
    finish_all_in_random_order(&f);
    assert_int_equal(f.curves, 30000);
    assert_true(f.sigmas.list.count == 1 && f.sigmas.list.items->first == 77 &&
                f.sigmas.list.items->count == 30000);
    assert_true(row_is(task->last_record, "status", "no-factor") &&
                row_count(task->last_record, "curves") == 30000);
    clear(&f);
}

TEST(more_curves_and_other_bounds_get_fresh_sigmas) {
    struct fixture f = {0};
    struct request requests[] = {sweep(100, 0), sweep(250, 0), sweep(250, 0), sweep(90, 0)};
    requests[2].parameters.b1 = 60000;
    const uint64_t totals[] = {100, 250, 500, 500};
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        restart(&f);
        ask(&f, WHOLE, requests[i])->sweep->origin =
            UINT32_MAX - 10; // the same origin, and one that wraps around
        finish_all_in_random_order(&f);
        assert_int_equal(f.curves, totals[i]);
        assert_int_equal(ranges_size(&f.sigmas), totals[i]);
    }
    clear(&f);
}

TEST(a_find_reaches_the_other_ranks_and_the_last_ends_their_work) {
    struct fixture f = {0};
    restart(&f);
    struct task *task = ask(&f, WHOLE, sweep(100000, 1));
    start_curves(&f);
    finish(&f, newest(&f), "divisor=1000003\tsigma=9\n");
    assert_int_equal(f.book.records.count, 0); // until the cofactor has been screened
    finish(&f, newest(&f), "");
    assert_int_equal(f.orders[ORDER_AMEND], RANKS - 1);
    assert_true(row_is(f.book.records.items[0].row, "cofactor", PART));

    finish(&f, handout_at(&f, 0), "divisor=1000003\tsigma=2\n"); // the same again
    finish(&f, newest(&f), "divisor=1000037\tsigma=70\n");
    struct handout other = *handout_at(&f, f.last_rank == 0);
    finish(&f, newest(&f), "");
    assert_int_equal(f.orders[ORDER_CANCEL], RANKS - 1);
    assert_null(scheduler_handout(&f.scheduler, other.rank, other.epoch));
    assert_int_equal(f.book.records.count, 3);
    assert_true(row_is(task->last_record, "factors", "1000003,1000037") &&
                row_is(task->last_record, "cofactor_status", "prime"));
    clear(&f);
}

TEST(a_wrong_divisor_is_never_entered) {
    struct fixture f = {0};
    restart(&f);
    struct task *task = ask(&f, PART, sweep(1, 1));
    start_curves(&f);
    finish(&f, newest(&f), "divisor=1000003\tsigma=1\ndivisor=1000070001221\tsigma=1\n");
    assert_true(row_is(task->last_record, "status", "no-factor"));
    clear(&f);
}

TEST(curves_on_a_cofactor_count_for_the_number_that_turns_out_to_have_it) {
    struct fixture f = {0};
    restart(&f);
    ask(&f, PART, sweep(500, 0));
    finish_all_in_random_order(&f);
    restart(&f);
    struct task *task = ask(&f, WHOLE, sweep(500, 0));
    start_curves(&f);
    finish(&f, newest(&f), "divisor=1000003\tsigma=9\n");
    assert_non_null(task->last_record);
    assert_true(row_count(task->last_record, "curves") > 500);

    struct book replayed = {0}; // from the entries, twice over
    for (int pass = 0; pass < 2; pass++)
        for (const char *entry = f.book.unwritten.chars; *entry; entry = row_next(entry))
            assert_ok(book_apply(&replayed, entry, &test_error));
    assert_int_equal(replayed.records.count, f.book.records.count);
    const struct task *again = book_task(&replayed, task->key);
    assert_int_equal(again->sweep->stints.count, 1);
    assert_int_equal(stint_curves_done(again, task_stint(again)), row_count(task->last_record, "curves"));
    book_clear(&replayed);
    clear(&f);
}

TEST(a_large_saved_batch_is_shared_among_small_devices) {
    struct fixture f = {0};
    restart(&f);
    struct task *task = ask(&f, WHOLE, sweep(1200, 0));
    struct piece saved;
    task_init_piece(&saved, task);
    saved.items = (struct range){5000, 1000};
    saved.position = 10;
    offers_add(&f.scheduler.offers, &f.book, &saved, (struct ticket){0});
    start_curves(&f);
    assert_int_equal(handouts(&f), RANKS);
    finish_all_in_random_order(&f);
    assert_true(f.curves == 1200 && f.resumed_curves == 1000 &&
                !ranges_first_gap(&f.sigmas, saved.items).count);
    piece_clear(&saved);
    clear(&f);
}

TEST(short_tests_share_a_unit_and_long_ones_do_not) {
    struct fixture f = {0};
    const uint64_t first_n[] = {100, 100000}, expected[] = {40, RANKS};
    for (size_t size = 0; size < COUNT_OF(first_n); size++) {
        restart(&f);
        for (uint64_t n = first_n[size]; n < first_n[size] + 40; n++) {
            char *text = format_string("3*2^%" PRIu64 "+1", n);
            ask(&f, text, (struct request){.method = &METHOD_PROTH});
            free(text);
        }
        scheduler_hand_out(&f.scheduler, "now");
        assert_int_equal(handouts(&f), expected[size]);
        for (int rank = 0; rank < RANKS; rank++)
            assert_int_equal(f.scheduler.units[rank].out, expected[size] / RANKS);
        finish_all_in_random_order(&f);
    }
    assert_int_equal(f.book.records.count, 80);
    clear(&f);
}

static void ask_list(struct fixture *f, size_t count, struct request request) {
    mpz_t prime;
    mpz_init_set_ui(prime, 1000000);
    while (count--) {
        mpz_nextprime(prime, prime);
        char *text = format_string("%lu*M127", mpz_get_ui(prime));
        ask(f, text, request);
        free(text);
    }
    mpz_clear(prime);
}

TEST(a_list_fills_every_batch_of_a_card_but_the_last) {
    struct fixture f = {.profiles = {CARD}};
    restart(&f);
    f.scheduler.ranks = 1;
    ask_list(&f, 300, sweep(100, 0));
    const uint64_t capacity = curves_capacity(&CARD, 147);
    uint64_t batches = 0, before = 0;
    for (scheduler_hand_out(&f.scheduler, "now"); scheduler_tasks_left(&f.scheduler);
         finish(&f, handout_at(&f, 0), "")) {
        assert_true(f.curves == before || f.curves - before == capacity || f.curves == 30000);
        batches += f.curves > before;
        before = f.curves;
    }
    assert_int_equal(batches, CEIL_DIV(30000, capacity));
    clear(&f);
}

TEST(a_list_reaches_its_level_on_mixed_devices) {
    struct fixture f = {.profiles = {[1] = CARD, [3] = CARD}};
    restart(&f);
    ask_list(&f, 50, (struct request){&METHOD_ECM, {.param = PARAM_GPU}, .digits = 27.5, .choose_b2 = true});
    finish_all_in_random_order(&f);
    FOR_EACH(task, f.book.tasks) {
        assert_true(row_is((*task)->last_record, "t_level", "27.5"));
        assert_true((*task)->sweep->stints.count > 1);
    }
    clear(&f);
}

TEST(curves_that_one_task_gives_up_go_to_another_on_the_number) {
    struct fixture f = {0};
    restart(&f);
    struct request one = sweep(600, 1);
    one.one = true;
    ask(&f, WHOLE, one);
    start_curves(&f);
    struct task *task = ask(&f, WHOLE, sweep(600, 1));
    finish(&f, newest(&f), "divisor=1000003\tsigma=9\n");
    finish_all_in_random_order(&f);
    assert_int_equal(row_count(task->last_record, "curves"), 600);
    clear(&f);
}

static void report(struct fixture *f, const char *outcome) {
    struct piece piece;
    piece_init_copy(&piece, &newest(f)->piece);
    scheduler_finish(&f->scheduler, newest(f), &piece, outcome, "now");
    scheduler_hand_out(&f->scheduler, "now");
    piece_clear(&piece);
}

TEST(a_prime_goes_to_another_card_until_two_runs_agree) {
    struct fixture f = {.profiles = {CARD, CARD, {0}, CARD}};
    f.profiles[3].card.uuid[0] = 'b'; // the first two ranks share a card
    restart(&f);
    struct task *task = ask(&f, "M127", (struct request){&METHOD_PRP, .thorough = true});
    scheduler_hand_out(&f.scheduler, "now");
    static const char *const outcomes[] = {"status=probable-prime", "status=composite\tres64=5",
                                           "status=prime", "status=prime"};
    for (size_t i = 0; i < COUNT_OF(outcomes); i++) {
        assert_null(task->last_record);
        assert_int_equal(f.last_rank, i % 2 ? 3 : 0);
        assert_ptr_equal(newest(&f)->piece.method, i ? &METHOD_LL : &METHOD_PRP);
        report(&f, outcomes[i]);
    }
    assert_true(row_is(task->last_record, "status", "prime") && row_has(task->last_record, "confirmed"));
    clear(&f);
}

TEST(the_trial_as_a_fermat_divisor_does_not_count_as_the_other_card) {
    struct fixture f = {.profiles = {CARD, CARD}};
    f.profiles[1].card.uuid[0] = 'b';
    restart(&f);
    ask(&f, "3*2^2208+1", (struct request){&METHOD_PROTH, .thorough = true});
    scheduler_hand_out(&f.scheduler, "now");
    report(&f, "status=prime");
    report(&f, "");
    assert_true(newest(&f)->piece.method == &METHOD_PROTH && f.last_rank == 1);
    clear(&f);
}

TEST(larger_n_wait_for_a_prime_to_be_confirmed_and_go_on_if_it_is_not) {
    for (int confirmed = 0; confirmed <= 1; confirmed++) {
        struct fixture f = {0};
        restart(&f);
        const struct request request = {&METHOD_PRP, .thorough = true, .stop_on_prime = true};
        struct task *larger = ask(&f, "3*2^90000-1", request), *other = ask(&f, "5*2^90000-1", request);
        ask(&f, "3*2^80000-1", request);
        scheduler_hand_out(&f.scheduler, "now");
        report(&f, "status=probable-prime");
        assert_true(!larger->pieces_out && !larger->last_record && other->pieces_out);
        for (int run = 0; run < 2; run++)
            report(&f, confirmed ? "status=prime" : "status=composite");
        finish_all_in_random_order(&f);
        assert_true(row_is(larger->last_record, "status", confirmed ? "skipped" : "composite"));
        clear(&f);
    }
}

TEST(the_outlook_holds_at_billions_of_iterations) {
    struct fixture f = {0};
    restart(&f);
    ask(&f, "M4294967291", (struct request){.method = &METHOD_LL});
    scheduler_hand_out(&f.scheduler, "now");
    newest(&f)->piece.length = 4294967289;
    newest(&f)->piece.position = 3221225467;
    struct outlook outlook = outlook_of(&f.scheduler);
    assert_int_equal((int)(1000 * outlook.done / outlook.goal), 750);
    clear(&f);
}

RUN_TESTS(CASE(mixed_devices_run_each_curve_once), CASE(more_curves_and_other_bounds_get_fresh_sigmas),
          CASE(a_find_reaches_the_other_ranks_and_the_last_ends_their_work),
          CASE(a_wrong_divisor_is_never_entered),
          CASE(curves_on_a_cofactor_count_for_the_number_that_turns_out_to_have_it),
          CASE(a_large_saved_batch_is_shared_among_small_devices),
          CASE(short_tests_share_a_unit_and_long_ones_do_not),
          CASE(a_list_fills_every_batch_of_a_card_but_the_last),
          CASE(a_list_reaches_its_level_on_mixed_devices),
          CASE(curves_that_one_task_gives_up_go_to_another_on_the_number),
          CASE(a_prime_goes_to_another_card_until_two_runs_agree),
          CASE(the_trial_as_a_fermat_divisor_does_not_count_as_the_other_card),
          CASE(larger_n_wait_for_a_prime_to_be_confirmed_and_go_on_if_it_is_not),
          CASE(the_outlook_holds_at_billions_of_iterations))
