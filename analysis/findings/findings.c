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

/* Processes that run side by side cannot all gain, so one speaks for all. That is the main one,
 * unless another has more to gain, and enough to matter to the main one's time. */
static struct findings search_graphs(const struct analysis *analysis) {
  struct findings best = {0};
  double to_beat = 0;
  for (size_t at = 0; at < analysis->model.count; at++) {
    const struct wait_graph *graph = &analysis->model.kept[at]->graph;
    if (!can_replay(analysis, graph))
      continue;
    struct findings findings = search_graph(analysis, graph);
    if (best.graph && worth_of(&findings) <= MAX(to_beat, worth_of(&best))) {
      findings_free(&findings);
      continue;
    }
    to_beat = best.graph ? to_beat : (double)(graph->steady.end - graph->steady.start) / 10;
    findings_free(&best);
    best = findings;
  }
  FOR_EACH (finding, best)
    if (strcmp(finding->code, "late-rank") != 0 && strcmp(finding->code, "imbalance") != 0)
      name_process(analysis, finding, best.graph->process, 1);
  return best;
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
