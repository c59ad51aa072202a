#include "merge/runtimes.h"

#include "base/files.h"
#include "base/macros.h"
#include "base/os/paths.h"
#include "format/records.h"
#include "support/text.h"

#include <string.h>

static const struct runtime runtimes[] = {
#include "config/runtimes.def"
};

#define FOR_EACH_RUNTIME(each)                                                                     \
  for (const struct runtime *(each) = runtimes; (each) < runtimes + COUNT_OF(runtimes); (each)++)

const struct runtime *runtime_of(const char *collector) {
  static const struct runtime undescribed;
  FOR_EACH_RUNTIME (each)
    if (strcmp(each->collector, collector) == 0)
      return each;
  return &undescribed;
}

bool runtime_has_query(const struct runtime *runtime, const char *function) {
  if (runtime->needed_query && strcmp(function, runtime->needed_query) == 0)
    return false;
  for (size_t at = 0; at < MOST_PREFIXES && runtime->queries[at]; at++)
    if (os_pattern_matches(runtime->queries[at], function))
      return true;
  return false;
}

static bool starts_with_any(const char *name, const char *const prefixes[MOST_PREFIXES]) {
  for (size_t at = 0; at < MOST_PREFIXES && prefixes[at]; at++)
    if (starts_with(name, prefixes[at]))
      return true;
  return false;
}

bool runtime_may_compile_in(const struct runtime *runtime, const char *function) {
  return starts_with_any(function, runtime->compiles_in);
}

size_t length_without_suffix(const char *symbol) {
  FOR_EACH_RUNTIME (each)
    if (each->symbol_suffix && ends_with(symbol, each->symbol_suffix))
      return strlen(symbol) - strlen(each->symbol_suffix);
  return strlen(symbol);
}

static const struct runtime *runtime_for(const char *architecture) {
  FOR_EACH_RUNTIME (each)
    if (each->architecture_prefix && starts_with(architecture, each->architecture_prefix))
      return each;
  return NULL;
}

const char *compute_unit_name(const char *architecture) {
  const struct runtime *runtime = runtime_for(architecture);
  return runtime ? runtime->unit_name : "compute unit";
}

uint64_t shared_bytes_without_asking(const char *architecture) {
  const struct runtime *runtime = runtime_for(architecture);
  return runtime && runtime->usual_shared_bytes ? runtime->usual_shared_bytes : UINT64_MAX;
}

static bool has_function(const struct runtime *runtime, const char *function) {
  if (starts_with_any(function, runtime->functions))
    return true;
  return runtime->call_prefix && starts_with(function, runtime->call_prefix) &&
         !strchr(function, '_');
}

bool is_runtime_frame(const char *library, const char *function) {
  OWNED char *lower = library ? lowered_if_of_windows(library) : NULL;
  const char *name = library ? base_name(lower ? lower : library) : "";
  FOR_EACH_RUNTIME (each) {
    if (starts_with_any(name, each->libraries))
      return true;
    if (function && has_function(each, function))
      return true;
  }
  return false;
}
