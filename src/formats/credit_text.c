#include "formats/credit_text.h"

#include <ctype.h>
#include <string.h>

#include "base/quantity.h"
#include "formats/lines.h"
#include "methods/ecm/ecm.h"

enum { LEAST_LEVEL = 5, MOST_LEVEL = 80 };

bool parse_t_level(double *level, const char *text, struct error *error) {
    const char *digits = text + (tolower((unsigned char)*text) == 't');
    char *end;
    *level = strtod(digits, &end);
    return (!*end && !digits[strspn(digits, "0123456789.")] && LEAST_LEVEL <= *level &&
            *level <= MOST_LEVEL) ||
           fail(error, "'%s' is not a size of factor from %d to %d digits", abbreviate(text).chars,
                LEAST_LEVEL, MOST_LEVEL);
}

// Without a B2, the curves are taken to have had GMP-ECM's default.
static bool parse_curves(struct credit *credit, char *rest, struct error *error) {
    const char *curves = strsep(&rest, "@"), *b1 = strsep(&rest, ",");
    if (!b1)
        return fail(error, "write work done as t50, as CURVES@B1 or as CURVES@B1,B2");
    if (!parse_count(&credit->curves, curves, error) || !parse_count(&credit->b1, b1, error) ||
        (rest && !parse_count(&credit->b2, rest, error)))
        return false;
    if (rest && strlen(rest) == 3 && !rest[strspn(rest, "0123456789")] && strlen(b1) <= 3)
        return fail(error, "'%s,%s' is ambiguous; write B1 without a comma, or B2 like 5e2", b1, rest);
    credit->b2 = !rest ? ecm_gmp_ecm_b2(credit->b1) : credit->b2 > credit->b1 ? credit->b2 : 0;
    return (credit->curves && credit->b1 >= 2) ||
           fail(error, "work done needs at least one curve and a B1 of at least 2");
}

bool credits_add(struct credits *credits, const char *text, struct error *error) {
    struct credit credit = {0};
    char *copy = format_string("%s", text);
    bool ok = tolower((unsigned char)*text) == 't' ? parse_t_level(&credit.t_level, text, error)
                                                   : parse_curves(&credit, copy, error);
    if (ok)
        APPEND(credits->list, credit);
    free(copy);
    return ok;
}

bool credits_strip(struct credits *credits, char *text, struct error *error) {
    for (;;) {
        char *word = text + strlen(text);
        while (word > text && !isblank((unsigned char)word[-1]))
            word--;
        const char *value = word + (strncmp(word, "--done=", strlen("--done=")) == 0 ? strlen("--done=") : 0);
        bool is_credit =
            strchr(value, '@') || (tolower((unsigned char)*value) == 't' && isdigit((unsigned char)value[1]));
        if (word == text || (!is_credit && strcmp(word, "--done") != 0))
            return true;
        if (is_credit && !credits_add(credits, value, error))
            return false;
        *word = '\0';
        trim(text);
    }
}
