#include "formats/sieve_grid.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include <primesieve.h>

#include "formats/lines.h"

// Further up, counting a range's primes would take seconds.
static const uint64_t MOST_FIRST_PRIME = UINT64_C(1000000000000);

void grid_init(struct grid *grid, size_t variables) {
    *grid = (struct grid){allocate(variables, sizeof *grid->axes), variables};
    for (size_t i = 0; i < variables; i++)
        mpz_inits(grid->axes[i].first, grid->axes[i].step, NULL);
}

void grid_clear(struct grid *grid) {
    for (struct axis *axis = grid->axes; axis < grid->axes + grid->variables; axis++) {
        values_clear(&axis->listed);
        free(axis->primes.items);
        mpz_clears(axis->first, axis->step, NULL);
    }
    free(grid->axes);
}

// Each of these moves past what it finds.
static bool take_word(const char **at, const char *word) {
    *at += strspn(*at, GAPS);
    bool found = strncasecmp(*at, word, strlen(word)) == 0;
    *at += found ? strlen(word) : 0;
    return found;
}

static bool take_integer(const char **at, mpz_t value) {
    int length = 0;
    bool found = gmp_sscanf(*at, "%Zd%n", value, &length) == 1;
    *at += length;
    return found;
}

static bool is_at_end(const char *at) {
    return !at[strspn(at, GAPS)];
}

static bool misspelt(struct error *error) {
    return fail(error, "write 'a: from 5 to 99 step 2', 'a: primes from 5 to 99' or 'a: in { 5 7 11 }'");
}

static bool read_listed(struct axis *axis, const char *at, struct error *error) {
    const char *close = strchr(at, '}');
    if (!take_word(&at, "{") || !close || !is_at_end(close + 1))
        return misspelt(error);
    char *words = copy_string(at, (size_t)(close - at));
    bool ok = values_read(&axis->listed, words, error);
    free(words);
    if (!ok)
        values_clear(&axis->listed);
    axis->count = axis->listed.list.count;
    return ok;
}

static uint64_t clamp(const mpz_t value) {
    return mpz_sgn(value) < 0 ? 0 : mpz_fits_ulong_p(value) ? mpz_get_ui(value) : UINT64_MAX;
}

static bool list_primes(struct axis *axis, uint64_t last, uint64_t most, struct error *error) {
    if (clamp(axis->first) > MOST_FIRST_PRIME)
        return fail(error, "a range of primes must start at 10^12 or below");
    primesieve_iterator sieve;
    primesieve_init(&sieve);
    primesieve_jump_to(&sieve, clamp(axis->first), last);
    for (uint64_t prime; axis->primes.count <= most && (prime = primesieve_next_prime(&sieve)) <= last;)
        APPEND(axis->primes, prime);
    if (sieve.is_error) // it ran out of memory, and primes would be missed
        abort();
    primesieve_free_iterator(&sieve);
    axis->count = axis->primes.count;
    return true;
}

// Uses up `last`.
static bool count_steps(struct axis *axis, mpz_t last, struct error *error) {
    if (mpz_sgn(axis->step) == 0)
        return fail(error, "the step is 0");
    mpz_sub(last, last, axis->first);
    mpz_fdiv_q(last, last, axis->step);
    mpz_add_ui(last, last, 1);
    axis->count = clamp(last);
    return true;
}

static bool read_span(struct axis *axis, const char *at, uint64_t most, struct error *error) {
    bool primes = take_word(&at, "primes");
    if (!take_word(&at, "from") || !take_integer(&at, axis->first))
        return misspelt(error);
    mpz_set_si(axis->step, !primes && take_word(&at, "down") ? -1 : 1);
    mpz_t last;
    mpz_init(last);
    bool ok = take_word(&at, "to") && take_integer(&at, last) &&
              (primes || !take_word(&at, "step") || take_integer(&at, axis->step)) && is_at_end(at);
    ok = !ok      ? misspelt(error)
         : primes ? list_primes(axis, clamp(last), most, error)
                  : count_steps(axis, last, error);
    mpz_clear(last);
    return ok;
}

bool grid_read(struct grid *grid, const char *line, uint64_t most, struct error *error) {
    line += strspn(line, GAPS);
    int letter = tolower((unsigned char)*line++);
    if (!islower(letter) || !take_word(&line, ":"))
        return misspelt(error);
    if ((size_t)(letter - 'a') >= grid->variables)
        return fail(error, "the header has no $%c", letter);
    struct axis *axis = &grid->axes[letter - 'a'];
    if (axis->count)
        return fail(error, "$%c has a range already", letter);
    bool ok = take_word(&line, "in")
                  ? read_listed(axis, line, error)
                  : read_span(axis, line, (uint64_t)((double)most / grid_size(grid)), error);
    return ok && (axis->count || fail(error, "the range is empty"));
}

double grid_size(const struct grid *grid) {
    double size = 1;
    for (size_t i = 0; i < grid->variables; i++)
        size *= (double)MAX(grid->axes[i].count, 1);
    return size;
}

bool grid_check(const struct grid *grid, struct error *error) {
    for (size_t i = 0; i < grid->variables; i++)
        if (!grid->axes[i].count)
            return fail(error, "no line gives the range of $%c", (int)('a' + i));
    return true;
}

static char *axis_value(const struct axis *axis, uint64_t index) {
    if (axis->listed.list.count)
        return format_string("%s", axis->listed.list.items[index]);
    if (axis->primes.count)
        return format_string("%" PRIu64, axis->primes.items[index]);
    mpz_t value;
    mpz_init_set(value, axis->first);
    mpz_addmul_ui(value, axis->step, index);
    char *digits = mpz_get_str(NULL, 10, value);
    mpz_clear(value);
    return digits;
}

void grid_values(struct values *values, const struct grid *grid, uint64_t index) {
    for (const struct axis *axis = grid->axes; axis < grid->axes + grid->variables; axis++) {
        APPEND(values->list, axis_value(axis, index % axis->count));
        index /= axis->count;
    }
}
