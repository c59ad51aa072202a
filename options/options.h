/* The recording options. Each is a flag, a GPUTAP_* variable and a key in gputap.conf. */
#pragma once

#include "base/os/names.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { DEFAULT_SAMPLE_RATE = 100, HIGHEST_SAMPLE_RATE = 1000 };

enum option_id {
  OPTION_OUTPUT,
  OPTION_APIS,
  OPTION_KERNELS,
  OPTION_EXCLUDE_KERNELS,
  OPTION_CALLS,
  OPTION_EXCLUDE_CALLS,
  OPTION_CHATTY_CALLS,
  OPTION_INNER_CALLS,
  OPTION_DEVICE_ONLY,
  OPTION_NO_LINES,
  OPTION_STACKS,
  OPTION_SAMPLE,
  OPTION_OWN_CODE,
  OPTION_CODE,
  OPTION_COUNTERS,
  OPTION_COUNTER_PASS,
  OPTION_DELAY,
  OPTION_DURATION,
  OPTION_LAUNCH_SKIP,
  OPTION_LAUNCH_COUNT,
  OPTION_CAPTURE_RANGE,
  OPTION_PAUSED,
  OPTION_RANKS,
  OPTION_MAX_SIZE,
  OPTION_KEEP,
  OPTION_MAX_TOTAL_SIZE,
  OPTION_SPOOL,
  OPTION_WRITES,
  OPTION_READABLE_BY,
  OPTION_CUPTI,
  OPTION_PASSTHROUGH,
  OPTION_CLOCK,
  OPTION_LOG,
  OPTION_COUNT,
  /* These are keys of /etc/gputap.conf alone. */
  OPTION_SYSTEM_PROGRAMS = OPTION_COUNT,
  OPTION_SYSTEM_USERS,
  OPTION_SYSTEM_OUTPUT,
  KEY_COUNT
};

enum option_type {
  TYPE_TEXT,
  TYPE_OUTPUT_NAME,
  TYPE_PATTERNS,
  TYPE_SWITCH,
  TYPE_COUNT,
  TYPE_RANGES,
  TYPE_TIME,
  TYPE_SIZE,
  TYPE_CHOICE,
  TYPE_CHOICES
};

struct option_spec {
  const char *name;
  const char *variable;
  enum option_type type;
  const char *placeholder;
  const char *help;
  const char *const *choices; /* ends with NULL */
};

extern const struct option_spec option_specs[KEY_COUNT];

/* Whether the option takes a list. Lists that are given more than once add up. */
bool option_is_list(enum option_id id);

/* The bits of OPTION_APIS, and the values of the options with one choice. */
enum backend { API_OPENCL, API_HSA, API_CUDA, API_COUNT };
enum { CLOCK_CHOICE_AUTO, CLOCK_CHOICE_SYSTEM };
enum { KEEP_FIRST, KEEP_LATEST };
enum { WRITES_AUTO, WRITES_MAPPED, WRITES_PLAIN };
enum { READABLE_BY_USER, READABLE_BY_OWNER, READABLE_BY_GROUP, READABLE_BY_ALL };

enum { OPTION_PROBLEM_SIZE = 256 };

/* Reads a value as a switch, a count, nanoseconds, bytes, a choice's index or a bit per choice. If
 * it cannot, `problem` says why and what would do. */
bool option_parse(enum option_id id, const char *text, uint64_t *number,
                  char problem[OPTION_PROBLEM_SIZE]);

/* The same for values that are no recording option. `choices` ends with NULL. */
bool option_parse_choice(const char *const *choices, const char *text, uint64_t *index,
                         char *problem);
bool option_parse_count(const char *text, uint64_t *count, char *problem);
bool option_parse_time(const char *text, uint64_t *ns, char *problem);
bool option_parse_bytes(const char *text, uint64_t *bytes);

/* Whether a valid list such as "0,4-7" has `number`. */
bool option_ranges_include(const char *ranges, uint64_t number);

/* Whether `name` matches one of a comma-separated list of shell patterns. */
bool option_patterns_match(const char *patterns, const char *name);
/* For a program's name or path. On Windows neither letter case nor .exe counts. */
bool option_patterns_match_program(const char *patterns, const char *name, enum os_family family);
/* No two functions differ in letter case alone, so in a whole name it does not count. */
bool option_patterns_match_call(const char *patterns, const char *name);
/* A C++ kernel matches by its symbol, and by its name without types. */
bool option_patterns_match_kernel(const char *patterns, const char *symbol);

/* Why this system cannot do what a value asks for; or NULL. `number` is from option_parse. */
const char *option_refusal(enum option_id id, uint64_t number);

/* By its file's name. Where names have no case, give the patterns in lower case. */
bool library_is_one_of(const char *patterns, const char *path);
