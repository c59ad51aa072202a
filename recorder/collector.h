/* What the collectors have in common: describing an API, and starting to record it. */
#pragma once

#include "options/settings.h"
#include "recorder/block_steps.h"

struct api_function {
  const char *name;
  const char *parameters; /* "name:type name:type*3 ...", as docs/format.md describes */
  uint32_t traits;
  const char *object; /* what it creates, retains or releases; or NULL */
};

struct api_constant {
  const char *set;
  int64_t value;
  const char *name;
};

/* How much of a function's calls is recorded. */
enum call_interest {
  CALL_IGNORED,
  CALL_TIMED, /* filtered out, but commands, builds or allocations need its time */
  CALL_LISTED,
};

struct collector {
  enum backend api;
  const struct api_function *functions;
  uint8_t *interest; /* an enum call_interest per function, filled in by collector_start */
  size_t function_count;
  const struct api_constant *constants;
  size_t constant_count;
  const char *runtime; /* the library that loaded the collector */
  struct work_in_flight work;
};

/* Reads the settings and opens the result file. If it returns false, the collector must intercept
 * nothing; the reason is in the file or on standard error. `collector` must outlive the process. */
bool collector_start(const struct collector *collector);

/* Keeps the runtime that called an entry point loaded for good. Returns its path, or NULL. */
const char *collector_pin_runtime(const void *caller);

const struct settings *collector_settings(void);

enum call_interest collector_interest_in(const struct api_function *function);

/* For an API whose functions become known as they are called. */
enum call_interest collector_add_function(size_t number, const struct api_function *function);
void collector_add_constant(const struct api_constant *constant);
