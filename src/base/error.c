#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_set(struct error *error, enum fault fault, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
    error->fault = fault;
}

void error_prefix(struct error *error, const char *format, ...) {
    struct error cause = *error;
    char context[sizeof error->text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
    error_set(error, cause.fault, "%s: %s", context, cause.text);
}

const char *fault_name(enum fault fault) {
    static const char *const names[FAULT_KINDS] = {"none",   "roundoff", "degenerate",
                                                   "ladder", "gerbicz",  "jacobi"};
    return names[fault];
}
