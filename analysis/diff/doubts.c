#include "analysis/diff/doubts.h"

#include "analysis/diff/soundness.h"
#include "support/units.h"

#include <math.h>

struct mishap {
  const char *text;
  bool is_on[SIDES];
};

/* Runs that left out the same launches by the same options still have totals that compare. */
static void take_scope(struct doubts *doubts, const struct analysis *analysis) {
  static const char *const options[] = {"kernels", "exclude-kernels", "launch-skip", "launch-count",
                                        "capture-range"};
  const unsigned by_chance =
      1U << OMITTED_BY_PAUSE | 1U << OMITTED_BY_TIME | 1U << OMITTED_BY_OTHER_TOOL |
      1U << OMITTED_BY_FAILURE | 1U << OMITTED_BY_DROPS | 1U << OMITTED_BY_OVERWRITING |
      1U << CAUSE_UNSEEN_COMMANDS | 1U << CAUSE_DROPS_AT_UNKNOWN_TIMES | 1U << CAUSE_DAMAGE;
  doubts->scopes_differ |= (analysis_missing(analysis, NULL).causes & by_chance) != 0;
  FOR_EACH (process, analysis->profile->processes.entries) {
    struct text scope = {0};
    for (size_t at = 0; at < COUNT_OF(options); at++) {
      const char *value = source_setting(((const struct process *)*process)->latest, options[at]);
      text_add(&scope, "%s\n", value ? value : "");
    }
    const char *kept = intern(&doubts->strings, scope.bytes);
    doubts->scopes_differ |= doubts->scope && doubts->scope != kept;
    doubts->scope = kept;
    free(scope.bytes);
  }
}

static void note_breakage(struct doubts *doubts, const char *reason) {
  if (!doubts->why_broken)
    doubts->why_broken = must(strdup(reason));
}

static void take_faults(struct doubts *doubts, const char *input, const struct analysis *analysis,
                        const struct diagnoses *diagnoses) {
  struct missing missing = analysis_missing(analysis, NULL);
  OWNED char *causes = describe_missing(missing);
  if (missing.effects & (MISSING_COMMANDS | MISSING_STRETCHES) && !diagnoses->count)
    APPEND(doubts->warnings,
           format_text("%s is partial: not every command was recorded (%s), so its counts and "
                       "totals are not the whole run's.",
                       input, causes));
  FOR_EACH (diagnosis, *diagnoses)
    APPEND(doubts->warnings,
           format_text("%s is partial: %s (%s)", input, diagnosis->message, diagnosis->code));
  OWNED char *breakage = describe_breakage(&analysis->whole, diagnoses);
  if (!breakage)
    return;
  OWNED char *reason = format_text("%s holds a broken run: %s.", input, breakage);
  if (!diagnoses->count)
    strings_add(&doubts->warnings, reason);
  doubts->scopes_differ = true;
  note_breakage(doubts, reason);
}

static void take_mishaps(struct doubts *doubts, enum side side, const struct totals *totals) {
  struct strings texts = describe_mishaps(totals);
  FOR_EACH (text, texts) {
    const char *kept = intern(&doubts->strings, *text);
    struct mishap *mishap = index_entry(&doubts->mishaps, &kept, sizeof kept, sizeof *mishap);
    mishap->is_on[side] = true;
  }
  strings_free(&texts);
}

static void take_devices(struct doubts *doubts, enum side side, const struct totals *totals) {
  if (doubts->devices[side])
    return;
  struct strings names = {0};
  FOR_EACH (row, totals->kernels.entries)
    strings_add(&names, or_unknown(((const struct row *)*row)->key.device_name));
  strings_sort(&names);
  OWNED char *list = listed_names(&names);
  doubts->devices[side] = names.count ? intern(&doubts->strings, list) : NULL;
  strings_free(&names);
}

void doubts_add_run(struct doubts *doubts, enum side side, const char *input,
                    const struct analysis *analysis, const struct diagnoses *diagnoses) {
  const struct totals *totals = &analysis->whole;
  doubts->runs[side]++;
  take_scope(doubts, analysis);
  take_faults(doubts, input, analysis, diagnoses);
  take_mishaps(doubts, side, totals);
  take_devices(doubts, side, totals);
  clocks_add_to_mean(&analysis->clocks, &doubts->clocks[side]);
  uint64_t refused = refused_launches(totals);
  doubts->most_refused[side] = MAX(doubts->most_refused[side], refused);
  doubts->most_processes[side] =
      MAX(doubts->most_processes[side], analysis->timing.split.processes);
  doubts->serialised_runs[side] += totals->counted != 0;
}

/* Takes over the reason. */
static void doubt_equal_work(struct doubts *doubts, char *reason) {
  APPEND(doubts->warnings, reason);
  doubts->scopes_differ = true;
  note_breakage(doubts, reason);
}

void doubts_compare_mishaps(struct doubts *doubts) {
  const uint64_t *refused = doubts->most_refused;
  if (refused[BEFORE] != refused[AFTER])
    doubt_equal_work(doubts,
                     format_text("Launches that the runtime refused: %s before, and %s after.",
                                 as_count(refused[BEFORE]).text, as_count(refused[AFTER]).text));
  FOR_EACH (entry, doubts->mishaps.entries) {
    const struct mishap *mishap = *entry;
    if (mishap->is_on[BEFORE] != mishap->is_on[AFTER])
      doubt_equal_work(doubts, format_text("%s on the %s side only.", mishap->text,
                                           mishap->is_on[BEFORE] ? "first" : "second"));
  }
}

static void warn_of_clocks(struct doubts *doubts) {
  const double most_share = 0.05;
  double before = level_mean(&doubts->clocks[BEFORE]);
  double after = level_mean(&doubts->clocks[AFTER]);
  if (fabs(after - before) > most_share * before)
    APPEND(doubts->warnings,
           format_text("The devices ran at different clocks, %.0f MHz and %.0f MHz on average, "
                       "which changes the kernels' times.",
                       before, after));
}

static void warn_of_weak_evidence(struct doubts *doubts) {
  if (doubts->runs[BEFORE] + doubts->runs[AFTER] == SIDES)
    strings_add(
        &doubts->warnings,
        "One run a side proves little: it cannot show how much runs differ, so changes under 5% "
        "count as noise, and larger ones may be noise too. Give each side three runs or more.");
  if (doubts->scopes_differ)
    strings_add(&doubts->warnings, "The runs may not have recorded the same part of the "
                                   "program, so only medians are compared.");
  const char *const *devices = doubts->devices;
  if (devices[BEFORE] && devices[AFTER] && devices[BEFORE] != devices[AFTER])
    APPEND(doubts->warnings, format_text("The sides ran on different devices: %s, and %s.",
                                         devices[BEFORE], devices[AFTER]));
  bool before = doubts->serialised_runs[BEFORE];
  if (before == (doubts->serialised_runs[AFTER] != 0))
    return;
  OWNED char *reason =
      format_text("Only the %s side was recorded with counters, which run kernels one at a "
                  "time. Its times are not comparable.",
                  before ? "first" : "second");
  strings_add(&doubts->warnings, reason);
  doubts->why_other_times = must(strdup(reason));
}

void doubts_conclude(struct doubts *doubts) {
  warn_of_weak_evidence(doubts);
  warn_of_clocks(doubts);
  const uint64_t *processes = doubts->most_processes;
  if (processes[BEFORE] && processes[AFTER] && processes[BEFORE] != processes[AFTER])
    APPEND(doubts->warnings,
           format_text("Processes that gave a device work: %s before, and %s after. Counts and "
                       "totals are sums over them.",
                       as_count(processes[BEFORE]).text, as_count(processes[AFTER]).text));
}

void doubts_free(struct doubts *doubts) {
  strings_free(&doubts->warnings);
  free(doubts->why_broken);
  free(doubts->why_other_times);
  index_free(&doubts->mishaps);
  index_free(&doubts->strings);
}
