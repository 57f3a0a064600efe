#include "formats/peer_result.h"

#include <ctype.h>
#include <string.h>

#include <jansson.h>

#include "base/memory.h"

enum { RES64_DIGITS = 16 };

static bool set_res64(struct peer_result *result, const char *digits, struct error *error) {
    if (!digits || strspn(digits, "0123456789abcdefABCDEF") != RES64_DIGITS)
        return fail(error, "it has no residue of 16 hex digits");
    for (int i = 0; i < RES64_DIGITS; i++)
        result->res64.chars[i] = (char)toupper((unsigned char)digits[i]);
    return true;
}

static const char *after(const char *line, const char *words) {
    const char *found = strcasestr(line, words);
    return found ? found + strlen(words) + strspn(found + strlen(words), " ") : NULL;
}

static const char *string_in(const json_t *object, const char *key) {
    const char *value = json_string_value(json_object_get(object, key));
    return value ? value : "";
}

static bool take_json(struct peer_result *result, const json_t *object, struct error *error) {
    const char *work = string_in(object, "worktype"), *status = string_in(object, "status");
    json_int_t exponent = json_integer_value(json_object_get(object, "exponent"));
    json_int_t type = json_integer_value(json_object_get(object, "residue-type"));
    if (strcmp(status, "P") != 0 && strcmp(status, "C") != 0)
        return *work || fail(error, "it is no GIMPS result");
    result->method = strcmp(work, "LL") == 0 ? "ll" : "prp";
    if (exponent <= 0 ||
        (strcmp(work, "LL") != 0 && (strcmp(work, "PRP-3") != 0 || (type && type != 1 && type != 5))))
        return fail(error, "only LL, and PRP-3 with residue type 1 or 5, on Mersenne numbers can be checked");
    struct text number = {0};
    text_printf(&number, "M%" JSON_INTEGER_FORMAT, exponent);
    const json_t *factors = json_object_get(object, "known-factors");
    for (size_t i = 0; i < json_array_size(factors); i++)
        text_printf(&number, "/%s",
                    json_is_string(json_array_get(factors, i)) ? json_string_value(json_array_get(factors, i))
                                                               : "");
    result->number = number.chars;
    return *status == 'P' || set_res64(result, string_in(object, "res64"), error);
}

static bool parse_json(struct peer_result *result, const char *line, struct error *error) {
    json_error_t cause;
    json_t *object = json_loads(line, 0, &cause);
    bool ok = object ? take_json(result, object, error) : fail(error, "%s", cause.text);
    json_decref(object);
    return ok;
}

// M( 9697 )C, 0xa23dad2328692889, ...
static bool parse_cudalucas(struct peer_result *result, const char *line, struct error *error) {
    result->number = format_string("M%lu", strtoul(line + strlen("M("), NULL, 10));
    result->method = "ll";
    return strstr(line, ")P") || set_res64(result, after(line, ")C, 0x"), error);
}

// <number> is ...
static bool parse_sentence(struct peer_result *result, const char *line, struct error *error) {
    const char *verdict = strcasestr(line, " is "),
               *base = after(line, "Base-") ? after(line, "Base-") : after(line, ", a =");
    if (!verdict)
        return fail(error, "this is no result line of a known program");
    result->number = copy_string(line, (size_t)(verdict - line));
    result->base = base ? strtoul(base, NULL, 10) : 0;
    if (after(verdict, " is prime"))
        return true;
    if (after(verdict, "probable prime") || after(verdict, "Fermat PRP")) {
        result->method = "prp";
        return true;
    }
    result->from_prst = after(verdict, ", time:");
    if (!after(verdict, "Proth RES64") && !after(verdict, "LLR Res64") && after(verdict, "RES64:") &&
        !result->from_prst)
        result->method = "prp";
    return set_res64(result, after(verdict, "RES64:") ? after(verdict, "RES64:") : after(verdict, "RES64 ="),
                     error);
}

bool peer_result_parse(struct peer_result *result, const char *line, struct error *error) {
    *result = (struct peer_result){0};
    if (!*line || *line == '#' || after(line, "small factor") || after(line, "divisible by"))
        return true;
    return (*line == '{'                  ? parse_json
            : strncmp(line, "M(", 2) == 0 ? parse_cudalucas
                                          : parse_sentence)(result, line, error);
}
