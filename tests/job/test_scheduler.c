// The scheduler alone: the tests play the ranks, and make up the outcomes.
#include "support.h"

#include <inttypes.h>

#include "base/row.h"
#include "job/outlook.h"

enum { RANKS = 4 };

// 1000003 * 1000033 * 1000037 and the product of the last two.
static const char WHOLE[] = "1000073001431003663", PART[] = "1000070001221";

struct fixture {
    struct book book;
    struct scheduler scheduler;
    struct profile profiles[RANKS];
    int orders[ORDER_CANCEL + 1];
    struct ranges sigmas; // handed out
    uint64_t curves, resumed_curves;
};

static void take_order(void *context, enum order_kind kind, const struct handout *handout,
                       const struct offer *from) {
    struct fixture *f = context;
    f->orders[kind]++;
    if (kind == ORDER_WORK && handout->piece.method == &METHOD_ECM) {
        ranges_add(&f->sigmas, handout->piece.items);
        f->curves += handout->piece.items.count;
        f->resumed_curves += from ? handout->piece.items.count : 0;
    }
}

// As a new run of the program would, on the same book.
static void restart(struct fixture *f) {
    scheduler_clear(&f->scheduler);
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
    APPEND(f->scheduler.queue, task);
    number_clear(&number);
    return task;
}

static struct request sweep(uint64_t curves, uint64_t sigma) {
    return (struct request){&METHOD_ECM, {.b1 = 50000}, curves, sigma, false};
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
    return &f->scheduler.handouts.items[f->scheduler.handouts.count - 1];
}

static void start_curves(struct fixture *f) {
    scheduler_hand_out(&f->scheduler, "now");
    assert_ptr_equal(newest(f)->piece.method, &METHOD_SCREEN);
    finish(f, newest(f), "");
}

static void finish_all_in_random_order(struct fixture *f) {
    scheduler_hand_out(&f->scheduler, "now");
    while (f->scheduler.handouts.count)
        finish(f, &f->scheduler.handouts.items[random_below(f->scheduler.handouts.count)], "");
    assert_int_equal(scheduler_tasks_left(&f->scheduler), 0);
}

TEST(mixed_devices_run_each_curve_once) {
    struct fixture f = {.profiles[2] = {true, {"card", "", 90, 10, 1 << 16, 1 << 17, 1 << 30}, 1 << 30, ""}};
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
        ask(&f, WHOLE, requests[i])->sweep->sigma =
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

    finish(&f, f.scheduler.handouts.items, "divisor=1000003\tsigma=2\n"); // the same again
    finish(&f, newest(&f), "divisor=1000037\tsigma=70\n");
    uint64_t epoch = f.scheduler.handouts.items->epoch;
    finish(&f, newest(&f), "");
    assert_int_equal(f.orders[ORDER_CANCEL], RANKS - 1);
    assert_null(scheduler_handout(&f.scheduler, epoch));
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
    assert_int_equal(ranges_size(task_sigmas_done(book_task(&replayed, task->key))),
                     row_count(task->last_record, "curves"));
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
    assert_int_equal(f.scheduler.handouts.count, RANKS);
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
        assert_int_equal(f.scheduler.handouts.count, expected[size]);
        for (size_t i = 0; i < expected[size]; i++)
            assert_int_equal(f.scheduler.handouts.items[i].rank, i % RANKS);
        finish_all_in_random_order(&f);
    }
    assert_int_equal(f.book.records.count, 80);
    clear(&f);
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
          CASE(the_outlook_holds_at_billions_of_iterations))
