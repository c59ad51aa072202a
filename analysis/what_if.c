#include "analysis/what_if.h"

#include "base/files.h"
#include "base/os/paths.h"
#include "base/spelling.h"
#include "support/short_names.h"

#include <ctype.h>
#include <math.h>

const char *const target_names[TARGET_COUNT] = {NULL, "kernel", "transfer", "range", "line"};

static char *trimmed(const char *start, const char *end) {
  while (start < end && isspace((unsigned char)*start))
    start++;
  while (end > start && isspace((unsigned char)end[-1]))
    end--;
  return must(strndup(start, (size_t)(end - start)));
}

/* NaN if it is no speed-up. */
static double factor_of(const char *text) {
  if (strcmp(text, "0") == 0 || !spelling_distance(text, "removed") ||
      !spelling_distance(text, "remove"))
    return 0;
  if (!isdigit((unsigned char)*text) && *text != '.')
    return NAN;
  char *end = NULL;
  double speed_up = strtod(text, &end);
  end += strspn(end, " ");
  bool has_unit = !spelling_distance(end, "x") || strcmp(end, "×") == 0;
  return has_unit && speed_up >= 1e-3 ? 1 / speed_up : NAN;
}

const char *what_if_parse(const char *text, struct what_if *what_if) {
  const char *sign = strrchr(text, '=');
  if (!sign)
    return "write NAME=2x to make something twice as fast, or NAME=0 to remove it";
  OWNED char *change = trimmed(sign + 1, sign + strlen(sign));
  OWNED char *name = trimmed(text, sign);
  if (!*name)
    return "name a kernel, transfer, line or range before the =";
  what_if->factor = factor_of(change);
  if (isnan(what_if->factor))
    return "after the =, write a speed-up such as 2x or 0.5x, or 0 to remove it";
  what_if->name = must(strdup(name));
  return NULL;
}

static bool is_named(const char *wanted, const char *name) {
  OWNED char *shortened = short_kernel_name(name);
  return strcmp(wanted, name) == 0 || strcmp(wanted, shortened) == 0 ||
         os_pattern_matches(wanted, shortened) || os_pattern_matches(wanted, name);
}

/* By "train.py:12", with as much of the path as is wanted; or by its function. */
static bool is_line_named(const char *wanted, const struct own_line *line) {
  if (!line)
    return false;
  OWNED char *place = format_text("/%s:%u", or_unknown(line->key.file), line->frame.line);
  OWNED char *ending = format_text("/%s", wanted + (starts_with(wanted, "./") ? 2 : 0));
  return ends_with(place, ending) ||
         (line->frame.function && is_named(wanted, line->frame.function));
}

static bool is_target(const struct query *query, size_t place, enum what_if_target target,
                      const struct operation *operation) {
  const char *wanted = query->what_ifs[place].name;
  switch (target) {
  case TARGET_KERNEL:
    return operation->key.action <= ACTION_COMMUNICATION && is_named(wanted, operation->key.name);
  case TARGET_TRANSFER:
    return is_transfer_operation(operation) && is_named(wanted, operation->key.name);
  case TARGET_RANGE:
    return operation->key.ranges >> place & 1;
  default:
    return is_line_named(wanted, operation->place.line);
  }
}

/* How much of a blocked share went to waiting for that line on another thread. */
static double part_of_helpers(const struct wait_graph *graph, const char *wanted,
                              const struct host_share *share) {
  const struct helper_time *time =
      index_find(&graph->helpers, (const void *)&share->place.line, sizeof(void *));
  if (!time || share->place.state == MIXED_STATES || !awaits_others(&share->place))
    return 0;
  uint64_t named_ns = 0;
  uint64_t all_ns = 1;
  FOR_EACH (entry, time->doings.entries.entries) {
    const struct time_at_line *at = *entry;
    all_ns += total_of_states(at->state_ns);
    named_ns += is_line_named(wanted, at->line) ? total_of_states(at->state_ns) : 0;
  }
  return (double)named_ns / (double)all_ns;
}

/* How much of the share belongs to it. */
static double part_of_share(const struct wait_graph *graph, const struct query *query, size_t place,
                            enum what_if_target target, const struct host_share *share) {
  if (target == TARGET_RANGE)
    return (double)share->kind->range_ns[place] / (double)MAX(share->kind->ns, 1);
  const char *wanted = query->what_ifs[place].name;
  if (target != TARGET_LINE)
    return 0;
  return is_line_named(wanted, share->place.line) ? 1 : part_of_helpers(graph, wanted, share);
}

/* False if nothing of that kind has the name. */
static bool apply(struct edit *edit, const struct query *query, size_t place,
                  enum what_if_target target) {
  double factor = query->what_ifs[place].factor;
  bool is_on_device = target == TARGET_KERNEL || target == TARGET_TRANSFER;
  bool is_found = false;
  FOR_EACH_OPERATION (operation, edit->graph) {
    if (!is_target(query, place, target, operation))
      continue;
    is_found = true;
    /* A faster kernel costs as much to launch as before. */
    if (is_on_device && factor > 0)
      edit_of(edit, operation)->device *= factor;
    else
      edit_scale(edit, operation, factor);
  }
  FOR_EACH (share, edit->graph->shares) {
    double part = part_of_share(edit->graph, query, place, target, share);
    is_found |= part > 0;
    *edit_of_share(edit, share) *= 1 - part * (1 - factor);
  }
  return is_found;
}

static void measure(struct prediction *prediction, struct replay *replay, struct edit *edit,
                    const struct edit *none, const double before_ns[PHASE_COUNT]) {
  edit_remove_lines(edit, none, LAUNCHING_TIME);
  replay_run(replay, edit);
  for (size_t phase = 0; phase < PHASE_COUNT; phase++)
    prediction->saving_ns[phase] = before_ns[phase] - replay->phase_ns[phase];
}

struct predictions predict(const struct wait_graph *graph, const struct query *query) {
  struct predictions predictions = {0};
  if (!query->what_if_count)
    return predictions;
  struct replay replay = replay_create(graph);
  struct edit none = edit_create(graph);
  struct edit one = edit_create(graph);
  struct edit all = edit_create(graph);
  double before_ns[PHASE_COUNT];
  replay_run(&replay, &none);
  memcpy(before_ns, replay.phase_ns, sizeof before_ns);
  for (size_t at = 0; at < query->what_if_count; at++) {
    struct prediction *prediction = &predictions.each[at];
    edit_copy(&one, &none);
    for (enum what_if_target target = TARGET_KERNEL; target < TARGET_COUNT && !prediction->target;
         target++)
      prediction->target = apply(&one, query, at, target) ? target : TARGET_NONE;
    if (prediction->target)
      apply(&all, query, at, prediction->target);
    measure(prediction, &replay, &one, &none, before_ns);
  }
  measure(&predictions.together, &replay, &all, &none, before_ns);
  edit_free(&all);
  edit_free(&one);
  edit_free(&none);
  replay_free(&replay);
  return predictions;
}

char *nearest_target(const struct wait_graph *graph, const char *name) {
  struct strings names = {0};
  FOR_EACH_OPERATION (operation, graph) {
    if (operation->key.action < ACTION_MARKER)
      APPEND(names, short_kernel_name(operation->key.name));
    if (operation->place.line)
      APPEND(names, describe_line(operation->place.line));
  }
  FOR_EACH (share, graph->shares)
    if (share->place.line)
      APPEND(names, describe_line(share->place.line));
  struct suggestion suggestion = {.typed = name};
  FOR_EACH (each, names)
    suggestion_consider(&suggestion, *each);
  char *nearest = suggestion.nearest ? must(strdup(suggestion.nearest)) : NULL;
  strings_free(&names);
  return nearest;
}
