/* The finding that a step has become slower for good, and what grew. */
#include "analysis/findings/detector.h"
#include "support/short_names.h"

enum { FEWEST_STEPS_TO_JUDGE = 16 };

/* A kernel or a kind of transfer, or the host's time on one line. */
struct growth {
  struct growth_key {
    const char *name;
    const struct own_line *line;
  } key;
  const struct own_line *site;
  double ns[2];        /* before the change, and after */
  double device_ns[2]; /* of that time; the rest went by before it started */
  double counts[2];
  double more_ns; /* in a step */
};

static struct growth *growth_of(struct index *growths, const char *name,
                                const struct own_line *line) {
  struct growth_key key = {name, name ? NULL : line};
  struct growth *growth = index_entry(growths, &key, sizeof key, sizeof *growth);
  growth->site = line;
  return growth;
}

static struct growth *growth_of_operation(struct index *growths,
                                          const struct operation *operation) {
  return growth_of(growths, operation->key.name ? operation->key.name : "", operation->place.line);
}

struct early_and_late {
  double ns[2];
  double device_ns[2];
  double counts[2];
};

static void sum_nodes(const struct subject *subject, const struct step_change *change,
                      struct index *growths) {
  const struct wait_graph *graph = subject->graph;
  struct early_and_late *operations =
      must(calloc(graph->operations.entries.count + 1, sizeof *operations));
  struct early_and_late *stretches =
      must(calloc(graph->stretches.entries.count + 1, sizeof *stretches));
  bool is_late = false;
  for (size_t at = graph->first_steady; at < graph->nodes.count; at++) {
    const struct graph_node *node = &graph->nodes.items[at];
    if (node->phase != PHASE_STEADY)
      break;
    bool follows_start_up = at == graph->first_steady;
    stretches[node->stretch].ns[is_late] += follows_start_up ? 0 : node->stretch_ns * node->weight;
    is_late |= node->is_command && node->start >= change->start;
    double before_start_ns = follows_start_up ? 0 : node->call_ns + node->stall_ns;
    operations[node->operation].ns[is_late] += (before_start_ns + node->device_ns) * node->weight;
    operations[node->operation].device_ns[is_late] += node->device_ns * node->weight;
    operations[node->operation].counts[is_late] += node->weight;
  }
  for (size_t late = 0; late < 2; late++) {
    FOR_EACH_OPERATION (operation, graph) {
      struct growth *growth = growth_of_operation(growths, operation);
      growth->ns[late] += operations[operation->number].ns[late];
      growth->device_ns[late] += operations[operation->number].device_ns[late];
      growth->counts[late] += operations[operation->number].counts[late];
    }
    FOR_EACH (share, graph->shares)
      growth_of(growths, NULL, share->place.line)->ns[late] +=
          stretches[share->kind->number].ns[late] * share->fraction;
  }
  free(operations);
  free(stretches);
}

/* What is left of it, if it had stayed as it was. */
static double part_without_growth(const struct step_change *change, const struct growth *growth) {
  double total_ns = growth->ns[0] + growth->ns[1];
  return growth->more_ns > 0 ? MAX(1 - growth->more_ns * (double)change->steps_after / total_ns, 0)
                             : 1;
}

static void undo_growth(const struct subject *subject, const struct step_change *change,
                        struct index *growths) {
  FOR_EACH_OPERATION (operation, subject->graph) {
    double left = part_without_growth(change, growth_of_operation(growths, operation));
    if (operation->steady_count > 0 && left < 1)
      edit_scale(subject->edit, operation, MAX(left, 1e-9));
  }
  FOR_EACH (share, subject->graph->shares)
    if (2 * share->kind->steady_ns > (double)share->kind->ns)
      *edit_of_share(subject->edit, share) *=
          part_without_growth(change, growth_of(growths, NULL, share->place.line));
}

static double more_in_a_step(const struct step_change *change, const double ns[2]) {
  return ns[1] / (double)change->steps_after - ns[0] / (double)change->steps_before;
}

static bool starts_later(const struct step_change *change, const struct growth *growth) {
  return growth->device_ns[1] > 0 &&
         2 * more_in_a_step(change, growth->device_ns) < growth->more_ns;
}

static char *describe_growth(const struct step_change *change, const struct growth *growth) {
  const double steps[2] = {(double)change->steps_before, (double)change->steps_after};
  OWNED char *name = growth->key.name ? short_kernel_name(growth->key.name) : NULL;
  OWNED char *site = growth->site && !name ? describe_own_site(growth->site) : NULL;
  struct text text = {0};
  double ns[2] = {growth->ns[0], growth->ns[1]};
  if (starts_later(change, growth)) {
    text_add(&text, "the time to launch and start ");
    for (size_t late = 0; late < 2; late++)
      ns[late] -= growth->device_ns[late];
  }
  if (name)
    text_add(&text, "%s%s", name, at_line(growth->site).text);
  else
    text_add(&text, "the host's time%s%s", site ? " in " : "", site ? site : "");
  text_add(&text, ", from %s to %s a step on average", as_time(whole_ns(ns[0] / steps[0])).text,
           as_time(whole_ns(ns[1] / steps[1])).text);
  if (growth->counts[1] / steps[1] > 1.2 * growth->counts[0] / steps[0])
    text_add(&text, ", as it came more often");
  return text_take(&text);
}

/* The kernel with most launches, if there are few steps, or none and it has nearly all launches. */
static const struct operation *kernel_of_inner_loop(const struct subject *subject) {
  const struct operation *commonest = NULL;
  uint64_t launches = 0;
  FOR_EACH_OPERATION (operation, subject->graph) {
    if (operation->key.action != ACTION_KERNEL)
      continue;
    launches += operation->count;
    commonest = !commonest || operation->count > commonest->count ? operation : commonest;
  }
  if (!commonest || is_sampled(subject->graph))
    return NULL;
  bool is_inner = subject->steps ? subject->steps->count < FEWEST_STEPS_TO_JUDGE
                                 : commonest->count >= launches - launches / 10;
  return is_inner ? commonest : NULL;
}

/* Too few steps show no change, so the time from one launch of a kernel to the next stands in. Only
 * a gradual one counts, since a jump may be where the program goes on to other work. */
static struct step_change change_between_launches(const struct wait_graph *graph,
                                                  const struct operation *kernel) {
  struct step_series series = {0};
  struct step step = {0};
  FOR_EACH (node, graph->nodes) {
    if (node->operation != kernel->number || node->phase != PHASE_STEADY)
      continue;
    step.ns = (uint64_t)MAX(node->start - step.start, 0);
    if (step.number)
      step_series_add(&series, &step);
    step = (struct step){.number = step.number + 1, .start = node->start};
  }
  struct step_change change = step_series_change(&series, 0);
  step_series_free(&series);
  return change.is_gradual ? change : (struct step_change){0};
}

/* Other load on the machine can slow a program a little for a while. */
static bool is_clear(const struct step_change *change) {
  const double long_ns = 30.0 * NS_PER_SECOND;
  return (double)change->after_ns >= 1.4 * (double)change->before_ns ||
         (double)change->after_ns * (double)change->steps_after >= long_ns;
}

/* A program may go on to a phase with longer steps, and nothing would be gained there. */
static bool may_be_meant(const struct step_change *change) {
  return !change->is_gradual && change->after_ns < 2 * change->before_ns;
}

static const struct growth *largest_growth(const struct step_change *change,
                                           const struct index *growths) {
  const struct growth *most = NULL;
  FOR_EACH (entry, growths->entries) {
    struct growth *growth = *entry;
    growth->more_ns = more_in_a_step(change, growth->ns);
    most = !most || growth->more_ns > most->more_ns ? growth : most;
  }
  bool explains = most && 10 * most->more_ns > (double)change->after_ns - (double)change->before_ns;
  return explains ? most : NULL;
}

/* `kernel` is NULL if the change is one of the program's steps. */
static void say_change(struct finding *finding, const struct step_change *change,
                       const struct operation *kernel, const struct growth *most) {
  OWNED char *name = kernel ? short_kernel_name(kernel->key.name) : NULL;
  OWNED char *grown = most ? describe_growth(change, most) : NULL;
  struct text text = {0};
  text_add(&text, "The step");
  if (name)
    text_add(&text, " from one launch of %s to the next", name);
  text_add(&text, " became slower %s step %s, from %s to %s%s.",
           change->is_gradual ? "bit by bit after" : "for good at", as_count(change->number).text,
           as_time(change->before_ns).text, as_time(change->after_ns).text,
           change->is_gradual ? " at the end" : "");
  if (grown)
    text_add(&text, " What grew most is %s.", grown);
  finding->message = text_take(&text);
  SHOW(finding, "%s steps came before the change, and %s after it",
       as_count(change->steps_before).text, as_count(change->steps_after).text);
}

static void slow_down(const struct subject *subject, struct finding *finding) {
  struct step_change change = subject->steps ? subject->steps->change : (struct step_change){0};
  const struct operation *kernel = change.number ? NULL : kernel_of_inner_loop(subject);
  if (kernel)
    change = change_between_launches(subject->graph, kernel);
  if (!change.number || !change.steps_before || !change.steps_after)
    return;
  struct index growths = {0};
  sum_nodes(subject, &change, &growths);
  const struct growth *most = largest_growth(&change, &growths);
  finding->is_minor = !is_clear(&change);
  if (most && !finding->is_minor && !may_be_meant(&change))
    undo_growth(subject, &change, &growths);
  finding->site = most ? most->site : NULL;
  finding->example =
      (struct interval){change.start, change.start + timeline_clamp((double)change.after_ns)};
  say_change(finding, &change, kernel, most);
  if (most && starts_later(&change, most))
    finding->remedy = "Its time on the device is not what grew. Look for other processes that "
                      "began to use the device or the cores then.";
  index_free(&growths);
}

const struct detector slow_down_detectors[] = {
    {"slow-down", slow_down, EDITS_GRAPH | IS_NEWS | IS_CAUSE, 0,
     "Unless that is meant, look there for data or a list that grows, or for a setting that "
     "changes at that step."},
    {0},
};
