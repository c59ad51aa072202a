#include "analysis/findings/findings.h"

#include "analysis/describe.h"

/* Whether a replay of the graph would be true to the program. */
static bool can_replay(const struct analysis *analysis, const struct wait_graph *graph) {
  unsigned effects = analysis_missing(analysis, graph->process).effects;
  return analysis->timing.processes[graph->process->number] && graph->first_steady &&
         !(effects & (MISSING_COMMANDS | MISSING_OVERLAP)) &&
         (graph->waits || !(effects & MISSING_CALLS));
}

/* A late rank explains what the other ranks' graphs show, so it counts twice. */
static double worth_of(const struct findings *findings) {
  double ns = 0;
  FOR_EACH (finding, *findings)
    if (finding->saving_ns != GTAP_UNKNOWN)
      ns += (double)finding->saving_ns * (strcmp(finding->code, "late-rank") == 0 ? 2 : 1);
  return ns;
}

static void name_process(const struct analysis *analysis, struct finding *finding,
                         const struct process *process, size_t affected) {
  if (analysis->profile->processes.entries.count < 2)
    return;
  OWNED char *who = describe_process(process);
  if (affected > 1)
    SHOW(finding, "in %s, one of %zu", who, affected);
  else
    SHOW(finding, "in %s", who);
}

static bool is_about_ranks(const struct finding *finding) {
  return strcmp(finding->code, "late-rank") == 0 || strcmp(finding->code, "imbalance") == 0;
}

static bool ran_beside(const struct wait_graph *a, const struct wait_graph *b) {
  return a->process->key.machine != b->process->key.machine ||
         (a->life.start < b->life.end && b->life.start < a->life.end);
}

/* A process that ran before or after the others has time of its own to gain. */
static void add_gains_of(const struct analysis *analysis, struct findings *all,
                         struct findings *own) {
  FOR_EACH (finding, *own) {
    if (finding->saving_ns == GTAP_UNKNOWN || is_listed(all, finding) || is_about_ranks(finding))
      continue;
    name_process(analysis, finding, own->graph->process, 1);
    APPEND(*all, *finding);
    *finding = (struct finding){0};
  }
}

/* The first, unless another has more to gain, and enough to matter beside the first one's time. */
static size_t main_one(const struct findings *each, size_t count) {
  size_t main = 0;
  double to_beat = (double)(each->graph->steady.end - each->graph->steady.start) / 10;
  for (size_t at = 1; at < count; at++)
    if (worth_of(&each[at]) > MAX(to_beat, worth_of(&each[main])))
      main = at;
  return main;
}

/* Processes that run side by side cannot all gain, so one of them speaks for all. */
static struct findings search_graphs(const struct analysis *analysis) {
  struct findings each[MOST_GRAPHS];
  size_t count = 0;
  for (size_t at = 0; at < analysis->model.count; at++)
    if (can_replay(analysis, &analysis->model.kept[at]->graph))
      each[count++] = search_graph(analysis, &analysis->model.kept[at]->graph);
  if (!count)
    return (struct findings){0};
  size_t main = main_one(each, count);
  struct findings all = each[main];
  FOR_EACH (finding, all)
    if (!is_about_ranks(finding))
      name_process(analysis, finding, all.graph->process, 1);
  for (size_t at = 0; at < count; at++) {
    bool is_alone = true;
    for (size_t other = 0; other < count; other++)
      is_alone &= other == at || !ran_beside(each[at].graph, each[other].graph);
    if (at != main && is_alone)
      add_gains_of(analysis, &all, &each[at]);
    if (at != main)
      findings_free(&each[at]);
  }
  return all;
}

/* Ranks do alike things, so the first speaks for all. */
static struct finding ask_each_process(const struct detector *detector, struct subject subject) {
  const struct process *culprit = NULL;
  struct finding first = {0};
  size_t affected = 0;
  FOR_EACH (entry, subject.analysis->profile->processes.entries) {
    subject.process = *entry;
    if (!subject.analysis->timing.processes[subject.process->number])
      continue;
    struct finding finding = ask_detector(detector, &subject);
    if (finding.message && !affected++) {
      first = finding;
      culprit = subject.process;
    } else {
      finding_free(&finding);
    }
  }
  if (culprit)
    name_process(subject.analysis, &first, culprit, affected);
  return first;
}

static void put_minor_last(struct findings *findings) {
  for (size_t next = 1; next < findings->count; next++) {
    struct finding moving = findings->items[next];
    size_t at = next;
    for (; at && findings->items[at - 1].is_minor && !moving.is_minor; at--)
      findings->items[at] = findings->items[at - 1];
    findings->items[at] = moving;
  }
}

struct findings findings_detect(const struct analysis *analysis) {
  struct findings findings = search_graphs(analysis);
  struct subject subject = {analysis, &analysis->whole, .process = NULL};
  const struct detector *detector = NULL;
  for (size_t at = 0; (detector = detector_at(at)); at++) {
    struct finding finding = {0};
    if (detector->traits & ASKS_PROCESS)
      finding = ask_each_process(detector, subject);
    else if (detector->traits & ASKS_PROFILE && !(detector->traits & EDITS_GRAPH && findings.graph))
      finding = ask_detector(detector, &subject);
    if (finding.message)
      APPEND(findings, finding);
    else
      finding_free(&finding);
  }
  put_minor_last(&findings);
  return findings;
}
