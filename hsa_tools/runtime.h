/* The HSA runtime below the collector. Calls through REAL are not recorded. */
#pragma once

#include "hsa_tools/wrappers.h"

/* Older headers know the byte order of x86 alone. */
#if !defined(__x86_64__) && !defined(LITTLEENDIAN_CPU)
#define LITTLEENDIAN_CPU
#endif
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>

extern HIDDEN any_function real_functions[FUNCTION_COUNT];

#define REAL_AS(type, name) ((type *)real_functions[FUNCTION_##name])
#define REAL(name) ((__typeof__(name) *)real_functions[FUNCTION_##name])

/* Whether intercept queues take marker packets, as they do from ROCm 6.0. */
extern HIDDEN bool runtime_has_markers;

/* A function that needs more than its generated wrapper. Lists end with a zeroed one. */
struct hook {
  uint32_t function;
  any_function replacement;
};

#define HOOK(name, replacement)                                                                    \
  { FUNCTION_##name, (any_function)(replacement) }
/* For lists that a macro makes, of functions named hooked_NAME. */
#define HOOKED(name) HOOK(name, hooked_##name),

/* Times what a hook does, as part of the call that the wrapper round it has begun. */
static inline struct call hook_call_begin(uint32_t function) {
  struct call call = call_begin(function, CALL_TIMED);
  if (call.outer_type == GTAP_FIRST_CALL + function ||
      call.outer_type == GTAP_FIRST_CALL + FIRST_INNER_FUNCTION + function)
    call.span.start = call.outer_start;
  return call;
}
