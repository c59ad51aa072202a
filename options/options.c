#include "options/options.h"

#include "base/files.h"
#include "base/macros.h"
#include "base/os/features.h"
#include "base/os/names.h"
#include "base/os/paths.h"
#include "base/plain_name.h"
#include "base/spelling.h"
#include "options/lists.h"
#include "options/output_name.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const api_names[] = {
    [API_OPENCL] = "opencl", [API_HSA] = "hsa", [API_CUDA] = "cuda", NULL};
static const char *const clock_names[] = {
    [CLOCK_CHOICE_AUTO] = "auto", [CLOCK_CHOICE_SYSTEM] = "system", NULL};
static const char *const keep_names[] = {[KEEP_FIRST] = "first", [KEEP_LATEST] = "latest", NULL};
static const char *const writes_names[] = {
    [WRITES_AUTO] = "auto", [WRITES_MAPPED] = "mapped", [WRITES_PLAIN] = "plain", NULL};
static const char *const reader_names[] = {[READABLE_BY_USER] = "user",
                                           [READABLE_BY_OWNER] = "owner",
                                           [READABLE_BY_GROUP] = "group",
                                           [READABLE_BY_ALL] = "all",
                                           NULL};
/* In pairs, off before on. */
static const char *const switch_names[] = {"no", "yes", "false", "true", "off",
                                           "on", "0",   "1",     NULL};

/* clang-format off */
const struct option_spec option_specs[KEY_COUNT] = {
  [OPTION_OUTPUT] = {"output", "GPUTAP_OUTPUT", TYPE_OUTPUT_NAME, "DIR",
      "directory for results; takes %h, %p, %r, %u, %q{VAR}", NULL},
  [OPTION_APIS] = {"apis", "GPUTAP_APIS", TYPE_CHOICES, "LIST",
      "record only these of " BY_SYSTEM("opencl, hsa, cuda", "opencl, cuda"), api_names},
  [OPTION_KERNELS] = {"kernels", "GPUTAP_KERNELS", TYPE_PATTERNS, "PATTERNS",
      "record only these kernels, such as \"gemm*,reduce\"", NULL},
  [OPTION_EXCLUDE_KERNELS] = {"exclude-kernels", "GPUTAP_EXCLUDE_KERNELS", TYPE_PATTERNS, "PATTERNS",
      "leave these kernels out", NULL},
  [OPTION_CALLS] = {"calls", "GPUTAP_CALLS", TYPE_PATTERNS, "PATTERNS",
      "record only these calls, such as \"clEnqueue*\"", NULL},
  [OPTION_EXCLUDE_CALLS] = {"exclude-calls", "GPUTAP_EXCLUDE_CALLS", TYPE_PATTERNS, "PATTERNS",
      "leave these calls out", NULL},
  [OPTION_CHATTY_CALLS] = {"chatty-calls", "GPUTAP_CHATTY_CALLS", TYPE_SWITCH, NULL,
      "also record the most frequent, trivial calls", switch_names},
  [OPTION_INNER_CALLS] = {"inner-calls", "GPUTAP_INNER_CALLS", TYPE_SWITCH, NULL,
      "also record what HIP and OpenCL ask of HSA", switch_names},
  [OPTION_DEVICE_ONLY] = {"device-only", "GPUTAP_DEVICE_ONLY", TYPE_SWITCH, NULL,
      "record device activity and no calls", switch_names},
  [OPTION_NO_LINES] = {"no-lines", "GPUTAP_NO_LINES", TYPE_SWITCH, NULL,
      "do not record where in the program things happen", switch_names},
  [OPTION_STACKS] = {"stacks", "GPUTAP_STACKS", TYPE_SWITCH, NULL,
      "record whole native stacks, under Python too", switch_names},
  [OPTION_SAMPLE] = {"sample", "GPUTAP_SAMPLE", TYPE_COUNT, "HZ",
      "samples a second of each thread; 100 by default", NULL},
  [OPTION_OWN_CODE] = {"own-code", "GPUTAP_OWN_CODE", TYPE_PATTERNS, "PATTERNS",
      "count these installed packages as your own code", NULL},
  [OPTION_CODE] = {"code", "GPUTAP_CODE", TYPE_SWITCH, NULL,
      "keep the kernels' sources and binaries", switch_names},
  [OPTION_COUNTERS] = {"counters", "GPUTAP_COUNTERS", TYPE_PATTERNS, "NAMES|@FILE|basic",
      "read hardware counters; kernels run one at a time", NULL},
  [OPTION_COUNTER_PASS] = {"counter-pass", "GPUTAP_COUNTER_PASS", TYPE_COUNT, "N",
      "on AMD, the pass of the counters to read, from 0", NULL},
  [OPTION_DELAY] = {"delay", "GPUTAP_DELAY", TYPE_TIME, "TIME",
      "start recording after this long, such as 500ms", NULL},
  [OPTION_DURATION] = {"duration", "GPUTAP_DURATION", TYPE_TIME, "TIME",
      "stop recording after this long; the program goes on", NULL},
  [OPTION_LAUNCH_SKIP] = {"launch-skip", "GPUTAP_LAUNCH_SKIP", TYPE_COUNT, "N",
      "skip the first N matching launches of each process", NULL},
  [OPTION_LAUNCH_COUNT] = {"launch-count", "GPUTAP_LAUNCH_COUNT", TYPE_COUNT, "N",
      "record at most N launches of each process", NULL},
  [OPTION_CAPTURE_RANGE] = {"capture-range", "GPUTAP_CAPTURE_RANGE", TYPE_TEXT, "NAME[:NTH]",
      "record only inside this range, or cudaProfilerApi", NULL},
  [OPTION_PAUSED] = {"paused", "GPUTAP_PAUSED", TYPE_SWITCH, NULL,
      "record nothing until `gputap resume`", switch_names},
  [OPTION_RANKS] = {"ranks", "GPUTAP_RANKS", TYPE_RANGES, "LIST",
      "record only these ranks of a job, such as 0,4-7", NULL},
  [OPTION_MAX_SIZE] = {"max-size", "GPUTAP_MAX_SIZE", TYPE_SIZE, "SIZE",
      "cap each result file, such as at 100M", NULL},
  [OPTION_KEEP] = {"keep", "GPUTAP_KEEP", TYPE_CHOICE, "first|latest",
      "which events a file keeps at max-size", keep_names},
  [OPTION_MAX_TOTAL_SIZE] = {"max-total-size", "GPUTAP_MAX_TOTAL_SIZE", TYPE_SIZE, "SIZE",
      "stop once the directory's results are this large", NULL},
  [OPTION_SPOOL] = {"spool", "GPUTAP_SPOOL", TYPE_OUTPUT_NAME, "DIR",
      "record there, and move the results out at the end", NULL},
  [OPTION_WRITES] = {"writes", "GPUTAP_WRITES", TYPE_CHOICE, "auto|mapped|plain",
      "by default, mapped only where that is safe", writes_names},
  [OPTION_READABLE_BY] = {"readable-by", "GPUTAP_READABLE_BY", TYPE_CHOICE, "user|owner|group|all",
      "who may read the results", reader_names},
  [OPTION_CUPTI] = {"cupti", "GPUTAP_CUPTI", TYPE_TEXT, "PATH",
      "use this CUPTI library, and look for no other", NULL},
  [OPTION_PASSTHROUGH] = {"passthrough", "GPUTAP_PASSTHROUGH", TYPE_SWITCH, NULL,
      "a control run: collectors load and record nothing", switch_names},
  [OPTION_CLOCK] = {"clock", "GPUTAP_CLOCK", TYPE_CHOICE, "auto|system",
      "with system, never read the CPU's counter", clock_names},
  [OPTION_LOG] = {"log", "GPUTAP_LOG", TYPE_SWITCH, NULL,
      "collectors say on standard error what they do", switch_names},

  [OPTION_SYSTEM_PROGRAMS] = {.name = "system-programs", .type = TYPE_PATTERNS},
  [OPTION_SYSTEM_USERS] = {.name = "system-users", .type = TYPE_PATTERNS},
  [OPTION_SYSTEM_OUTPUT] = {.name = "system-output", .type = TYPE_OUTPUT_NAME},
};
/* clang-format on */

bool option_is_list(enum option_id id) {
  enum option_type type = option_specs[id].type;
  return type == TYPE_PATTERNS || type == TYPE_CHOICES || type == TYPE_RANGES;
}

bool option_patterns_match(const char *patterns, const char *name) {
  char pattern[LONGEST_ITEM];
  while (list_next(&patterns, pattern))
    if (os_pattern_matches(pattern, name))
      return true;
  return false;
}

static char *as_windows_program(char *name) {
  if (ends_with(in_lower_case(name), ".exe"))
    name[strlen(name) - strlen(".exe")] = '\0';
  return name;
}

bool option_patterns_match_program(const char *patterns, const char *name, enum os_family family) {
  if (family != FAMILY_WINDOWS)
    return option_patterns_match(patterns, name);
  char pattern[LONGEST_ITEM];
  char program[LONGEST_ITEM];
  snprintf(program, sizeof program, "%s", name);
  as_windows_program(program);
  while (list_next(&patterns, pattern))
    if (os_pattern_matches(as_windows_program(pattern), program))
      return true;
  return false;
}

bool library_is_one_of(const char *patterns, const char *path) {
  char name[NAME_MAX + 1];
  snprintf(name, sizeof name, "%s", base_name(path));
  return option_patterns_match(patterns, OS_NAMES_HAVE_CASE ? name : in_lower_case(name));
}

bool option_patterns_match_call(const char *patterns, const char *name) {
  enum { LONGEST_FUNCTION = 256 };
  char pattern[LONGEST_ITEM];
  char function[LONGEST_FUNCTION];
  snprintf(function, sizeof function, "%s", name);
  in_lower_case(function);
  while (list_next(&patterns, pattern)) {
    /* With a wildcard it does: cuda[A-Z]* and *GL* mean what they say. */
    if (strpbrk(pattern, "*?[") ? os_pattern_matches(pattern, name)
                                : strcmp(in_lower_case(pattern), function) == 0)
      return true;
  }
  return false;
}

bool option_patterns_match_kernel(const char *patterns, const char *symbol) {
  if (option_patterns_match(patterns, symbol))
    return true;
  char *name = plain_name_of(symbol);
  bool matches = name && option_patterns_match(patterns, name);
  free(name);
  return matches;
}

bool option_parse_choice(const char *const *choices, const char *text, uint64_t *index,
                         char *problem) {
  struct suggestion suggestion = {.typed = text};
  for (*index = 0; choices[*index]; ++*index) {
    suggestion_consider(&suggestion, choices[*index]);
    if (!suggestion.distance)
      return true;
  }
  int used = snprintf(problem, OPTION_PROBLEM_SIZE, "'%.64s' is not one of", text);
  for (size_t at = 0; choices[at]; at++)
    used += snprintf(problem + used, OPTION_PROBLEM_SIZE - (size_t)used, "%s %s", at ? "," : "",
                     choices[at]);
  snprintf(problem + used, OPTION_PROBLEM_SIZE - (size_t)used, "; the nearest is '%s'",
           suggestion.nearest);
  return false;
}

static bool parse_choices(const char *const *choices, const char *text, uint64_t *bits,
                          char *problem) {
  char item[LONGEST_ITEM];
  uint64_t index = 0;
  for (*bits = 0; list_next(&text, item); *bits |= UINT64_C(1) << index)
    if (!option_parse_choice(choices, item, &index, problem))
      return false;
  return *bits || option_parse_choice(choices, "", &index, problem);
}

static bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

bool option_parse_count(const char *text, uint64_t *count, char *problem) {
  enum { MOST_DIGITS = 18 };
  const char *at = text;
  for (*count = 0; is_digit(*at) && at - text < MOST_DIGITS; at++)
    *count = *count * 10 + (uint64_t)(*at - '0');
  if (at > text && !*at)
    return true;
  snprintf(problem, OPTION_PROBLEM_SIZE,
           "'%.64s' is not a count; write up to %d digits alone, such as 1000", text, MOST_DIGITS);
  return false;
}

/* Sets `*included` if `number` is in one of the ranges. */
static bool parse_ranges(const char *text, uint64_t number, bool *included, char *problem) {
  char item[LONGEST_ITEM];
  bool valid = false;
  for (const char *rest = text; list_next(&rest, item);) {
    uint64_t first = 0;
    uint64_t last = 0;
    char *dash = strchr(item, '-');
    if (dash)
      *dash = '\0';
    valid = option_parse_count(item, &first, problem) &&
            option_parse_count(dash ? dash + 1 : item, &last, problem) && first <= last;
    if (!valid)
      break;
    *included |= first <= number && number <= last;
  }
  if (!valid)
    snprintf(problem, OPTION_PROBLEM_SIZE,
             "'%.64s' is not a list of numbers and rising ranges, such as 0,4-7", text);
  return valid;
}

bool option_ranges_include(const char *ranges, uint64_t number) {
  char problem[OPTION_PROBLEM_SIZE];
  bool included = false;
  return parse_ranges(ranges, number, &included, problem) && included;
}

/* Not strtod(): the program's locale would choose the decimal mark. */
static const char *parse_decimal(const char *at, double *number) {
  const char *start = at;
  for (*number = 0; is_digit(*at); at++)
    *number = *number * 10 + (*at - '0');
  if (*at == '.' && is_digit(at[1])) {
    double weight = 1;
    for (at++; is_digit(*at); at++)
      *number += (*at - '0') * (weight /= 10);
  }
  return at > start ? at : NULL;
}

struct unit {
  const char *name;
  double worth;
};

/* A number and one of `units`, which end with a zeroed one. */
static bool parse_quantity(const char *text, const struct unit *units, uint64_t *quantity) {
  const double largest = 1e17;
  double amount = 0;
  const char *name = parse_decimal(text, &amount);
  for (const struct unit *unit = units; name && unit->name; unit++) {
    if (!spelling_distance(name + strspn(name, " "), unit->name) &&
        amount * unit->worth < largest) {
      *quantity = (uint64_t)(amount * unit->worth);
      return true;
    }
  }
  return false;
}

bool option_parse_time(const char *text, uint64_t *ns, char *problem) {
  static const struct unit units[] = {{"s", 1e9},    {"", 1e9},    {"sec", 1e9}, {"ms", 1e6},
                                      {"us", 1e3},   {"µs", 1e3},  {"ns", 1},    {"m", 6e10},
                                      {"min", 6e10}, {"h", 36e11}, {0}};
  snprintf(problem, OPTION_PROBLEM_SIZE,
           "'%.64s' is not a time; write a number and ns, us, ms, s, min or h, such as 1.5s", text);
  return parse_quantity(text, units, ns);
}

bool option_parse_bytes(const char *text, uint64_t *bytes) {
  static const struct unit units[] = {
      {"", 1},       {"B", 1},        {"K", 0x1p10},   {"KiB", 0x1p10}, {"kB", 1e3},
      {"M", 0x1p20}, {"MiB", 0x1p20}, {"MB", 1e6},     {"G", 0x1p30},   {"GiB", 0x1p30},
      {"GB", 1e9},   {"T", 0x1p40},   {"TiB", 0x1p40}, {"TB", 1e12},    {0}};
  return parse_quantity(text, units, bytes);
}

static bool parse_size(const char *text, uint64_t *bytes, char *problem) {
  const uint64_t smallest = 256 << 10; /* an API's names, and some events */
  snprintf(problem, OPTION_PROBLEM_SIZE,
           "'%.64s' is not a size of 256K or more; write a number and K, M, G or T, such as 100M",
           text);
  return option_parse_bytes(text, bytes) && *bytes >= smallest;
}

static bool parse_sample_rate(const char *text, uint64_t *rate, char *problem) {
  bool is_valid = option_parse_count(text, rate, problem) && *rate <= HIGHEST_SAMPLE_RATE;
  snprintf(problem, OPTION_PROBLEM_SIZE,
           "'%.64s' is not a rate; write samples a second, from 1 to %d, or 0 for none", text,
           HIGHEST_SAMPLE_RATE);
  return is_valid;
}

const char *option_refusal(enum option_id id, uint64_t number) {
  if (id == OPTION_COUNTERS || id == OPTION_COUNTER_PASS)
    return os_refusal_of(FEATURE_COUNTERS);
  if (id == OPTION_SAMPLE && number)
    return os_refusal_of(FEATURE_SAMPLING);
  if ((id == OPTION_APIS && number >> API_HSA & 1) || (id == OPTION_INNER_CALLS && number))
    return os_refusal_of(FEATURE_HSA);
  return NULL;
}

bool option_parse(enum option_id id, const char *text, uint64_t *number,
                  char problem[OPTION_PROBLEM_SIZE]) {
  const struct option_spec *spec = &option_specs[id];
  *number = 0;
  if (!*text) {
    snprintf(problem, OPTION_PROBLEM_SIZE, "the value is empty");
    return false;
  }
  switch (spec->type) {
  case TYPE_SWITCH: {
    bool valid = option_parse_choice(spec->choices, text, number, problem);
    *number %= 2;
    return valid;
  }
  case TYPE_CHOICE:
    return option_parse_choice(spec->choices, text, number, problem);
  case TYPE_CHOICES:
    return parse_choices(spec->choices, text, number, problem);
  case TYPE_COUNT:
    return id == OPTION_SAMPLE ? parse_sample_rate(text, number, problem)
                               : option_parse_count(text, number, problem);
  case TYPE_OUTPUT_NAME:
    snprintf(problem, OPTION_PROBLEM_SIZE,
             "'%.64s' has a %% that starts none of %%h, %%p, %%r, %%u and %%q{VAR}, which is a "
             "variable; write %%%% for the sign itself",
             text);
    return output_name_is_valid(text);
  case TYPE_PATTERNS: {
    const char *wrong = list_problem(text);
    snprintf(problem, OPTION_PROBLEM_SIZE, "%s", wrong ? wrong : "");
    return !wrong;
  }
  case TYPE_RANGES:
    return parse_ranges(text, 0, &(bool){false}, problem);
  case TYPE_TIME:
    return option_parse_time(text, number, problem);
  case TYPE_SIZE:
    return parse_size(text, number, problem);
  default:
    return true;
  }
}
