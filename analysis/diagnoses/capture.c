/* The diagnosis for a --capture-range that never began. */
#include "analysis/describe.h"
#include "analysis/diagnoses/explain.h"

static bool any_has_note(const struct profile *profile, const char *text) {
  FOR_EACH (source, profile->sources)
    if (source_has_note(*source, GTAP_NOTE_CAPTURE, text))
      return true;
  return false;
}

/* Each note starts with its distance from the wanted name, so the nearest sort first. */
static char *nearest_ranges(const struct profile *profile) {
  struct strings notes = {0};
  struct text names = {0};
  FOR_EACH (source, profile->sources)
    FOR_EACH (note, (*source)->notes)
      if (strcmp(note->name, GTAP_NOTE_NEAR_RANGE) == 0 && note->text && strchr(note->text, ' '))
        strings_add(&notes, note->text);
  strings_sort(&notes);
  for (size_t at = 0; at < MIN(notes.count, GTAP_NEAR_RANGES); at++) {
    text_separate(&names, ", ");
    text_add_quoted(&names, strchr(notes.items[at], ' ') + 1, FAMILY_LINUX);
  }
  strings_free(&notes);
  return names.bytes;
}

static bool explain_other_process(const struct explanation *explanation, const char *wanted) {
  const struct process *marker = NULL;
  const struct process *worker = NULL;
  FOR_EACH (entry, explanation->profile->processes.entries) {
    const struct process *process = *entry;
    bool began = false;
    bool has_work = false;
    FOR_EACH (source, process->sources) {
      began |= source_has_note(*source, GTAP_NOTE_CAPTURE, GTAP_CAPTURE_BEGAN);
      has_work |= source_left_commands_out(*source);
    }
    if (began && has_work)
      return false;
    marker = began ? process : marker;
    worker = has_work ? process : worker;
  }
  if (!marker || !worker)
    return false;
  OWNED char *launched = describe_process(worker);
  OWNED char *marked = describe_process(marker);
  DIAGNOSE(explanation->diagnoses, CAPTURE_ELSEWHERE, wanted, launched, marked);
  return true;
}

bool explain_capture(const struct explanation *explanation) {
  const struct profile *profile = explanation->profile;
  const char *wanted = NULL;
  FOR_EACH (source, profile->sources)
    if (!wanted && (*source)->header.signature.minor > 0) /* 1.0 has none of these notes */
      wanted = source_setting(*source, "capture-range");
  if (!wanted)
    return false;
  OWNED char *word = quoted_word(wanted, FAMILY_LINUX);
  if (any_has_note(profile, GTAP_CAPTURE_BEGAN))
    return explain_other_process(explanation, word);
  OWNED char *nearest = nearest_ranges(profile);
  if (any_has_note(profile, GTAP_CAPTURE_BY_CALL))
    DIAGNOSE(explanation->diagnoses, CAPTURE_NOT_STARTED, word);
  else if (any_has_note(profile, GTAP_CAPTURE_COUNTED))
    DIAGNOSE(explanation->diagnoses, CAPTURE_TOO_FEW, word);
  else if (nearest)
    DIAGNOSE(explanation->diagnoses, CAPTURE_MISSPELT, word, nearest);
  else
    DIAGNOSE(explanation->diagnoses, CAPTURE_NO_RANGES, word);
  return true;
}
