#include "cli/launch/launcher_file.h"

#include "base/os/paths.h"
#include "base/redaction.h"
#include "recorder/file/result_file.h"
#include "recorder/file/storage.h"
#include "recorder/recorder.h"

int launcher_file_open(const struct settings *settings, const char *run, char *const *arguments) {
  static struct recorder_client client = {.name = GTAP_LAUNCHER};
  client.run = run;
  client.arguments = arguments;
  return recorder_start(&client, settings);
}

bool launcher_file_is_gone(void) {
  return !os_exists(result_file_path());
}

static void add_ending(struct ended_process end, const struct outside_causes *causes,
                       struct span span) {
  bool killed = end.ending.signal;
  struct field fields[EXIT_FIELDS] = {
      [EXIT_PID] = number_field(end.pid),
      [EXIT_STATUS] =
          number_field(killed && !end.ending.status ? GTAP_UNKNOWN : (uint32_t)end.ending.status),
      [EXIT_SIGNAL] = number_field(killed ? (uint64_t)end.ending.signal : GTAP_UNKNOWN),
      [EXIT_ORPHAN] = number_field(!causes),
  };
  if (causes && causes->sent_signal) {
    fields[EXIT_SENT_SIGNAL] = number_field((uint64_t)causes->sent_signal);
    fields[EXIT_SENDER] = text_field(causes->sender);
    fields[EXIT_SENT_BEFORE_NS] = number_field(causes->sent_before_ns);
  }
  if (causes && causes->time_limit_ns)
    fields[EXIT_TIME_LIMIT_NS] = number_field(causes->time_limit_ns);
  if (causes && causes->cpu_limit_ns)
    fields[EXIT_CPU_LIMIT_NS] = number_field(causes->cpu_limit_ns);
  if (causes && causes->reader_gone)
    fields[EXIT_READER_GONE] = number_field(true);
  if (causes)
    fields[EXIT_MEMORY_KILLS] = number_field(causes->memory_kills);
  recorder_describe_span(GTAP_EXIT, span, fields, COUNT_OF(fields));
}

void launcher_file_add_endings(const struct supervision *supervision, struct span span) {
  storage_refine_clock(span.start + span.duration);
  FOR_EACH (survivor, supervision->survivors) {
    struct field fields[SURVIVOR_FIELDS] = {[SURVIVOR_PID] = number_field(survivor->pid),
                                            [SURVIVOR_START] = number_field(survivor->start_time)};
    recorder_describe(GTAP_SURVIVOR, fields, COUNT_OF(fields));
  }
  add_ending(supervision->command, &supervision->causes, span);
  FOR_EACH (descendant, supervision->descendants)
    if (descendant->pid != supervision->command.pid)
      add_ending(*descendant, NULL, (struct span){span.start, descendant->seen_ticks - span.start});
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
        [DIAGNOSIS_AWAITED_FILE] =
            number_field(diagnosis->awaited_file ? diagnosis->awaited_file : GTAP_UNKNOWN),
    };
    recorder_describe(GTAP_DIAGNOSIS, fields, COUNT_OF(fields));
  }
}
