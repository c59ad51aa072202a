#include "analysis/missing.h"

#include "merge/timeline.h"

static const struct {
  const char *name;
  unsigned effects;
} causes[CAUSE_COUNT] = {
    [CAUSE_UNTIMED_COMMANDS] = {"untimed_commands", MISSING_STRETCHES},
    [CAUSE_FILTERED_COMMANDS] = {"filtered_commands", MISSING_COMMANDS | MISSING_AMONG_RECORDED},
    [CAUSE_FILTERED_CALLS] = {"filtered_calls", MISSING_CALLS},
    [CAUSE_UNSEEN_COMMANDS] = {"unseen_commands", MISSING_COMMANDS | MISSING_AMONG_RECORDED},
    [CAUSE_UNSEEN_CALLS] = {"unseen_calls", MISSING_CALLS},
    [CAUSE_PAUSES_AT_UNKNOWN_TIMES] = {"paused", MISSING_COMMANDS},
    [CAUSE_DROPS_AT_UNKNOWN_TIMES] = {"dropped",
                                      MISSING_COMMANDS | MISSING_CALLS | MISSING_AMONG_RECORDED},
    [CAUSE_DAMAGE] = {"damaged", MISSING_COMMANDS | MISSING_CALLS | MISSING_AMONG_RECORDED},
};

static bool is_omission(enum missing_cause cause) {
  return (unsigned)cause < OMISSION_COUNT;
}

void missing_add(struct missing *missing, enum missing_cause cause) {
  missing->causes |= 1U << cause;
  missing->effects |= is_omission(cause) ? MISSING_STRETCHES : causes[cause].effects;
}

static bool has_setting(const struct source *source, const char *const *names) {
  for (; *names; names++)
    if (source_setting(source, *names))
      return true;
  return false;
}

#define HAS_SETTING(source, ...) has_setting(source, (const char *const[]){__VA_ARGS__, NULL})

static void add_filters(struct missing *missing, const struct source *source) {
  bool tells_of_pauses = source->header.signature.minor > 0;
  if (source_left_commands_out(source)) {
    missing->effects |= MISSING_STRETCHES;
    if (source_filters_kernels(source))
      missing_add(missing, CAUSE_FILTERED_COMMANDS);
    else if (!tells_of_pauses)
      missing_add(missing, CAUSE_PAUSES_AT_UNKNOWN_TIMES);
  }
  if (HAS_SETTING(source, "calls", "exclude-calls", "device-only"))
    missing_add(missing, CAUSE_FILTERED_CALLS);
  if (!tells_of_pauses && HAS_SETTING(source, "delay", "duration", "capture-range", "paused"))
    missing_add(missing, (enum missing_cause)OMITTED_BY_PAUSE);
}

static void add_losses(struct missing *missing, const struct source *source) {
  if (source->header.dropped_records)
    missing_add(missing, timeline_drops(source).end == INT64_MIN
                             ? CAUSE_DROPS_AT_UNKNOWN_TIMES
                             : (enum missing_cause)OMITTED_BY_DROPS);
  if (source->header.overwritten_records)
    missing_add(missing, (enum missing_cause)OMITTED_BY_OVERWRITING);
  if (source_lost_chunks(source))
    missing_add(missing, CAUSE_DAMAGE);
}

static void add_notes(struct missing *missing, const struct source *source) {
  static const struct {
    const char *topic;
    enum missing_cause cause;
  } meanings[] = {
      {GTAP_NOTE_QUEUE_LOST, CAUSE_UNSEEN_COMMANDS},
      {GTAP_NOTE_QUEUE_TAKEN, CAUSE_UNSEEN_COMMANDS},
      {GTAP_NOTE_WORK_UNKNOWN, CAUSE_UNSEEN_COMMANDS},
      {GTAP_NOTE_TAKEN_OVER, CAUSE_UNSEEN_COMMANDS},
      {GTAP_NOTE_DEVICE_LAUNCHES, CAUSE_UNSEEN_COMMANDS},
      {GTAP_NOTE_UNSEEN, CAUSE_UNSEEN_CALLS},
  };
  for (size_t at = 0; at < COUNT_OF(meanings); at++)
    if (source_has_note(source, meanings[at].topic, NULL))
      missing_add(missing, meanings[at].cause);
}

void missing_add_from_files(struct missing *missing, const struct process *process) {
  FOR_EACH (source, process->sources) {
    add_filters(missing, *source);
    add_losses(missing, *source);
    add_notes(missing, *source);
  }
}

static const char *name_of(enum missing_cause cause) {
  return is_omission(cause) ? omission_names[cause] : causes[cause].name;
}

void missing_add_named(struct missing *missing, const char *names) {
  OWNED char *all = format_text(" %s ", names);
  for (enum missing_cause cause = 0; cause < CAUSE_COUNT; cause++) {
    OWNED char *word = format_text(" %s ", name_of(cause));
    /* These two share their words with others, and the header tells of them. */
    if (cause != CAUSE_PAUSES_AT_UNKNOWN_TIMES && cause != CAUSE_DROPS_AT_UNKNOWN_TIMES &&
        strstr(all, word))
      missing_add(missing, cause);
  }
}

struct strings missing_names(struct missing missing) {
  struct strings names = {0};
  for (enum missing_cause cause = 0; cause < CAUSE_COUNT; cause++)
    if (missing.causes >> cause & 1)
      strings_add(&names, name_of(cause));
  strings_sort(&names);
  return names;
}

char *describe_missing(struct missing missing) {
  struct strings names = missing_names(missing);
  char *list = strings_join(&names, ", ");
  strings_free(&names);
  return list;
}
