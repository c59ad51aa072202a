#include "cli/scope_flags.h"

#include "analysis/timing/timing.h"
#include "format/range_names.h"

#include <inttypes.h>

struct range_search {
  const char *name;
  bool found;
};

static void look_at_range(void *state, const struct event *range) {
  struct range_search *search = state;
  const char *name = event_text(range, 0);
  search->found |= range->range.kind != GTAP_RANGE_MARK && name &&
                   is_range_named(name, search->name, strlen(search->name));
}

static bool has_range(struct profile *profile, const struct query *query, const char *name) {
  struct range_search search = {name, false};
  walk_once(profile, query,
            (struct pass){
                .state = &search, .take = {[EVENT_RANGE] = look_at_range}, .calls = CALLS_SUMMED});
  return search.found;
}

/* "N", "N-M", or "N-" for all from there on. */
static bool parse_steps(const char *text, struct query *query) {
  OWNED char *first = must(strdup(text));
  char *dash = strchr(first, '-');
  char problem[OPTION_PROBLEM_SIZE];
  if (dash)
    *dash = '\0';
  const char *last = dash ? dash + 1 : first;
  query->last_step = UINT64_MAX;
  return option_parse_count(first, &query->first_step, problem) &&
         (!*last || option_parse_count(last, &query->last_step, problem)) && query->first_step &&
         query->first_step <= query->last_step;
}

static struct interval asked_of(const struct steps *steps, const struct query *query) {
  return query->first_step ? steps->asked_on_host : steps->steady_on_host;
}

static void set_windows(const struct timing *timing, struct query *query) {
  size_t count = timing->profile->processes.entries.count;
  query->steps = must(calloc(count, sizeof *query->steps));
  for (size_t at = 0; at < count; at++)
    query->steps[at] =
        asked_of(&timing->processes[timing_step_leader(timing, at)]->stepper.result, query);
}

static int find_steps(const struct invocation *invocation, struct profile *profile,
                      struct query *query) {
  struct walk walk = {.profile = profile, .query = query};
  struct timing timing;
  timing_begin(&timing, &walk);
  walk_run(&walk);
  timing_end(&timing);
  int status = EXIT_SUCCESS;
  if (profile->error) {
    /* The report says why. */
  } else if (!timing.steps) {
    status = usage_error(invocation, "--steps: no steps were found; --step-range can name a range "
                                     "that is one");
  } else if (asked_of(timing.steps, query).start >= asked_of(timing.steps, query).end) {
    status = usage_error(invocation, "--steps: none of those is among the %" PRIu64 " steps",
                         timing.steps->count);
  } else {
    set_windows(&timing, query);
  }
  timing_free(&timing);
  return status;
}

int scope_flags_read(const struct invocation *invocation, struct profile *profile,
                     struct query *query) {
  const char *range = flag_value(invocation, "range");
  const char *steps = flag_value(invocation, "steps");
  query->step_range = flag_value(invocation, "step-range");
  if (steps && strcmp(steps, "steady") != 0 && !parse_steps(steps, query))
    return usage_error(invocation, "--steps: '%s' is not steady, nor numbers from 1 such as 10-20",
                       steps);
  if (range && !has_range(profile, query, range) && !profile->error)
    return usage_error(invocation, "--range: no range is named '%s'; `gputap report` lists them",
                       range);
  int status = steps ? find_steps(invocation, profile, query) : EXIT_SUCCESS;
  query->range = range;
  return status;
}
