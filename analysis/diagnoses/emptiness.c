/* Diagnoses for a profile in which no kernel was timed. */
#include "analysis/describe.h"
#include "analysis/diagnoses/evidence.h"
#include "analysis/diagnoses/explain.h"
#include "base/plain_name.h"
#include "base/spelling.h"
#include "support/quoting.h"

enum { LOG_LINES_SHOWN = 12, NAMES_SUGGESTED = 3 };

static bool explain_builds(const struct explanation *explanation) {
  const struct build *first = NULL;
  uint64_t failed = 0;
  FOR_EACH (entry, explanation->totals->builds.entries) {
    const struct build *build = *entry;
    if (!build->key.status || was_got_over(explanation->totals, build->last))
      continue;
    first = first ? first : build;
    failed += build->count;
  }
  if (!first)
    return false;
  OWNED char *count = describe_count(failed, "build failed", "builds failed, the first");
  OWNED char *status = describe_status(first->key.api, first->key.status);
  OWNED char *who = describe_process(first->first.source->process);
  struct diagnosis *diagnosis = DIAGNOSE(explanation->diagnoses, BUILD_FAILED, count, status, who);
  if (first->key.options && *first->key.options)
    diagnosis_add_evidence(diagnosis, "options: %s", first->key.options);
  diagnosis_add_lines(diagnosis,
                      first->key.log && *first->key.log ? first->key.log : "the driver gave no log",
                      LOG_LINES_SHOWN);
  return true;
}

/* "name = value" for those of `names` that the run was recorded with. */
static char *settings_among(const struct profile *profile, const char *const *names) {
  struct text text = {0};
  for (; *names; names++) {
    const char *value = NULL;
    FOR_EACH (source, profile->sources)
      value = value ? value : source_setting(*source, *names);
    if (value) {
      text_separate(&text, ", ");
      text_add(&text, "%s = %s", *names, value);
    }
  }
  return text.bytes;
}

/* As a filter takes them. */
static struct strings launched_kernels(const struct profile *profile) {
  struct strings names = {0};
  FOR_EACH (source, profile->sources) {
    MAP_FOR_EACH (entry, &(*source)->kernels) {
      const struct kernel *kernel = entry->value;
      OWNED char *plain = plain_name_of(kernel->symbol);
      strings_add(&names, plain ? plain : kernel->symbol);
    }
  }
  strings_sort(&names);
  return names;
}

/* Empties the names that it uses. */
static char *nearest_names(struct strings *names, const char *pattern) {
  struct text text = {0};
  for (size_t shown = 0; shown < MIN(names->count, NAMES_SUGGESTED); shown++) {
    struct suggestion suggestion = {.typed = pattern};
    FOR_EACH (name, *names)
      if (**name)
        suggestion_consider(&suggestion, *name);
    if (!suggestion.nearest)
      break;
    text_separate(&text, ", ");
    text_add(&text, "%s", suggestion.nearest);
    *(char *)suggestion.nearest = '\0';
  }
  return text_take(&text);
}

static bool explain_filters(const struct explanation *explanation) {
  const struct profile *profile = explanation->profile;
  OWNED char *by_name =
      settings_among(profile, (const char *[]){"kernels", "exclude-kernels", NULL});
  OWNED char *by_time =
      settings_among(profile, (const char *[]){"delay", "duration", "launch-skip", "launch-count",
                                               "capture-range", "paused", "ranks", NULL});
  OWNED char *window = settings_among(
      profile, (const char *[]){"delay", "duration", "capture-range", "paused", "ranks", NULL});
  uint64_t filtered = explanation->totals->filtered;
  bool is_counted = !explanation->totals->filtered_is_partial;
  if (!filtered && is_counted && !window)
    return false;
  OWNED char *count = !is_counted ? format_text("whatever the program launched")
                                  : describe_count(filtered, by_time ? "command" : "launch",
                                                   by_time ? "commands" : "launches");
  struct strings names = launched_kernels(profile);
  OWNED char *nearest = nearest_names(&names, by_name ? strchr(by_name, '=') + 2 : "");
  strings_free(&names);
  if (by_name && !by_time && is_counted) {
    DIAGNOSE(explanation->diagnoses, FILTER_MATCHES_NOTHING, by_name, count, nearest);
    return true;
  }
  OWNED char *selection = format_text("%s%s%s", by_name ? by_name : "", by_name ? ", " : "",
                                      by_time ? by_time : "recording was paused");
  struct diagnosis *diagnosis =
      by_name || by_time ? DIAGNOSE(explanation->diagnoses, OUTSIDE_SELECTION, selection, count)
                         : DIAGNOSE(explanation->diagnoses, ALL_PAUSED, count);
  if (*nearest)
    diagnosis_add_evidence(diagnosis, "among the kernels launched were %s", nearest);
  return true;
}

static const struct failure *first_failure_with(const struct totals *totals,
                                                enum gtap_trait trait) {
  FOR_EACH (entry, totals->failures.entries) {
    const struct failure *failure = *entry;
    if (failure->key.function->traits & trait)
      return failure;
  }
  return NULL;
}

/* What to say if the only devices are the processors that a GPU runtime lists too; else NULL. */
static const char *lack_of_gpus(const struct profile *profile) {
  const char *said = NULL;
  FOR_EACH (entry, profile->devices.entries) {
    const struct device *device = *entry;
    said = device->platform ? runtime_of(device->platform->backend)->without_gpu : NULL;
    if (device->architecture || !said)
      return NULL;
  }
  return said;
}

bool is_from_a_runtime(const struct source *source) {
  const char *markers = source->runtime->without_parts;
  FOR_EACH (note, source->notes)
    if (markers && strcmp(note->name, GTAP_NOTE_PART) == 0 && strcmp(note->text, markers) != 0)
      return true;
  /* A passive collector does not say what loaded it. */
  return source->process &&
         (!markers || source_setting(source, "passthrough") || source_setting(source, "ranks"));
}

bool any_from_a_runtime(const struct profile *profile) {
  FOR_EACH (source, profile->sources)
    if (is_from_a_runtime(*source))
      return true;
  return false;
}

/* Where no runtime was recorded, it knows better why. */
static bool has_launcher_explained(const struct profile *profile) {
  FOR_EACH (source, profile->sources)
    if ((*source)->diagnoses.count)
      return !any_from_a_runtime(profile);
  return false;
}

static void explain_no_launch(const struct explanation *explanation) {
  const struct totals *totals = explanation->totals;
  const struct failure *refused = first_failure_with(totals, GTAP_LAUNCHES);
  const struct failure *not_found = first_failure_with(totals, GTAP_FINDS_DEVICES);
  const struct failure *no_platform = first_failure_with(totals, GTAP_FINDS_PLATFORMS);
  bool any_queue = false;
  uint64_t calls = 0;
  FOR_EACH (source, explanation->profile->sources)
    any_queue |= (*source)->queues.count != 0;
  FOR_EACH (row, totals->calls.entries)
    calls += ((const struct row *)*row)->durations.count;

  if (refused) {
    OWNED char *failure = describe_failure(refused);
    add_failures(DIAGNOSE(explanation->diagnoses, LAUNCHES_REFUSED, failure), totals, NULL);
  } else if (no_platform && !explanation->profile->platforms.entries.count) {
    OWNED char *failure = describe_failure(no_platform);
    DIAGNOSE(explanation->diagnoses, NO_PLATFORM_RETURNED, failure);
  } else if (not_found && !any_queue && !explanation->profile->devices.entries.count) {
    OWNED char *failure = describe_failure(not_found);
    struct diagnosis *diagnosis = DIAGNOSE(explanation->diagnoses, NO_DEVICE, failure);
    FOR_EACH (platform, explanation->profile->platforms.entries)
      diagnosis_add_evidence(diagnosis, "it saw the platform %s",
                             or_unknown(((const struct platform *)*platform)->name));
  } else if (!totals->submitted && lack_of_gpus(explanation->profile)) {
    DIAGNOSE(explanation->diagnoses, NO_DEVICE, lack_of_gpus(explanation->profile));
  } else if (!totals->submitted) { /* a program that only moves data has a whole profile */
    OWNED char *count = describe_count(calls, "recorded call", "recorded calls");
    add_failures(DIAGNOSE(explanation->diagnoses, NO_KERNELS, count), totals, NULL);
  }
}

void explain_no_results(const struct profile *profile, struct diagnoses *diagnoses) {
  OWNED char *inputs = shell_line(&profile->inputs);
  OWNED char *pattern =
      escape_percent_signs(profile->inputs.count ? profile->inputs.items[0] : ".");
  OWNED char *first = shell_word(pattern);
  DIAGNOSE(diagnoses, profile->sources.count ? ONLY_LAUNCHERS : NO_RESULTS, inputs, first);
}

static bool is_explained(const struct diagnoses *diagnoses) {
  for (enum situation situation = 0; situation < SITUATION_COUNT; situation++)
    if (situations[situation].explains_emptiness && diagnoses_include(diagnoses, situation))
      return true;
  return false;
}

void explain_emptiness(const struct explanation *explanation) {
  const struct profile *profile = explanation->profile;
  const struct totals *totals = explanation->totals;
  struct diagnoses *diagnoses = explanation->diagnoses;
  bool ended_badly =
      diagnoses_include(diagnoses, PROGRAM_FAILED) || diagnoses_include(diagnoses, PROGRAM_CRASHED);
  if (totals->launches[OUTCOME_TIMED]) {
    /* An auto-tuner tries builds that fail, and is healthy if it goes on. */
    if (ended_badly)
      explain_builds(explanation);
    return;
  }
  if (!profile->processes.entries.count) {
    if (!diagnoses->count)
      explain_no_results(profile, diagnoses);
    return;
  }
  OWNED char *control = settings_among(profile, (const char *[]){"passthrough", NULL});
  if (control) {
    DIAGNOSE(diagnoses, CONTROL_RUN, "");
    return;
  }
  /* A launch that was left out shows that a build worked, and one that was recorded that the
   * filters let it through. */
  bool any_recorded = totals->launches[OUTCOME_FAILED] || totals->launches[OUTCOME_UNFINISHED] ||
                      totals->launches[OUTCOME_BAD_TIMESTAMPS];
  if ((ended_badly || !(any_recorded || totals->filtered)) && explain_builds(explanation))
    return;
  if (!any_recorded && (explain_capture(explanation) || has_launcher_explained(profile) ||
                        explain_filters(explanation)))
    return;
  /* What was lost, or has yet to happen, may be the kernels. */
  if (totals->launches[OUTCOME_UNFINISHED] || totals->launches[OUTCOME_BAD_TIMESTAMPS] ||
      totals->dropped_records || totals->overwritten_records || is_explained(diagnoses))
    return;
  if (totals->launches[OUTCOME_FAILED])
    DIAGNOSE(diagnoses, COMMANDS_FAILED, "");
  else
    explain_no_launch(explanation);
}
