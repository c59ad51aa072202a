#include "hsa_tools/callers.h"

#include "base/files.h"
#include "hsa_tools/hip_calls.h"
#include "hsa_tools/hip_runtime.h"
#include "hsa_tools/wrappers.h"

#include <link.h>

enum { HIP, OPENCL, HSA, RUNTIME_COUNT };

static struct calling_runtime {
  const char *library;
  uintptr_t start;
  uintptr_t size;
} runtimes[RUNTIME_COUNT] = {[HIP] = {.library = HIP_LIBRARY},
                             [OPENCL] = {.library = "libamdocl"},
                             [HSA] = {.library = "libhsa-runtime64"}};

static bool has_layer;
static bool has_code;
bool callers_list_runtimes;
_Thread_local uint8_t last_caller;
static _Thread_local bool is_loading_code __attribute__((tls_model("initial-exec")));

static int examine(struct dl_phdr_info *library, size_t size, void *context) {
  (void)size;
  (void)context;
  const char *name = base_name(library->dlpi_name);
  if (strcmp(name, "libgputap_opencl.so") == 0)
    STORE_RELAXED(has_layer, settings_want_api(collector_settings(), API_OPENCL));
  for (struct calling_runtime *runtime = runtimes; runtime < runtimes + RUNTIME_COUNT; runtime++) {
    if (!starts_with(name, runtime->library) || LOAD_RELAXED(runtime->size))
      continue;
    uintptr_t end = 0;
    for (size_t at = 0; at < library->dlpi_phnum; at++)
      end = MAX(end, library->dlpi_phdr[at].p_vaddr + library->dlpi_phdr[at].p_memsz);
    STORE_RELAXED(runtime->start, library->dlpi_addr);
    STORE_RELEASE(runtime->size, end);
  }
  return 0;
}

void callers_find_runtimes(void) {
  dl_iterate_phdr(examine, NULL);
}

void callers_begin_loading_code(void) {
  is_loading_code = true;
}

void callers_end_loading_code(void) {
  is_loading_code = false;
  STORE_RELAXED(has_code, true);
}

/* The loader starts a driver before it loads layers. By the first code object, it has done both. */
static bool may_have_layer(void) {
  return LOAD_RELAXED(has_layer) || !LOAD_RELAXED(has_code);
}

static bool is_inside(const struct calling_runtime *runtime, const void *address) {
  uintptr_t size = LOAD_ACQUIRE(runtime->size);
  return (uintptr_t)address - LOAD_RELAXED(runtime->start) < size;
}

/* HSA's exported functions jump through its table, so the address is that of their caller. With
 * another tool in between it is not, and only a HIP call in progress tells. */
enum caller caller_at(const void *address) {
  if (hip_call_in_progress() || is_loading_code)
    return CALLER_RECORDED_RUNTIME;
  if (is_inside(&runtimes[HIP], address))
    return hip_calls_are_recorded() ? CALLER_RECORDED_RUNTIME : CALLER_RUNTIME;
  if (is_inside(&runtimes[OPENCL], address))
    return may_have_layer() ? CALLER_RECORDED_RUNTIME : CALLER_RUNTIME;
  /* HSA's own call, or the last act of a callback, belongs to the call that is in progress. */
  return is_inside(&runtimes[HSA], address) ? (enum caller)last_caller : CALLER_PROGRAM;
}

/* What a runtime creates and probes is its own affair, so only its waits keep their trait. */
static void describe_inner(uint32_t function) {
  static bool described[FUNCTION_COUNT];
  if (LOAD_RELAXED(described[function]) || EXCHANGE(described[function], true))
    return;
  struct api_function inner = hsa_functions[function];
  inner.traits = GTAP_INNER | (inner.traits & ~(uint32_t)(GTAP_CREATES | GTAP_RELEASES));
  inner.object = NULL;
  collector_add_function(FIRST_INNER_FUNCTION + function, &inner);
}

struct call caller_begin_call(uint32_t function, const void *address) {
  enum caller caller = caller_at(address);
  last_caller = (uint8_t)caller;
  if (caller == CALLER_PROGRAM)
    return call_begin(function, interest[function]);
  bool is_named = collector_settings()->values[OPTION_CALLS].text;
  if (caller == CALLER_RECORDED_RUNTIME && !callers_list_runtimes && !is_named)
    return call_begin(function, CALL_IGNORED);
  describe_inner(function);
  return call_begin(FIRST_INNER_FUNCTION + function, interest[function]);
}
