#include "cli/filters.h"

#include "base/files.h"
#include "options/lists.h"

#include <inttypes.h>

static bool time_from_flag(const struct invocation *invocation, const char *name, int64_t *time) {
  const char *value = flag_value(invocation, name);
  char problem[OPTION_PROBLEM_SIZE];
  uint64_t ns = 0;
  if (value && !option_parse_time(value, &ns, problem)) {
    usage_error(invocation, "--%s: %s", name, problem);
    return false;
  }
  *time = value ? (int64_t)ns : *time;
  return true;
}

/* Lists that are given more than once add up. `*patterns` stays NULL if none is. */
static bool patterns_from_flag(const struct invocation *invocation, const char *name,
                               char **patterns) {
  struct text all = {0};
  FOR_EACH (given, invocation->flags) {
    if (strcmp(given->flag->name, name) != 0)
      continue;
    const char *problem = NULL;
    OWNED char *list =
        *given->value == '@' ? list_read(given->value + 1, &problem) : must(strdup(given->value));
    if (!list) {
      usage_error(invocation, "--%s: %s: %s", name, given->value + 1, problem);
      return false;
    }
    text_separate(&all, ",");
    text_add(&all, "%s", list);
    *patterns = all.bytes;
  }
  return true;
}

static bool process_matches(const struct process *process, const char *patterns) {
  struct strings names = {0};
  APPEND(names, format_text("%" PRIu64, process->key.pid));
  FOR_EACH (entry, process->sources) {
    const struct source *source = *entry;
    APPEND(names, format_text("%s:%" PRIu64, source->host, process->key.pid));
    if (source->rank != GTAP_UNKNOWN)
      APPEND(names, format_text("rank:%" PRIu64, source->rank));
    if (source->arguments.count)
      strings_add(&names, base_name(source->arguments.items[0]));
  }
  bool matches = false;
  FOR_EACH (name, names)
    matches |= option_patterns_match_program(patterns, *name, recording_system(process->latest));
  strings_free(&names);
  return matches;
}

static void hide(struct map *hidden, const void *key) {
  must(map_put(hidden, (uintptr_t)key, hidden) ? hidden : NULL);
}

/* These two return whether anything is left. */
static bool keep_processes(const struct profile *profile, struct query *query,
                           const char *patterns) {
  FOR_EACH (process, profile->processes.entries)
    if (!process_matches(*process, patterns))
      hide(&query->hidden_processes, *process);
  return query->hidden_processes.count < profile->processes.entries.count;
}

static bool keep_kernels(const struct profile *profile, struct query *query, const char *patterns) {
  bool any = false;
  FOR_EACH (source, profile->sources) {
    MAP_FOR_EACH (entry, &(*source)->kernels) {
      const struct kernel *kernel = entry->value;
      if (option_patterns_match(patterns, kernel->name) ||
          option_patterns_match_kernel(patterns, kernel->symbol))
        any |= query_shows(query, (*source)->process);
      else
        hide(&query->hidden_kernels, kernel->symbol);
    }
  }
  return any;
}

static bool reads_totals_only(const struct profile *profile, const struct query *query) {
  FOR_EACH (source, profile->sources)
    if ((*source)->process && query_shows(query, (*source)->process) &&
        (*source)->header.flags & GTAP_HEADER_REDUCED)
      return true;
  return false;
}

int filters_read(const struct invocation *invocation, const struct profile *profile,
                 struct query *query) {
  OWNED char *processes = NULL;
  OWNED char *kernels = NULL;
  if (!time_from_flag(invocation, "from", &query->from) ||
      !time_from_flag(invocation, "to", &query->to) ||
      !patterns_from_flag(invocation, "process", &processes) ||
      !patterns_from_flag(invocation, "kernels", &kernels))
    return invocation->subcommand->usage_status;
  if (query->from > query->to)
    return usage_error(invocation, "--from is later than --to");
  if (processes && !keep_processes(profile, query, processes))
    return usage_error(
        invocation, "--process: no process matches '%s'; `gputap report --by process` lists them",
        processes);
  if ((kernels || query_has_window(query)) && reads_totals_only(profile, query))
    return usage_error(invocation, "--from, --to and --kernels need events, and the input was "
                                   "merged with --totals");
  if ((flag_value(invocation, "range") || flag_value(invocation, "steps")) &&
      reads_totals_only(profile, query))
    return usage_error(invocation,
                       "--range and --steps need events, and the input was merged with --totals");
  if (kernels && !keep_kernels(profile, query, kernels))
    return usage_error(invocation, "--kernels: no kernel matches '%s'; `gputap report` lists them",
                       kernels);
  return EXIT_SUCCESS;
}
