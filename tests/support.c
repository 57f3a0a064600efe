#include "support.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>

#include "base/expression.h"

struct error test_error;

void fail_test(const char *call, const char *file, int line) {
    print_error("%s failed: %s\n", call, test_error.text);
    _fail(file, line);
    abort();
}

void check_fails(bool ok, const char *words, const char *call, const char *file, int line) {
    if (ok || !strstr(test_error.text, words)) {
        print_error("%s should fail with '%s' but gave: %s\n", call, words, ok ? "success" : test_error.text);
        _fail(file, line);
    }
}

void check_integers(const mpz_t a, const mpz_t b, const char *file, int line) {
    if (mpz_cmp(a, b) != 0) {
        print_error("0x%s != 0x%s\n", abbreviate(mpz_get_str(NULL, 16, a)).chars,
                    abbreviate(mpz_get_str(NULL, 16, b)).chars);
        _fail(file, line);
    }
}

__gmp_randstate_struct *test_random(void) {
    static gmp_randstate_t random;
    static bool seeded;
    if (!seeded) {
        const char *given = getenv("TEST_SEED");
        unsigned long seed = given ? strtoul(given, NULL, 10) : 1;
        print_message("TEST_SEED=%lu\n", seed);
        gmp_randinit_default(random);
        gmp_randseed_ui(random, seed);
        seeded = true;
    }
    return random;
}

uint64_t random_below(uint64_t bound) {
    return gmp_urandomm_ui(test_random(), bound);
}

struct number number_of(const char *text) {
    struct number number;
    number_init(&number);
    assert_ok(expression_parse(&number, text, NUMBER_MOST_BITS, &test_error));
    return number;
}

struct device *test_gpu(void) {
    static struct device device;
    if (!device.gpu)
        assert_ok(device_open(&device, &(struct device_choice){.kind = DEVICE_GPU}, 0, &test_error));
    return &device;
}

bool test_gpu_is_real(void) {
    return test_gpu()->profile.card.architecture != 0;
}

char *make_directory(void) {
    const char *parent = getenv("TMPDIR");
    char *path = format_string("%s/primefleet-test-XXXXXX", parent ? parent : "/tmp");
    assert_non_null(mkdtemp(path));
    return path;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void remove_directory(char *path) {
    assert_int_equal(nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
    free(path);
}

bool test_is_long(void) {
    const char *suite = getenv("TEST_SUITE");
    return suite && strcmp(suite, "long") == 0;
}
