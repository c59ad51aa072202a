#include "merge/explain.h"

#include "merge/describe.h"

static void add_recorded(const struct explanation *explanation, const struct source *source) {
  FOR_EACH (stored, source->diagnoses) {
    OWNED char *evidence = diagnosis_join_evidence(stored);
    diagnoses_add_stored(explanation->diagnoses, stored->code, stored->message, stored->remedy,
                         evidence);
  }
}

static void explain_notes(const struct explanation *explanation, const struct source *source) {
  FOR_EACH (note, source->notes) {
    if (strcmp(note->name, GTAP_NOTE_BAD_SETTING) == 0 &&
        !diagnoses_include(explanation->diagnoses, SETTING_INVALID))
      DIAGNOSE(explanation->diagnoses, SETTING_INVALID, note->text);
    if (strcmp(note->name, GTAP_NOTE_UNSEEN) == 0 && source->process) {
      OWNED char *who = describe_process(source->process);
      DIAGNOSE(explanation->diagnoses, CALLS_UNSEEN, who, note->text);
    }
  }
}

void explain_profile(const struct explanation *explanation) {
  const struct profile *profile = explanation->profile;
  FOR_EACH (source, profile->sources) {
    add_recorded(explanation, *source);
    explain_notes(explanation, *source);
  }
  explain_endings(explanation);
  explain_losses(explanation);
  explain_damage(profile, explanation->diagnoses);
  explain_emptiness(explanation);
}
