// The plan of stage 2, run on one real curve modulo a word-sized prime. A table of all the point's multiples
// tells which two each difference is of, and so which numbers it covers.
#include "support.h"

#include "base/primes.h"
#include "methods/ecm/ecm.h"
#include "methods/ecm/stage2_plan.h"

enum { MULTIPLES = 1 << 19, D = 12345, START_X = 2 };
static const uint64_t P = (UINT64_C(1) << 61) - 1;

static uint64_t times(uint64_t a, uint64_t b) {
    return (uint64_t)((unsigned __int128)a * b % P);
}

static uint64_t inverse(uint64_t a) {
    mpz_t value, p;
    mpz_init_set_ui(value, a);
    mpz_init_set_ui(p, P);
    assert_true(mpz_invert(value, value, p));
    a = mpz_get_ui(value);
    mpz_clears(value, p, NULL);
    return a;
}

static struct multiple { uint64_t x, k; } multiples[MULTIPLES];

static int by_x(const void *a, const void *b) {
    return COMPARE(((const struct multiple *)a)->x, ((const struct multiple *)b)->x);
}

// By the chord and tangent on B y^2 = x^3 + A x^2 + x, with B such that the start point has y = 1.
static void list_multiples(void) {
    const uint64_t a = 4 * D - 2, b = START_X * (START_X * (START_X + a) + 1);
    uint64_t x = START_X, y = 1;
    for (uint64_t k = 1; k <= MULTIPLES; k++) {
        multiples[k - 1] = (struct multiple){x, k};
        uint64_t slope = k == 1 ? times(3 * x * x + 2 * a * x + 1, inverse(2 * b))
                                : times(y + P - 1, inverse(x + P - START_X));
        x = (times(b, times(slope, slope)) + 3 * P - a - x - START_X) % P;
        y = (times(slope, START_X + P - x) + P - 1) % P;
    }
    qsort(multiples, MULTIPLES, sizeof *multiples, by_x);
}

static uint64_t multiple_with(uint64_t x) {
    if (!multiples->k)
        list_multiples();
    const struct multiple *found =
        bsearch(&(struct multiple){.x = x}, multiples, MULTIPLES, sizeof *multiples, by_x);
    assert_ok(found);
    return found->k;
}

struct machine {
    uint64_t *cells;
    unsigned cell_count;
    bool *covered;
    uint64_t pairs;
};

static uint64_t evaluate(const struct machine *machine, struct term term) {
    assert_true(term.first < machine->cell_count && term.second < machine->cell_count);
    uint64_t second = machine->cells[term.second];
    return machine->cells[term.first] + (term.sign > 0 ? second : term.sign < 0 ? P - second : 0);
}

static void run_part(struct machine *machine, const struct stage2_part *part) {
    for (size_t i = 0; i < part->products.list.count; i++) {
        const struct product *product = &part->products.list.items[i];
        if (product->to == CELL_ACCUMULATOR && product->right.sign < 0) {
            uint64_t giant = multiple_with(machine->cells[product->right.first]),
                     baby = multiple_with(machine->cells[product->right.second]);
            machine->covered[giant + baby] = machine->covered[giant - baby] = true;
            machine->pairs++;
        }
        assert_true(product->to >= CELL_FIRST_FREE && product->to != CELL_D &&
                    product->to < machine->cell_count);
        machine->cells[product->to] =
            times(evaluate(machine, product->left), evaluate(machine, product->right));
        if (i + 1 == part->invert_at)
            machine->cells[CELL_RUNNING] = inverse(machine->cells[CELL_RUNNING]);
    }
}

// After every part, as a checkpoint may follow it. Returns the products a prime.
static double check_plan(const struct wheel *wheel, uint64_t low, uint64_t high) {
    struct machine machine = {allocate(wheel_cells(wheel), sizeof(uint64_t)), wheel_cells(wheel),
                              allocate(MULTIPLES, 2), 0};
    machine.cells[CELL_X1] = 7 * START_X;
    machine.cells[CELL_Z1] = machine.cells[CELL_RUNNING] = machine.cells[CELL_ACCUMULATOR] = 7;
    machine.cells[CELL_D] = D;
    struct stage2_plan plan;
    struct stage2_part part = {0};
    stage2_plan_init(&plan, wheel, low, high);
    uint64_t primes = 0;
    for (uint64_t checked = low; checked < high;) {
        stage2_plan_next(&plan, plan.covered + (1 + random_below(100)) * ECM_STAGE2_STRETCH, &part);
        run_part(&machine, &part);
        assert_true(plan.covered == high || (plan.covered - low) % ECM_STAGE2_STRETCH == 0);
        while (checked < plan.covered) {
            checked++;
            bool is_prime = least_prime_factor(checked) == checked;
            assert_true(!is_prime || machine.covered[checked] || wheel->modulus % checked == 0);
            primes += is_prime;
        }
    }
    stage2_plan_clear(&plan);
    free(part.products.list.items);
    free(machine.cells);
    free(machine.covered);
    return (double)machine.pairs / (double)MAX(primes, 1);
}

TEST(no_prime_is_missed_on_any_device) {
    for (int trial = 0; trial < 300; trial++) {
        uint64_t low = 1 + random_below(UINT64_C(1) << random_below(18)),
                 high = low + 1 + random_below(UINT64_C(1) << random_below(19));
        struct curves_pace pace = {.product_seconds = 1,
                                   .inversion_seconds = (double)(1 << random_below(14)),
                                   .cell_seconds = (double)(1 << random_below(10)) / 16,
                                   .most_cells = LEAST_CELLS << random_below(9)};
        struct wheel wheel = wheel_for(low, high, &pace);
        assert_true(wheel_cells(&wheel) <= pace.most_cells);
        check_plan(&wheel, low, high);
    }
}

TEST(no_prime_is_missed_on_the_wheels_of_large_bounds) {
    static const struct wheel wheels[] = {
        {4620, 12, 11520, 17, 0}, {9240, 3, 5760, 500, 0}, {30030, 1, 5760, 5, 0}, {30030, 4, 23040, 9, 0}};
    for (size_t i = 0; i < COUNT_OF(wheels); i++)
        check_plan(&wheels[i], 1 + random_below(50000), 300000);
}

TEST(a_wider_span_shares_more_products) {
    double narrow = check_plan(&(struct wheel){210, 1, 48, 100, 0}, 10000, 400000);
    double wide = check_plan(&(struct wheel){210, 8, 384, 100, 0}, 10000, 400000);
    print_message("products a prime: %.3f and %.3f\n", narrow, wide);
    assert_true(narrow < 0.85 && wide < 0.6 && wide >= 0.5);
}

TEST(pairs_near_the_largest_bound_cover_what_gmp_finds_prime) {
    enum { LENGTH = 200000 };
    const struct wheel wheel = {2310, 6, 2880, 100, 0};
    const uint64_t low = UINT64_C(10000000000000) - LENGTH + random_below(1000);
    static bool covered[LENGTH + 1];
    struct pairing pairing;
    pairing_init(&pairing, &wheel, low, low + LENGTH);
    for (struct pair pair; pairing_next(&pairing, UINT64_MAX, &pair);) {
        assert_true(pair.baby < wheel.span * wheel.modulus);
        covered[pair.giant * wheel.modulus - pair.baby - low] = true;
        covered[MIN(pair.giant * wheel.modulus + pair.baby - low, LENGTH + 1) % (LENGTH + 1)] = true;
    }
    pairing_clear(&pairing);
    mpz_t prime;
    mpz_init_set_ui(prime, low);
    while (mpz_nextprime(prime, prime), mpz_cmp_ui(prime, low + LENGTH) <= 0)
        assert_true(covered[mpz_get_ui(prime) - low]);
    mpz_clear(prime);
}

RUN_TESTS(CASE(no_prime_is_missed_on_any_device), CASE(no_prime_is_missed_on_the_wheels_of_large_bounds),
          CASE(a_wider_span_shares_more_products),
          CASE(pairs_near_the_largest_bound_cover_what_gmp_finds_prime))
