/* Findings on what the host does while the device waits for it. */
#include "analysis/findings/detector.h"
#include "base/files.h"

enum {
  /* In a function that makes GPU calls too, lines so near each other are one piece of work. */
  NEAR_LINES = 2,
  MOST_LINES_SHOWN = 3,
  FEWEST_TURNS = 5,
};

struct work_share {
  const struct host_share *share;
  const char *library; /* if it is one that launches kernels */
  double ns[PHASE_COUNT];
};

/* Shares that one change would remove: a function, some lines of one, or the use of a library. */
struct work_group {
  const struct work_share *first;
  size_t count;
  double ns[PHASE_COUNT];
};

struct work_shares {
  struct work_share *items;
  size_t count;
  size_t capacity;
};

static const struct own_line *line_of(const struct work_share *work) {
  return work->share->place.line;
}

static int compare_work(const void *left, const void *right) {
  const struct work_share *a = left;
  const struct work_share *b = right;
  int order = strcmp(or_unknown(a->library), or_unknown(b->library));
  order = order ? order : own_functions_compare(line_of(a), line_of(b));
  order = order ? order : own_line_compare(line_of(a), line_of(b));
  return order ? order : COMPARE(a->share, b->share);
}

static struct work_shares list_work(const struct subject *subject) {
  const struct wait_graph *graph = subject->graph;
  struct work_shares list = {0};
  FOR_EACH (share, graph->shares) {
    const struct host_place *place = &share->place;
    struct work_share work = {
        share, launches_kernels(graph, place->library) ? place->library : NULL, {0}};
    memcpy(work.ns, subject->path->shares[share - graph->shares.items].ns, sizeof work.ns);
    /* What a library does before its first steps is its own start-up, which few users can change.
     */
    work.ns[PHASE_START_UP] *= !work.library;
    if (place->line && !share->is_launching && !place->in_import &&
        !share->kind->key.is_unrecorded && *edit_of_share(subject->earlier, share) > 0)
      APPEND(list, work);
  }
  SORT(list, compare_work);
  return list;
}

static bool belong_together(const struct subject *subject, const struct work_share *before,
                            const struct work_share *work) {
  const struct own_line *a = line_of(before);
  const struct own_line *b = line_of(work);
  if (before->library != work->library)
    return false;
  if (work->library || a == b)
    return true;
  if (!a->frame.function || own_functions_compare(a, b) != 0)
    return false;
  bool are_near = b->frame.line - a->frame.line <= NEAR_LINES &&
                  is_blocked(before->share->place.state) == is_blocked(work->share->place.state);
  return are_near || !is_in_gpu_function(subject->graph, a);
}

static double time_in(const double ns[PHASE_COUNT], bool is_steady) {
  return is_steady ? ns[PHASE_STEADY] : ns[PHASE_START_UP] + ns[PHASE_ENDING];
}

static int compare_steady(const void *left, const void *right) {
  return COMPARE(time_in(((const struct work_group *)right)->ns, true),
                 time_in(((const struct work_group *)left)->ns, true));
}

static int compare_others(const void *left, const void *right) {
  return COMPARE(time_in(((const struct work_group *)right)->ns, false),
                 time_in(((const struct work_group *)left)->ns, false));
}

/* The one with most time on the path has rank 0. An empty one if there are too few. */
static struct work_group group_of_rank(const struct subject *subject,
                                       const struct work_shares *list, bool is_steady,
                                       size_t rank) {
  ARRAY(struct work_group) groups = {0};
  FOR_EACH (work, *list) {

    if (!groups.count || !belong_together(subject, work - 1, work))
      APPEND(groups, (struct work_group){.first = work});
    struct work_group *group = &groups.items[groups.count - 1];
    group->count++;
    for (size_t phase = 0; phase < PHASE_COUNT; phase++)
      group->ns[phase] += work->ns[phase];
  }
  SORT(groups, is_steady ? compare_steady : compare_others);
  struct work_group found = rank < groups.count ? groups.items[rank] : (struct work_group){0};
  free(groups.items);
  return found;
}

struct work_line {
  const struct own_line *line;
  double ns[PHASE_COUNT];
  double longest_ns;
  struct interval example;
};

static int compare_lines(const void *left, const void *right) {
  const struct work_line *a = *(void *const *)left;
  const struct work_line *b = *(void *const *)right;
  int order = COMPARE(total_of_phases(b->ns), total_of_phases(a->ns));
  return order ? order : own_line_compare(a->line, b->line);
}

static void point_at_group(const struct subject *subject, struct finding *finding,
                           const struct work_group *group, bool is_steady) {
  struct index lines = {0};
  for (const struct work_share *work = group->first; work < group->first + group->count; work++) {
    struct work_line *line =
        index_entry(&lines, &work->share->place.line, sizeof(void *), sizeof *line);
    for (size_t phase = 0; phase < PHASE_COUNT; phase++)
      line->ns[phase] += group->ns[phase] > 0 ? work->ns[phase] : 0;
    if (time_in(work->ns, is_steady) > line->longest_ns) {
      line->longest_ns = time_in(work->ns, is_steady);
      line->example = subject->path->shares[work->share - subject->graph->shares.items].example;
    }
  }
  SORT(lines.entries, compare_lines);
  const struct work_line *main = *(struct work_line **)must(lines.entries.items);
  finding->site = main->line;
  finding->example = main->example;
  for (size_t at = 0; at < MIN(lines.entries.count, MOST_LINES_SHOWN); at++) {
    const struct work_line *line = lines.entries.items[at];
    OWNED char *site = describe_own_site(line->line);
    if (total_of_phases(line->ns) > 0)
      SHOW(finding, "%s in %s", how_long(subject, line->ns).text, site);
  }
  index_free(&lines);
}

static enum gtap_thread_state state_of_group(const struct work_group *group) {
  uint64_t state_ns[GTAP_STATE_COUNT] = {0};
  for (const struct work_share *work = group->first; work < group->first + group->count; work++) {
    enum gtap_thread_state state = work->share->place.state;
    state_ns[is_blocked(state) ? state : GTAP_RUNNING] += whole_ns(total_of_phases(work->ns));
  }
  return main_state(state_ns);
}

static bool is_mostly_sleep(const struct work_group *group) {
  double ns = 0;
  for (const struct work_share *work = group->first; work < group->first + group->count; work++)
    ns += work->share->place.in_sleep ? total_of_phases(work->ns) : 0;
  return 2 * ns > total_of_phases(group->ns);
}

/* The one that has most of its time, if any does. The C library would say nothing new. */
static const char *library_of_group(const struct work_group *group) {
  struct library_time {
    const char *name;
    double ns;
  };
  struct index libraries = {0};
  const char *main = NULL;
  for (const struct work_share *work = group->first; work < group->first + group->count; work++) {
    struct library_time *library = index_entry(
        &libraries, (const void *)&work->share->place.library, sizeof(void *), sizeof *library);
    library->ns += total_of_phases(work->ns);
    main = 2 * library->ns > total_of_phases(group->ns) ? library->name : main;
  }
  index_free(&libraries);
  return main && !starts_with(main, "libc.") ? main : NULL;
}

static void say_work(const struct subject *subject, struct finding *finding,
                     const struct work_group *group) {
  static const struct {
    const char *verb;
    const char *remedy;
  } states[GTAP_STATE_COUNT + 1] = {
      [GTAP_RUNNING] = {"runs", NULL},
      [GTAP_SLEEPING] =
          {"is blocked",
           "Make what it waits for faster, or launch the device's next work before it."},
      [GTAP_IN_IO] = {"waits for I/O",
                      "Read ahead or write behind on another thread, while the device works."},
      [GTAP_WAITING_FOR_GIL] = {"waits for the GIL",
                                "Move the other threads' Python work into processes."},
      [MIXED_STATES] = {"runs and waits", NULL},
  };
  enum gtap_thread_state state = state_of_group(group);
  OWNED char *site = describe_own_site(finding->site);

  if (group->first->library && state == GTAP_RUNNING && group->ns[PHASE_STEADY] > 0) {
    SAY(finding, "The host spends %s inside %s while the device waits, most of it from %s.",
        how_long(subject, group->ns).text, group->first->library, site);
    finding->remedy =
        "Have the library prepare the step once and replay it, with its JIT, plans or "
        "graphs; or give each call more work.";
    return;
  }
  const char *library = library_of_group(group);
  bool sleeps = state == GTAP_SLEEPING && is_mostly_sleep(group);
  SAY(finding, "%s %s for %s%s%s while the device waits.", site,
      sleeps ? "sleeps" : states[state].verb, how_long(subject, group->ns).text,
      library ? " inside " : "", library ? library : "");
  if (sleeps)
    finding->remedy = "Remove that sleep, or launch the device's next work before it. To wait for "
                      "the device, use an event.";
  else if (states[state].remedy)
    finding->remedy = states[state].remedy;
  if (state != GTAP_RUNNING)
    blame_helpers(subject, finding, finding->site, total_of_phases(group->ns));
}

static void host_work(const struct subject *subject, struct finding *finding, bool is_steady,
                      size_t rank) {
  struct work_shares list = list_work(subject);
  struct work_group group = group_of_rank(subject, &list, is_steady, rank);
  if (group.count && time_in(group.ns, is_steady) >= SHORTEST_GAP_NS) {
    double in_loops_ns = 0;
    for (const struct work_share *work = group.first; work < group.first + group.count; work++) {
      const struct stretch_kind *kind = work->share->kind;
      bool is_mostly_steady = 2 * kind->steady_ns > (double)kind->ns;
      if (!work->library || (is_steady ? is_mostly_steady : work->ns[PHASE_ENDING] > 0))
        *edit_of_share(subject->edit, work->share) = 0;
      in_loops_ns += kind->among_kernels >= FEWEST_TURNS ? total_of_phases(work->ns) : 0;
    }
    finding->is_in_loop = 2 * in_loops_ns > total_of_phases(group.ns);
    if (group.first->library)
      group.ns[is_steady ? PHASE_ENDING : PHASE_STEADY] = 0;
    point_at_group(subject, finding, &group, is_steady);
    say_work(subject, finding, &group);
  }
  free(list.items);
}

static void work_in_steps(const struct subject *subject, struct finding *finding) {
  host_work(subject, finding, true, 0);
}

/* The largest may gain little, since the device would take over from it. */
static void other_work_in_steps(const struct subject *subject, struct finding *finding) {
  host_work(subject, finding, true, 1);
}

static void work_outside_steps(const struct subject *subject, struct finding *finding) {
  host_work(subject, finding, false, 0);
}

#define FASTER_OR_BESIDE                                                                           \
  "Make it faster, move it into a kernel, or do it on another thread while the device works."

const struct detector host_detectors[] = {
    {"host-work", work_in_steps, EDITS_GRAPH | IS_WORK | MAY_REPEAT, 0, FASTER_OR_BESIDE},
    {"host-work", other_work_in_steps, EDITS_GRAPH | IS_WORK | MAY_REPEAT, 0, FASTER_OR_BESIDE},
    {"host-work", work_outside_steps, EDITS_GRAPH | IS_WORK | MAY_REPEAT, 0, FASTER_OR_BESIDE},
    {0},
};
