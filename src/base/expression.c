// A recursive-descent parser that evaluates as it goes. The first pass computes only what is cheap and
// estimates the size of the rest; a second pass is made if that left the value open but within the limit.
#include "base/expression.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/operations.h"

enum {
    MOST_DEPTH = 100,
    SMALL_OPERAND_BITS = 40,
    FREE_BITS = 1 << 12,        // values this short are always computed
    FIRST_PASS_BITS = 1 << 21,  // the longer ones that the first pass computes, in all
    LEAST_PART_LIMIT = 1 << 24, // a part of an expression may always be this long, as in (10^99999-1)/...
};

static const char BLANKS[] = " \t\r\n\"'";
static const char OPENERS[] = "([{", CLOSERS[] = ")]}";

struct parser {
    const char *at;
    int depth;
    double budget; // in bits
    uint64_t most_bits;
    bool as_gmp_ecm;
    struct error *error;
};

static bool sum(struct parser *parser, struct operand *value);

static char peek(struct parser *parser) {
    parser->at += strspn(parser->at, BLANKS);
    return *parser->at;
}

static bool next_is(struct parser *parser, const char *choices) {
    return peek(parser) && strchr(choices, *parser->at);
}

static bool unexpected(struct parser *parser, const char *wanted) {
    unsigned char found = (unsigned char)peek(parser);
    if (!found)
        return fail(parser->error, "it ends where %s should follow", wanted);
    if (!isprint(found))
        return fail(parser->error, "byte 0x%02X is not plain ASCII; retype that character", found);
    return fail(parser->error, "expected %s at '%s'", wanted, abbreviate(parser->at).chars);
}

static bool too_large(struct parser *parser) {
    return fail(parser->error, "it is past the limit of %" PRIu64 " bits", parser->most_bits);
}

static void operand_init(struct operand *x, unsigned long value) {
    *x = (struct operand){.known = true};
    mpz_init_set_ui(x->m, value);
    operand_measure(x);
}

static bool check_small_operands(struct parser *parser, const struct operation *operation,
                                 const struct operand *x) {
    for (int i = 0; i < operation->arity; i++) {
        if (!(operation->small >> i & 1))
            continue;
        if (!x[i].known || x[i].log2 > SMALL_OPERAND_BITS)
            return too_large(parser);
        if (mpz_sgn(x[i].m) < 0)
            return fail(parser->error, "'%s' cannot take a negative operand", operation->name);
    }
    return true;
}

// Leaves the result, or at least its size, in x[0].
static bool apply(struct parser *parser, const struct operation *operation, struct operand *x) {
    if (!check_small_operands(parser, operation, x))
        return false;
    double log2 = operation->log2(x), cost = log2;
    if (log2 > (double)MAX(parser->most_bits, LEAST_PART_LIMIT) + 1)
        return too_large(parser);
    bool known = true;
    for (int i = 0; i < operation->arity; i++) {
        known &= x[i].known;
        cost = fmax(cost, x[i].log2);
    }
    if (!known || !operation->keep_shift || !operation->keep_shift(x)) {
        if (!known || (cost > FREE_BITS && (parser->budget -= cost) < 0)) {
            x[0].known = false;
            x[0].log2 = log2;
            return true;
        }
        for (int i = 0; i < operation->arity; i++)
            operand_expand(&x[i]);
        if (!operation->compute(x, parser->error))
            return false;
    }
    operand_measure(&x[0]);
    return true;
}

// value = value <symbol> right. It clears `right`.
static bool combine(struct parser *parser, char symbol, struct operand *value, struct operand *right) {
    struct operand x[2] = {*value, *right};
    bool ok = apply(parser, operation_find(&symbol, 1, 2), x);
    *value = x[0];
    mpz_clear(x[1].m);
    return ok;
}

static bool combine_small(struct parser *parser, char symbol, struct operand *value, unsigned long small) {
    struct operand right;
    operand_init(&right, small);
    return combine(parser, symbol, value, &right);
}

typedef bool rule(struct parser *parser, struct operand *value);

static bool combine_with_next(struct parser *parser, char symbol, struct operand *value, rule *read) {
    struct operand right;
    operand_init(&right, 0);
    if (read(parser, &right))
        return combine(parser, symbol, value, &right);
    mpz_clear(right.m);
    return false;
}

static bool raise_two(struct parser *parser, struct operand *value) {
    struct operand exponent = *value;
    operand_init(value, 2);
    return combine(parser, '^', value, &exponent);
}

static bool integer(struct parser *parser, struct operand *value) {
    bool hex =
        parser->at[0] == '0' && tolower(parser->at[1]) == 'x' && isxdigit((unsigned char)parser->at[2]);
    const char *alphabet = hex ? "0123456789abcdefABCDEF" : "0123456789", *start = parser->at + (hex ? 2 : 0);
    size_t length = strspn(start, alphabet);
    char *digits = copy_string(start, length);
    mpz_set_str(value->m, digits, hex ? 16 : 10);
    free(digits);
    operand_measure(value);
    parser->at = start + length;
    if (tolower(*parser->at) == 'e')
        return fail(parser->error,
                    "e-notation is for options such as --b1; in a number write all its digits or 10^n");
    if (*parser->at == ',' && parser->depth == 0)
        return fail(parser->error, "a comma is ambiguous; write the digits together, and one number a line");
    if (next_is(parser, alphabet))
        return fail(parser->error,
                    "there is a blank between digits; remove it, or give two numbers separately");
    return true;
}

// Reads up to `most` expressions, with commas between them, from an opening bracket to its partner.
static bool bracketed(struct parser *parser, struct operand *values, int most, int *count) {
    char closer = CLOSERS[strchr(OPENERS, *parser->at) - OPENERS];
    if (++parser->depth > MOST_DEPTH)
        return fail(parser->error, "brackets are nested past the limit of %d", MOST_DEPTH);
    *count = 0;
    do {
        parser->at++;
        if (!sum(parser, &values[(*count)++]))
            return false;
    } while (*count < most && peek(parser) == ',');
    if (peek(parser) != closer)
        return unexpected(parser, (char[]){'\'', closer, '\'', '\0'});
    parser->at++;
    parser->depth--;
    return true;
}

static bool call(struct parser *parser, struct operand *value, const char *name, size_t length) {
    struct operand x[MOST_OPERANDS] = {*value};
    for (int i = 1; i < MOST_OPERANDS; i++)
        operand_init(&x[i], 0);
    int count;
    bool ok = bracketed(parser, x, MOST_OPERANDS, &count);
    if (ok) {
        const struct operation *function = operation_find(name, length, count);
        ok = function ? apply(parser, function, x)
                      : fail(parser->error, "the functions are Phi(n,x), PhiL(n,x), PhiM(n,x), U(P,Q,n), "
                                            "primU(P,Q,n) and gcd(a,b)");
    }
    *value = x[0];
    for (int i = 1; i < MOST_OPERANDS; i++)
        mpz_clear(x[i].m);
    return ok;
}

static bool named(struct parser *parser, struct operand *value) {
    const char *name = parser->at;
    while (isalpha((unsigned char)*parser->at))
        parser->at++;
    size_t length = (size_t)(parser->at - name);
    if (next_is(parser, OPENERS))
        return call(parser, value, name, length);
    if (parser->as_gmp_ecm)
        return fail(parser->error, "it is not a number; write digits or an expression");
    int letter = length == 1 && isdigit((unsigned char)peek(parser)) ? toupper(*name) : 0;
    if (letter == 'M')
        return integer(parser, value) && raise_two(parser, value) && combine_small(parser, '-', value, 1);
    if (letter == 'F')
        return integer(parser, value) && raise_two(parser, value) && raise_two(parser, value) &&
               combine_small(parser, '+', value, 1);
    return fail(parser->error, "it is not a number; write digits, an expression, M<p> or F<m>, and start a "
                               "comment line with #");
}

static bool atom(struct parser *parser, struct operand *value) {
    int count;
    if (next_is(parser, OPENERS))
        return bracketed(parser, value, 1, &count);
    if (isdigit((unsigned char)peek(parser)))
        return integer(parser, value);
    if (isalpha((unsigned char)peek(parser)))
        return named(parser, value);
    return unexpected(parser, "a number");
}

// As in GMP-ECM the sign binds tightest: -3^2 is 9.
static bool signed_atom(struct parser *parser, struct operand *value) {
    if (peek(parser) != '-')
        return atom(parser, value);
    parser->at++;
    return atom(parser, value) && apply(parser, operation_find("-", 1, 1), value);
}

// Of the # just read.
static bool is_like_comment(struct parser *parser) {
    return isblank((unsigned char)parser->at[-2]) ||
           (isblank((unsigned char)*parser->at) && isalnum((unsigned char)peek(parser)));
}

static bool power(struct parser *parser, struct operand *value) {
    bool ok = signed_atom(parser, value);
    for (char previous = 0; ok && next_is(parser, "^!#");) {
        char symbol = *parser->at++;
        if (symbol == '#' && is_like_comment(parser))
            return fail(parser->error, "# after a number is the primorial; start a comment there with //");
        if (previous == '^')
            return symbol == '^' ? fail(parser->error, "a^b^c is ambiguous; write a^(b^c) or (a^b)^c")
                                 : fail(parser->error, "a^b%c is ambiguous; write a^(b%c) or (a^b)%c", symbol,
                                        symbol, symbol);
        if (previous == '!' && symbol == '!')
            return fail(parser->error, "n!! is ambiguous; write n!2 or (n!)!");
        if (symbol == '^')
            ok = combine_with_next(parser, symbol, value, signed_atom);
        else if (isdigit((unsigned char)peek(parser)) || next_is(parser, OPENERS))
            ok = combine_with_next(parser, symbol, value, atom);
        else
            ok = apply(parser, operation_find(&symbol, 1, 1), value);
        if (!parser->as_gmp_ecm) // which reads all of these from left to right
            previous = symbol;
    }
    return ok;
}

static bool chain(struct parser *parser, struct operand *value, const char *symbols, rule *read) {
    bool ok = read(parser, value);
    while (ok && next_is(parser, symbols))
        ok = combine_with_next(parser, *parser->at++, value, read);
    return ok;
}

static bool product(struct parser *parser, struct operand *value) {
    return chain(parser, value, "*./%", power);
}

static bool sum(struct parser *parser, struct operand *value) {
    return chain(parser, value, "+-", product);
}

static bool evaluate(struct parser *parser, struct operand *value) {
    // Sizes are estimates until the value is known, so leave the close calls to the exact check.
    return sum(parser, value) && (!peek(parser) || unexpected(parser, "an operator")) &&
           (value->log2 <= 1.02 * (double)parser->most_bits || too_large(parser));
}

static bool convert(struct parser *parser, struct number *number, struct operand *value) {
    if (mpz_sgn(value->m) <= 0 || value->log2 < 1)
        return fail(parser->error, "its value is less than 2");
    if (labs(value->offset) > 1)
        operand_expand(value);
    number_set_form(number, value->m, value->shift, (int)value->offset);
    return number_bits(number) <= parser->most_bits || too_large(parser);
}

static bool parse(struct number *number, const char *text, uint64_t most_bits, bool as_gmp_ecm,
                  struct error *error) {
    struct parser parser = {.at = text,
                            .budget = FIRST_PASS_BITS,
                            .most_bits = most_bits,
                            .as_gmp_ecm = as_gmp_ecm,
                            .error = error};
    struct operand value;
    operand_init(&value, 0);
    bool ok = evaluate(&parser, &value);
    if (ok && !value.known) {
        mpz_clear(value.m);
        operand_init(&value, 0);
        parser.at = text;
        parser.budget = INFINITY;
        ok = evaluate(&parser, &value);
    }
    ok = ok && convert(&parser, number, &value);
    mpz_clear(value.m);
    return ok;
}

static bool is_digits_and_dots(const char *text) {
    for (const char *at = text; *at; at++)
        if (!isdigit((unsigned char)*at) && *at != '.' && !strchr(BLANKS, *at))
            return false;
    return strchr(text, '.');
}

bool expression_parse(struct number *number, const char *text, uint64_t most_bits, struct error *error) {
    if (is_digits_and_dots(text))
        return fail(error,
                    "a dot between digits is ambiguous; write the digits together, or * for a product");
    return parse(number, text, most_bits, false, error);
}

bool expression_parse_as_gmp_ecm(struct number *number, const char *text, uint64_t most_bits,
                                 struct error *error) {
    struct text packed = {0};
    for (; *text; text++)
        if (!strchr(BLANKS, *text))
            text_append(&packed, text, 1);
    bool ok = parse(number, text_string(&packed), most_bits, true, error);
    text_clear(&packed);
    return ok;
}
