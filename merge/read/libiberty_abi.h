/* What gputap uses of libiberty's demangle.h. A GCC that brings the library brings no header. */
#pragma once

#include <stddef.h>

enum { DMGL_PARAMS = 1 << 0, DMGL_VERBOSE = 1 << 3, DMGL_NO_RECURSE_LIMIT = 1 << 18 };

typedef void (*demangle_callbackref)(const char *part, size_t length, void *context);

int cplus_demangle_v3_callback(const char *symbol, int options, demangle_callbackref append,
                               void *context);
int rust_demangle_callback(const char *symbol, int options, demangle_callbackref append,
                           void *context);
