#include "analysis/findings/search.h"

#include "analysis/findings/shared_cores.h"

enum { MOST_ROUNDS = 6 };

/* What a gain must reach. The shares are of the steady state, or else of the whole run. */
static const double first_share = 0.1;
static const double later_share = 0.03;
static const double minor_share = 0.02;
static const double least_share_of_run = 0.01;
static const double least_ns = NS_PER_MS;
static const double least_outside_steps_ns = 100 * NS_PER_MS;
/* Any program compiles and prepares, so that has to dominate the run. */
static const double share_of_work_done_once = 0.5;
static const double least_work_done_once_ns = NS_PER_SECOND;

struct proposal {
  struct finding finding;
  double gain_ns[PHASE_COUNT];
  double sharing_ns; /* it lessens the promise, but the fault is no smaller for that */
};

/* A detector that edits the graph. */
struct candidate {
  const struct detector *detector;
  struct proposal proposal; /* of the latest round */
  bool is_done;
};

struct edit_search {
  struct subject subject;
  struct replay replay;
  struct edit taken;
  struct edit trial;
  struct edit best;
  double whole_ns[PHASE_COUNT]; /* without any edit, and without what was not recorded */
  double device_ns;             /* on the path, without any edit */
  double step_ns;               /* after the findings so far */
  bool has_steady_finding;
  ARRAY(struct candidate) candidates;
  struct findings findings;
};

const struct detector *detector_at(size_t place) {
  static const struct detector *const tables[] = {
      late_rank_detectors,  imbalance_detectors, slow_down_detectors, launch_detectors,
      round_trip_detectors, transfer_detectors,  build_detectors,     object_detectors,
      host_detectors,       gap_detectors,       memory_detectors,    clock_detectors,
      profile_detectors};
  for (size_t table = 0; table < COUNT_OF(tables); table++)
    for (const struct detector *detector = tables[table]; detector->code; detector++)
      if (!place--)
        return detector;
  return NULL;
}

struct finding ask_detector(const struct detector *detector, const struct subject *subject) {
  struct finding finding = {detector->code, detector->remedy,
                            .is_minor = detector->traits & IS_LINT, .saving_ns = GTAP_UNKNOWN,
                            .step_saving_ns = GTAP_UNKNOWN};
  const struct process *process = detector->traits & ASKS_PROFILE ? NULL : subject->process;
  if (!(analysis_missing(subject->analysis, process).effects & detector->withheld_by))
    detector->detect(subject, &finding);
  return finding;
}

void finding_free(struct finding *finding) {
  free(finding->message);
  strings_free(&finding->evidence);
  *finding = (struct finding){0};
}

void findings_free(struct findings *findings) {
  FOR_EACH (finding, *findings)
    finding_free(finding);
  free(findings->items);
}

static bool is_steady(const struct proposal *proposal) {
  return 2 * proposal->gain_ns[PHASE_STEADY] >= total_of_phases(proposal->gain_ns);
}

/* Without steps the whole run is judged, so work that leaves the device little to do counts. */
static bool is_enough_for_once(const struct edit_search *search, const struct detector *detector,
                               double gain_ns) {
  double run_ns = total_of_phases(search->whole_ns);
  if (!search->subject.steps && !(detector->traits & IS_DONE_ONCE) &&
      search->device_ns < run_ns / 3)
    return gain_ns >= 2 * first_share * run_ns && gain_ns >= 2 * least_outside_steps_ns;
  return gain_ns >= share_of_work_done_once * run_ns && gain_ns >= least_work_done_once_ns;
}

static bool is_worthwhile(const struct edit_search *search, const struct detector *detector,
                          const struct proposal *proposal) {
  double gain_ns = total_of_phases(proposal->gain_ns);
  double run_ns = total_of_phases(search->whole_ns);
  bool is_once = !is_steady(proposal) || detector->traits & IS_DONE_ONCE;
  if (is_once && detector->traits & IS_WORK && !proposal->finding.is_in_loop)
    return is_enough_for_once(search, detector, gain_ns);
  if (is_once)
    return gain_ns >= first_share * run_ns && gain_ns >= least_outside_steps_ns;
  double share = search->has_steady_finding ? later_share : first_share;
  return proposal->gain_ns[PHASE_STEADY] >= share * search->whole_ns[PHASE_STEADY] &&
         gain_ns >= MAX(least_share_of_run * run_ns, least_ns);
}

/* A real run has more steps than one for profiling, and a cache that this one filled. */
static double score_of(const struct edit_search *search, const struct detector *detector,
                       const struct proposal *proposal) {
  double gain_ns = total_of_phases(proposal->gain_ns);
  if (detector->traits & IS_DONE_ONCE && search->subject.steps)
    return 0.2 * gain_ns;
  return gain_ns * (detector->traits & IS_CAUSE ? 1.6 : detector->traits & IS_EASY ? 1.1 : 1);
}

static struct proposal propose(struct edit_search *search, const struct detector *detector,
                               const double before_ns[PHASE_COUNT]) {
  edit_copy(&search->trial, &search->taken);
  struct proposal proposal = {ask_detector(detector, &search->subject), {0}, 0};
  if (!proposal.finding.message)
    return proposal;
  replay_run(&search->replay, &search->trial);
  for (size_t phase = 0; phase < PHASE_COUNT; phase++)
    proposal.gain_ns[phase] = before_ns[phase] - search->replay.phase_ns[phase];
  if (detector->traits & OVERLAPS)
    proposal.sharing_ns = cost_of_sharing_cores(&search->subject, &search->replay);
  proposal.finding.is_start_up = proposal.gain_ns[PHASE_START_UP] >
                                 proposal.gain_ns[PHASE_STEADY] + proposal.gain_ns[PHASE_ENDING];
  return proposal;
}

static void take(struct edit_search *search, struct candidate *candidate) {
  struct proposal *proposal = &candidate->proposal;
  const struct steps *steps = search->subject.steps;
  proposal->gain_ns[PHASE_STEADY] -= proposal->sharing_ns;
  proposal->finding.saving_ns = whole_ns(total_of_phases(proposal->gain_ns));
  proposal->finding.step_saving_ns =
      steps && is_steady(proposal)
          ? whole_ns(time_of_a_step(steps, proposal->gain_ns[PHASE_STEADY]))
          : GTAP_UNKNOWN;
  proposal->finding.run_ns = total_of_phases(search->whole_ns);
  proposal->finding.follows_others = search->findings.count;
  proposal->finding.step_ns[0] = search->step_ns;
  search->step_ns -= steps ? time_of_a_step(steps, proposal->gain_ns[PHASE_STEADY]) : 0;
  proposal->finding.step_ns[1] = search->step_ns;
  search->has_steady_finding |= is_steady(proposal);
  candidate->is_done = !(candidate->detector->traits & MAY_REPEAT);
  APPEND(search->findings, proposal->finding);
  *proposal = (struct proposal){0};
  edit_copy(&search->taken, &search->best);
}

static void note_whole_run(struct edit_search *search, const struct critical_path *path) {
  for (size_t phase = 0; phase < PHASE_COUNT; phase++)
    search->whole_ns[phase] =
        search->replay.phase_ns[phase] - path->parts[phase][PATH_NOT_RECORDED];
  for (enum path_part part = PATH_KERNELS; part <= PATH_COMMUNICATION; part++)
    search->device_ns += path_part_ns(path, part);
  if (search->subject.steps)
    search->step_ns = time_of_a_step(search->subject.steps, search->whole_ns[PHASE_STEADY]);
}

/* False if it found nothing to take. */
static bool run_round(struct edit_search *search, bool is_first) {
  replay_run(&search->replay, &search->taken);
  struct critical_path path = critical_path_of(&search->replay, &search->taken);
  double before_ns[PHASE_COUNT];
  memcpy(before_ns, search->replay.phase_ns, sizeof before_ns);
  if (is_first)
    note_whole_run(search, &path);
  search->subject.path = &path;
  struct candidate *best = NULL;
  double best_score = 0;
  FOR_EACH (candidate, search->candidates) {
    const struct detector *detector = candidate->detector;
    struct proposal *proposal = &candidate->proposal;
    if (candidate->is_done)
      continue;
    finding_free(&proposal->finding);
    *proposal = propose(search, detector, before_ns);
    if (is_worthwhile(search, detector, proposal) &&
        score_of(search, detector, proposal) > best_score) {
      best = candidate;
      best_score = score_of(search, detector, proposal);
      edit_copy(&search->best, &search->trial);
    }
  }
  search->subject.path = NULL;
  critical_path_free(&path);
  if (best)
    take(search, best);
  return best;
}

bool is_listed(const struct findings *findings, const struct finding *finding) {
  FOR_EACH (listed, *findings)
    if (finding->code && strcmp(listed->code, finding->code) == 0 && listed->site == finding->site)
      return true;
  return false;
}

/* What was proposed and not taken promises nothing. */
static void keep_the_rest(struct edit_search *search) {
  FOR_EACH (candidate, search->candidates) {
    const struct detector *detector = candidate->detector;
    struct proposal *proposal = &candidate->proposal;
    bool is_noticeable =
        is_steady(proposal) &&
        proposal->gain_ns[PHASE_STEADY] >= MAX(minor_share * search->whole_ns[PHASE_STEADY], 1);
    is_noticeable &= !is_listed(&search->findings, &proposal->finding);
    proposal->finding.is_minor |= !(detector->traits & IS_NEWS);
    proposal->finding.saving_ns = GTAP_UNKNOWN;
    if (proposal->finding.message && (is_noticeable || detector->traits & (IS_NEWS | IS_WASTE)))
      APPEND(search->findings, proposal->finding);
    else
      finding_free(&proposal->finding);
  }
}

struct findings search_graph(const struct analysis *analysis, const struct wait_graph *graph) {
  struct edit_search search = {.replay = replay_create(graph),
                               .taken = edit_create(graph),
                               .trial = edit_create(graph),
                               .best = edit_create(graph),
                               .findings = {.graph = graph}};
  search.subject = (struct subject){.analysis = analysis,
                                    .totals = &analysis->whole,
                                    .process = graph->process,
                                    .graph = graph,
                                    .steps = graph->steps,
                                    .earlier = &search.taken,
                                    .edit = &search.trial};
  const struct detector *detector = NULL;
  for (size_t at = 0; (detector = detector_at(at)); at++)
    if (detector->traits & EDITS_GRAPH)
      APPEND(search.candidates, (struct candidate){.detector = detector});
  for (size_t round = 0; round < MOST_ROUNDS && run_round(&search, !round);)
    round++;
  keep_the_rest(&search);
  free(search.candidates.items);
  replay_free(&search.replay);
  edit_free(&search.taken);
  edit_free(&search.trial);
  edit_free(&search.best);
  return search.findings;
}
