#include "methods/method.h"

#include <string.h>

#include "base/row.h"

// Tests stand in order of preference.
static const struct method *const METHODS[] = {
    &METHOD_TRIAL, &METHOD_PEPIN,  &METHOD_PROTH,          &METHOD_PRP, &METHOD_BPSW,   &METHOD_LL,
    &METHOD_LLR,   &METHOD_LUCAS5, &METHOD_FERMAT_DIVISOR, &METHOD_ECM, &METHOD_SCREEN,
};

const struct method *method_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(METHODS); i++)
        if (strcmp(METHODS[i]->name, name) == 0)
            return METHODS[i];
    return NULL;
}

const struct method *method_of_row(const char *row, struct error *error) {
    struct label name = row_label(row, "method");
    const struct method *method = method_named(name.chars);
    if (!method)
        error_set(error, FAULT_NONE, "the method '%s' is unknown; use a newer primefleet", name.chars);
    return method;
}

const struct method *method_for(const struct number *number) {
    for (size_t i = 0; i < COUNT_OF(METHODS); i++)
        if (METHODS[i]->decides && METHODS[i]->decides(number) &&
            (!METHODS[i]->suits || METHODS[i]->suits(number)))
            return METHODS[i];
    return NULL;
}

const struct method *method_proving(const struct number *number) {
    return METHOD_LL.decides(number) ? &METHOD_LL : METHOD_LLR.decides(number) ? &METHOD_LLR : NULL;
}

bool pieces_join(const struct piece *first, const struct piece *other, const struct profile *profile) {
    return first->method == other->method && first->method->joins &&
           first->method->joins(first, other, profile);
}
