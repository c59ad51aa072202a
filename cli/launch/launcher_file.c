#include "cli/launch/launcher_file.h"

#include "base/redaction.h"
#include "recorder/file/storage.h"
#include "recorder/recorder.h"

int launcher_file_open(const struct settings *settings, const char *run, char *const *arguments) {
  static struct recorder_client client = {.name = GTAP_LAUNCHER};
  client.run = run;
  client.arguments = arguments;
  return recorder_start(&client, settings);
}

static void add_ending(struct ended_process end, bool orphan, struct span span) {
  bool killed = end.ending.signal;
  struct field fields[EXIT_FIELDS] = {
      [EXIT_PID] = number_field(end.pid),
      [EXIT_STATUS] = number_field(killed ? GTAP_UNKNOWN : (uint64_t)end.ending.status),
      [EXIT_SIGNAL] = number_field(killed ? (uint64_t)end.ending.signal : GTAP_UNKNOWN),
      [EXIT_ORPHAN] = number_field(orphan),
  };
  recorder_describe_span(GTAP_EXIT, span, fields, COUNT_OF(fields));
}

void launcher_file_add_endings(const struct supervision *supervision, struct span span) {
  storage_refine_clock(span.start + span.duration);
  add_ending(supervision->command, false, span);
  FOR_EACH (orphan, supervision->killed_orphans)
    add_ending(*orphan, true, (struct span){.start = span.start});
}

void launcher_file_add_diagnoses(const struct diagnoses *diagnoses) {
  FOR_EACH (diagnosis, *diagnoses) {
    OWNED char *lines = diagnosis_join_evidence(diagnosis);
    OWNED char *message = redact_text(diagnosis->message);
    OWNED char *remedy = redact_text(diagnosis->remedy);
    OWNED char *evidence = redact_text(lines);
    struct field fields[DIAGNOSIS_FIELDS] = {
        [DIAGNOSIS_CODE] = text_field(diagnosis->code),
        [DIAGNOSIS_MESSAGE] = text_field(message),
        [DIAGNOSIS_REMEDY] = text_field(remedy),
        [DIAGNOSIS_EVIDENCE] = text_field(evidence),
    };
    recorder_describe(GTAP_DIAGNOSIS, fields, COUNT_OF(fields));
  }
}
