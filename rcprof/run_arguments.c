#include "rcprof/run_arguments.h"

#include "options/lists.h"

#include <inttypes.h>

#define HIP_CALLS "hip*,__hip*"

/* rcprof's names are exact, and run's are patterns. */
static char *as_patterns(const char *flag, const struct strings *names) {
  struct text text = {0};
  text_add(&text, "--%s=", flag);
  FOR_EACH (name, *names) {
    for (const char *at = *name; *at; at++)
      text_add(&text, "%s%c", strchr("\\*?[,;@", *at) ? "\\" : "", *at);
    text_add(&text, ",");
  }
  return text_take(&text);
}

/* Collectors see only symbols, and get their list in a variable. */
static bool suits_collectors(const struct strings *names) {
  size_t length = 0;
  FOR_EACH (name, *names) {
    length += strlen(*name) + 1;
    if (strpbrk(*name, "(<:") || 2 * strlen(*name) >= LONGEST_ITEM || 2 * length > LARGEST_LIST)
      return false;
  }
  return true;
}

static void add_selection(struct strings *words, const struct rcprof_request *request) {
  const struct capture_options *options = &request->options;
  if (request->delay_ms)
    APPEND(*words, format_text("--delay=%" PRIu64 "ms", request->delay_ms));
  if (request->duration_ms)
    APPEND(*words, format_text("--duration=%" PRIu64 "ms", request->duration_ms));
  /* rcprof's files have no place for HIP's calls, and show the HSA calls beneath them. */
  OWNED char *excluded = as_patterns("exclude-calls", &request->session.excluded_calls);
  APPEND(*words, format_text("%s%s", excluded, HIP_CALLS));
  if (request->wants_trace)
    strings_add(words, "--inner-calls");
  /* Else every launch is recorded, and the choice is made when writing. */
  if (request->wants_trace || !suits_collectors(&options->kernels))
    return;
  if (options->kernels.count)
    APPEND(*words, as_patterns("kernels", &options->kernels));
  APPEND(*words, format_text("--launch-count=%" PRIu64, options->most_kernels));
}

struct strings arguments_for_run(const struct rcprof_request *request, const char *counters,
                                 const char *directory) {
  struct strings words = {0};
  OWNED char *literal = escape_percent_signs(directory);
  strings_add(&words, "--quiet");
  APPEND(words, format_text("--output=%s", literal));
  if (*counters)
    APPEND(words, format_text("--counters=%s", counters));
  if (*counters && flag_value(request->invocation, "replay") && !request->session.single_pass)
    strings_add(&words, "--replay");
  if (request->wants_trace && request->session.call_sites)
    strings_add(&words, "--stacks");
  if (request->options.traces_hsa)
    strings_add(&words, "--chatty-calls");
  if (request->kernel_files)
    strings_add(&words, "--code");
  add_selection(&words, request);
  strings_add(&words, "--");
  strings_add(&words, request->session.program);
  FOR_EACH (argument, request->session.arguments)
    strings_add(&words, *argument);
  APPEND(words, NULL);
  return words;
}
