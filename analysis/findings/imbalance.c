/* The finding that ranks or devices have uneven amounts of work. */
#include "analysis/describe.h"
#include "analysis/findings/detector.h"

#include <inttypes.h>

enum { UNEVEN_PERCENT = 120, NOTICEABLE_NS = NS_PER_MS };

struct spread {
  uint64_t count;
  uint64_t total;
  uint64_t least;
  uint64_t most;
  const void *idlest;
  const void *busiest;
};

static void spread_add(struct spread *spread, const void *who, uint64_t ns) {
  if (!spread->count || ns < spread->least) {
    spread->least = ns;
    spread->idlest = who;
  }
  if (!spread->count++ || ns > spread->most) {
    spread->most = ns;
    spread->busiest = who;
  }
  spread->total += ns;
}

static bool is_uneven(const struct spread *spread, struct finding *finding) {
  uint64_t mean = spread->count ? spread->total / spread->count : 0;
  finding->saving_ns = spread->most - mean;
  return spread->most / UNEVEN_PERCENT > mean / 100 && finding->saving_ns > NOTICEABLE_NS;
}

/* Communication is left out, since the ranks with less work spend the difference waiting in it. */
static struct spread spread_over_ranks(const struct analysis *analysis) {
  struct rank_work {
    uint64_t rank;
    const struct process *process; /* its first that computes */
    uint64_t ns;
  };
  struct index ranks = {0};
  FOR_EACH (entry, analysis->profile->processes.entries) {
    const struct process *process = *entry;
    const struct process_timing *timing = analysis->timing.processes[process->number];
    uint64_t compute_ns = timing ? exposed_ns(&timing->device, WORK_COMPUTE) : 0;
    if (process->latest->rank == GTAP_UNKNOWN || !compute_ns)
      continue;
    struct rank_work *work =
        index_entry(&ranks, &process->latest->rank, sizeof work->rank, sizeof *work);
    work->process = work->process ? work->process : process;
    work->ns += compute_ns;
  }
  struct spread spread = {0};
  FOR_EACH (entry, ranks.entries) {
    const struct rank_work *work = *entry;
    spread_add(&spread, work->process, work->ns);
  }
  index_free(&ranks);
  return spread;
}

static struct spread spread_over_devices(const struct subject *subject) {
  struct spread spread = {0};
  FOR_EACH (entry, subject->analysis->profile->devices.entries) {
    const struct device *device = *entry;
    const struct device_totals *use = &subject->totals->devices[device->number];
    if (use->kernel_ns)
      spread_add(&spread, device, use->kernel_ns);
  }
  return spread;
}

/* Gives the graph's rank, or each of its devices, the mean amount of work. */
static void even_out(const struct subject *subject, const struct spread *spread, bool of_ranks) {
  double mean_ns = (double)spread->total / (double)spread->count;
  FOR_EACH_OPERATION (operation, subject->graph) {
    const struct device *device = operation->key.device;
    if (operation->key.action != ACTION_KERNEL || !device)
      continue;
    uint64_t own_ns = of_ranks ? spread->most : subject->totals->devices[device->number].kernel_ns;
    if (own_ns && (!of_ranks || subject->process == spread->busiest))
      edit_of(subject->edit, operation)->device *= mean_ns / (double)own_ns;
  }
}

static void imbalance(const struct subject *subject, struct finding *finding) {
  /* Nothing in one run waits for another run. */
  if (subject->analysis->profile->runs.count > 1 || subject->analysis->timing.split.between_runs_ns)
    return;
  struct spread spread = spread_over_ranks(subject->analysis);
  bool of_ranks = spread.count > 1;
  if (!of_ranks)
    spread = spread_over_devices(subject);
  if (!is_uneven(&spread, finding))
    return;
  if (subject->graph)
    even_out(subject, &spread, of_ranks);
  OWNED char *busiest = of_ranks ? describe_process(spread.busiest)
                                 : describe_group(&(struct row_key){.device = spread.busiest});
  OWNED char *idlest = of_ranks ? describe_process(spread.idlest)
                                : describe_group(&(struct row_key){.device = spread.idlest});
  SAY(finding,
      "The work is uneven over %" PRIu64 " %s: the busiest computes for %s, and the mean is %s.",
      spread.count, of_ranks ? "ranks" : "devices", as_time(spread.most).text,
      as_time(spread.total / spread.count).text);
  SHOW(finding, "most: %s", busiest);
  SHOW(finding, "least: %s, with %s", idlest, as_time(spread.least).text);
}

const struct detector imbalance_detectors[] = {
    {"imbalance", imbalance, ASKS_PROFILE | EDITS_GRAPH | IS_NEWS,
     MISSING_COMMANDS | MISSING_STRETCHES,
     "Share the work out evenly, since the others wait for the busiest."},
    {0},
};
