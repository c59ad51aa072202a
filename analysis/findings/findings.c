#include "analysis/describe.h"
#include "analysis/findings/detector.h"
#include "merge/stacks.h"
#include "support/short_names.h"

enum { WORTHWHILE_PERCENT = 2 };

void finding_show_example(const struct inquiry *inquiry, struct finding *finding,
                          const struct habit *habit) {
  OWNED char *name = short_kernel_name(or_unknown(habit->name));
  OWNED char *site = describe_site(inquiry->analysis->profile, habit->stack);
  SHOW(finding, "such as %s%s%s", name, site ? ", from " : "", site ? site : "");
}

bool finding_saves(const struct inquiry *inquiry, struct finding *finding, uint64_t ns) {
  const struct cover *busy = any_work(&inquiry->flow->device);
  uint64_t active = busy->begun ? (uint64_t)(busy->until - inquiry->flow->first_work) : 0;
  finding->saving_ns = ns;
  return ns && ns / WORTHWHILE_PERCENT >= active / 100;
}

static void free_finding(struct finding *finding) {
  free(finding->message);
  strings_free(&finding->evidence);
}

static struct finding ask(const struct detector *detector, const struct inquiry *inquiry) {
  struct finding finding = {detector->code, detector->remedy, .saving_ns = GTAP_UNKNOWN};
  detector->detect(inquiry, &finding);
  return finding;
}

static uint64_t worth(const struct finding *finding) {
  return finding->saving_ns == GTAP_UNKNOWN ? 0 : finding->saving_ns;
}

/* Ranks do alike things, so the worst one speaks for all. */
static struct finding ask_each_process(const struct detector *detector, struct inquiry inquiry) {
  const struct profile *profile = inquiry.analysis->profile;
  const struct process *culprit = NULL;
  struct finding worst = {0};
  size_t affected = 0;
  FOR_EACH (entry, profile->processes.entries) {
    inquiry.process = *entry;
    const struct process_analysis *analysed = inquiry.analysis->processes[inquiry.process->number];
    if (!analysed)
      continue;
    inquiry.flow = &analysed->flow;
    inquiry.habits = &analysed->habits;
    struct finding finding = ask(detector, &inquiry);
    bool is_worst = finding.message && (!affected++ || worth(&finding) > worth(&worst));
    free_finding(is_worst ? &worst : &finding);
    if (is_worst) {
      worst = finding;
      culprit = inquiry.process;
    }
  }
  OWNED char *who =
      culprit && profile->processes.entries.count > 1 ? describe_process(culprit) : NULL;
  if (who && affected > 1)
    SHOW(&worst, "in %s, the worst of %zu", who, affected);
  else if (who)
    SHOW(&worst, "in %s", who);
  return worst;
}

static void add_in_rank(struct findings *findings, struct finding finding) {
  if (!finding.message) {
    free_finding(&finding);
    return;
  }
  APPEND(*findings, finding);
  for (size_t at = findings->count - 1; at && worth(&findings->items[at - 1]) < worth(&finding);
       at--) {
    findings->items[at] = findings->items[at - 1];
    findings->items[at - 1] = finding;
  }
}

struct findings findings_detect(const struct analysis *analysis, const struct totals *totals) {
  struct findings findings = {0};
  struct inquiry inquiry = {analysis, totals, .process = NULL};
  for (const struct detector *detector = pace_detectors; !totals->counted && detector->code;
       detector++)
    add_in_rank(&findings, ask_each_process(detector, inquiry));
  for (const struct detector *detector = profile_detectors; detector->code; detector++)
    add_in_rank(&findings, ask(detector, &inquiry));
  for (const struct detector *detector = resource_detectors; detector->code; detector++)
    add_in_rank(&findings, ask_each_process(detector, inquiry));
  return findings;
}

void findings_free(struct findings *findings) {
  FOR_EACH (finding, *findings)
    free_finding(finding);
  free(findings->items);
}
