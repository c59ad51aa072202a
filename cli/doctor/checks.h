/* The findings of `gputap doctor`, and the checks that the runtimes have in common. */
#pragma once

#include "cli/probe/probe.h"
#include "cli/runtimes/runtime.h"

/* An absent vendor is no error: most machines have one at most. */
enum verdict { VERDICT_OK, VERDICT_ABSENT, VERDICT_WARNING, VERDICT_ERROR, VERDICT_COUNT };

struct check {
  const struct runtime_support *runtime;
  const char *name;
  enum verdict verdict;
  char *detail;
  char *remedy; /* may be NULL */
};

struct examination {
  const struct runtime_support *runtime; /* that is being examined; NULL for the machine */
  const char *output;
  unsigned limit_s;
  char *scratch; /* a directory for trial results, or NULL */
  ARRAY(struct check) checks;
};

PRINTF_LIKE(5)
void add_check(struct examination *examination, const char *name, enum verdict verdict,
               const char *remedy, const char *format, ...);

/* The runtime's probe of its devices. */
struct probe_result list_devices(const struct examination *examination);

/* Returns the collector's path, as a new string, if it is there and loads. */
char *check_collector(struct examination *examination, bool runtime_present);
/* Whether the variables that load the collector are set, and to something that exists. */
void check_variables(struct examination *examination);
/* Whether the runtime started. Without a device it need not. */
void check_runtime(struct examination *examination, const struct probe_result *listing,
                   bool has_device, const char *remedy);

/* Given a collector, this also profiles a tiny job there. `number` is its place in the listing. */
void check_device(struct examination *examination, const char *device, size_t number,
                  const char *collector);
/* The same for each that is listed. */
void check_devices(struct examination *examination, const struct probe_result *listing,
                   const char *collector);
