/* Findings on time in which the device waits, and that no line of the host's own work explains. */
#include "analysis/describe.h"
#include "analysis/findings/detector.h"
#include "support/short_names.h"

enum { FEW_SAMPLES = 50 };

static bool is_unexplained(const struct subject *subject, const struct host_share *share) {
  return !share->place.line && !share->is_launching && !share->kind->key.is_unrecorded &&
         2 * share->kind->steady_ns > (double)share->kind->ns &&
         *edit_of_share(subject->earlier, share) > 0;
}

static const struct own_line *line_of_call(const struct operation *operation) {
  return operation ? operation->place.line : NULL;
}

static void say_between(const struct subject *subject, struct finding *finding,
                        const struct stretch_kind *kind, const double ns[PHASE_COUNT]) {
  const struct own_line *before = line_of_call(kind->key.before);
  finding->site = line_of_call(kind->key.after);
  OWNED char *from = before ? describe_line(before) : NULL;
  OWNED char *to = finding->site ? describe_line(finding->site) : NULL;
  OWNED char *between = from && to && (before != finding->site || before->key.file)
                            ? format_text(", after %s and before %s", from, to)
                            : NULL;
  SAY(finding, "The device waits for %s while the host %s%s.", how_long(subject, ns).text,
      2 * kind->in_calls_ns > kind->ns ? "makes many short GPU calls" : "does work of its own",
      between ? between : "");
  const struct sample_totals *samples = &subject->analysis->lines.samples;
  if (is_all_from_windows(subject->analysis->lines.profile)) {
    finding->remedy = "Do that host work beforehand, or on another thread while the device works. "
                      "gputap takes no samples on Windows, so find its line with a CPU profiler.";
  } else {
    SHOW(finding, "no sample names a line of yours there");
    if (samples->with_stack && samples->count < FEW_SAMPLES)
      finding->remedy =
          "Do that host work beforehand, or on another thread while the device works. There were "
          "too few samples to show its line: run for longer, or take more samples a second.";
  }
  blame_helpers(subject, finding, NULL, total_of_phases(ns));
}

/* Host time that no sample explains. The calls on either side are all that is known of it. */
static void idle_gaps(const struct subject *subject, struct finding *finding) {
  const struct wait_graph *graph = subject->graph;
  const struct host_share *largest = NULL;
  double largest_ns = 0;
  double ns[PHASE_COUNT] = {0};
  FOR_EACH (share, graph->shares) {
    const struct path_time *time = &subject->path->shares[share - graph->shares.items];
    if (is_unexplained(subject, share) && time->ns[PHASE_STEADY] > largest_ns) {
      largest = share;
      largest_ns = time->ns[PHASE_STEADY];
      finding->example = time->example;
    }
  }
  FOR_EACH (share, graph->shares) {
    if (!largest || !is_unexplained(subject, share) ||
        line_of_call(share->kind->key.before) != line_of_call(largest->kind->key.before) ||
        line_of_call(share->kind->key.after) != line_of_call(largest->kind->key.after))
      continue;
    *edit_of_share(subject->edit, share) = 0;
    ns[PHASE_STEADY] += subject->path->shares[share - graph->shares.items].ns[PHASE_STEADY];
  }
  if (largest && ns[PHASE_STEADY] >= SHORTEST_GAP_NS)
    say_between(subject, finding, largest->kind, ns);
}

static bool is_long_call(const struct subject *subject, const struct operation *operation) {
  bool is_plain_call =
      operation->key.action == ACTION_CALL || operation->key.action == ACTION_CREATE;
  bool is_slow_launch =
      operation->key.action == ACTION_KERNEL && !has_trait(operation, TRAIT_FIRST_LAUNCH);
  return (is_plain_call || is_slow_launch) && operation->key.name &&
         (double)operation->longest_call_ns >= SHORTEST_GAP_NS &&
         subject->path->operations[operation->number].ns[PHASE_STEADY] >= SHORTEST_GAP_NS;
}

static void long_calls(const struct subject *subject, struct finding *finding) {
  struct culprits calls = find_culprits(subject, is_long_call);
  if (calls.count) {
    const struct operation *main = point_at(subject, finding, &calls);
    OWNED char *calls_made = describe_count(main->count, "call", "calls");
    edit_of(subject->edit, main)->call = 0;
    SAY(finding, "The device waits while the host is in %s%s, for up to %s at a time.",
        main->function ? main->function->name : "a GPU call", at_line(finding->site).text,
        as_time(main->longest_call_ns).text);
    SHOW(finding, "its %s took %s in all", calls_made, as_time(main->call_ns).text);
  }
  culprits_free(&calls);
}

static bool is_held(const struct subject *subject, const struct operation *operation) {
  return !has_trait(operation, TRAIT_FIRST_LAUNCH) &&
         operation->longest_stall_ns >= SHORTEST_GAP_NS &&
         edit_of(subject->earlier, operation)->stall > 0;
}

static void held_commands(const struct subject *subject, struct finding *finding) {
  struct culprits held = find_culprits(subject, is_held);
  double ns = 0;
  FOR_EACH (command, held.all) {
    edit_of(subject->edit, *command)->stall = 0;
    ns += (*command)->stall_ns;
  }
  if (held.count) {
    const struct operation *main = point_at(subject, finding, &held);
    OWNED char *name = short_kernel_name(main->key.name);
    SAY(finding, "Work such as %s%s had been launched, and did not start for %s in all.", name,
        at_line(finding->site).text, as_time(whole_ns(ns)).text);
    SHOW(finding, "the longest delay was %s", as_time(whole_ns(main->longest_stall_ns)).text);
  }
  culprits_free(&held);
}

const struct detector gap_detectors[] = {
    {"idle-gaps", idle_gaps, EDITS_GRAPH | IS_WORK | MAY_REPEAT, 0,
     "Do that host work beforehand, or on another thread while the device works. To see its line, "
     "record with `gputap run`, and leave samples and lines on."},
    {"idle-gaps", long_calls, EDITS_GRAPH | IS_WORK, 0,
     "Make that call beforehand, less often, or on another thread."},
    {"idle-gaps", held_commands, EDITS_GRAPH | IS_WORK, 0,
     "Let it start at once: flush its queue, complete the event that it waits for, or give it a "
     "device that no other process is using. gputap cannot tell which of these held it."},
    {0},
};
