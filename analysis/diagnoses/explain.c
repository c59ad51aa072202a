#include "analysis/diagnoses/explain.h"

#include "analysis/describe.h"

static void add_recorded(const struct explanation *explanation, const struct source *source) {
  FOR_EACH (stored, source->diagnoses) {
    OWNED char *evidence = diagnosis_join_evidence(stored);
    diagnoses_add_stored(explanation->diagnoses, stored->code, stored->message, stored->remedy,
                         evidence);
  }
}

static bool is_superseded(const struct explanation *explanation, const struct source *source,
                          const struct pair *note) {
  /* Beside processes that have work, one without a GPU is most likely meant to have none. */
  if (strcmp(note->name, GTAP_NOTE_GPUS_HIDDEN) == 0)
    return explanation->totals->submitted;
  if (strcmp(note->name, GTAP_NOTE_LATE_LOADER) == 0)
    return source_has_note(source, GTAP_NOTE_LOADER_IN_TIME, note->text);
  return strcmp(note->name, GTAP_NOTE_TAKEN_OVER) == 0 &&
         source_has_note(source, GTAP_NOTE_GPU_UNSUPPORTED, NULL);
}

/* One diagnosis for each topic, since every rank of a job would say the same. */
static void explain_notes(const struct explanation *explanation) {
  static const struct {
    const char *topic;
    enum situation situation;
  } meanings[] = {
      {GTAP_NOTE_BAD_SETTING, SETTING_INVALID},
      {GTAP_NOTE_UNSEEN, CALLS_UNSEEN},
      {GTAP_NOTE_LATE_LOADER, LOADER_FOUND_LATE},
      {GTAP_NOTE_UNSUPPORTED, HSA_LAYOUT_UNKNOWN},
      {GTAP_NOTE_NO_CUPTI, NO_CUPTI},
      {GTAP_NOTE_BUSY, CUPTI_HELD},
      {GTAP_NOTE_TAKEN_OVER, CUPTI_TAKEN_OVER},
      {GTAP_NOTE_GPU_UNSUPPORTED, GPU_UNSUPPORTED},
      {GTAP_NOTE_QUEUE_LOST, QUEUE_UNSEEN},
      {GTAP_NOTE_QUEUE_TAKEN, QUEUE_TAKEN},
      {GTAP_NOTE_WORK_UNKNOWN, WORK_UNKNOWN},
      {GTAP_NOTE_GPUS_HIDDEN, GPUS_HIDDEN},
      {GTAP_NOTE_HIP_UNKNOWN, HIP_UNKNOWN},
      {GTAP_NOTE_HIP_TAKEN, HIP_TAKEN},
      {GTAP_NOTE_HIP_SUSPENDED, HIP_SUSPENDED},
      {GTAP_NOTE_MARKERS_UNAVAILABLE, MARKERS_UNAVAILABLE},
      {GTAP_NOTE_COUNTER_UNKNOWN, COUNTER_UNKNOWN},
      {GTAP_NOTE_COUNTER_UNAVAILABLE, COUNTER_UNAVAILABLE},
      {GTAP_NOTE_COUNTER_PERMISSION, COUNTER_REFUSED},
  };
  for (size_t at = 0; at < COUNT_OF(meanings); at++) {
    struct diagnosis *diagnosis = NULL;
    size_t count = 0;
    FOR_EACH (source, explanation->profile->sources) {
      FOR_EACH (note, (*source)->notes) {
        if (!(*source)->process || strcmp(note->name, meanings[at].topic) != 0 ||
            is_superseded(explanation, *source, note) || count++)
          continue;
        OWNED char *who = describe_process((*source)->process);
        diagnosis = DIAGNOSE(explanation->diagnoses, meanings[at].situation, who, note->text);
      }
    }
    if (count > 1)
      diagnosis_add_evidence(diagnosis, "this happened %zu times", count);
  }
}

static void explain_uncounted(const struct explanation *explanation) {
  const struct totals *totals = explanation->totals;
  bool asked = false;
  FOR_EACH (source, explanation->profile->sources)
    asked |= (*source)->process && source_setting(*source, "counters") &&
             !((*source)->header.flags & GTAP_HEADER_REDUCED);
  if (asked && !totals->counted && totals->kernels.entries.count &&
      !diagnoses_include(explanation->diagnoses, COUNTER_UNKNOWN) &&
      !diagnoses_include(explanation->diagnoses, COUNTER_UNAVAILABLE) &&
      !diagnoses_include(explanation->diagnoses, COUNTER_REFUSED))
    DIAGNOSE(explanation->diagnoses, NO_COUNTERS_HERE,
             or_unknown(((const struct row *)totals->kernels.entries.items[0])->key.device_name));
}

void explain_profile(const struct explanation *explanation) {
  const struct profile *profile = explanation->profile;
  FOR_EACH (source, profile->sources)
    add_recorded(explanation, *source);
  explain_notes(explanation);
  explain_uncounted(explanation);
  explain_endings(explanation);
  explain_losses(explanation);
  explain_damage(profile, explanation->diagnoses);
  explain_emptiness(explanation);
  explain_ranks(explanation);
}
