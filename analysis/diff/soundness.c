#include "analysis/diff/soundness.h"

#include "analysis/describe.h"
#include "base/files.h"
#include "support/exceptions.h"
#include "support/units.h"

/* These leave every kernel and its time in the profile. */
static bool is_harmless(const char *code) {
  static const char *const beginnings[] = {"calls-unavailable", "markers-unavailable", "counter-",
                                           "setting-invalid", "bad-timestamps"};
  for (size_t at = 0; at < COUNT_OF(beginnings); at++)
    if (starts_with(code, beginnings[at]))
      return true;
  return false;
}

uint64_t refused_launches(const struct totals *totals) {
  uint64_t count = 0;
  FOR_EACH (entry, totals->failures.entries) {
    const struct failure *failure = *entry;
    count += failure->key.function->traits & GTAP_LAUNCHES ? failure->count : 0;
  }
  return count;
}

static void add_bad_endings(struct strings *list, const struct source *launcher) {
  FOR_EACH (ending, launcher->endings) {
    /* A pool ends its idle workers with SIGTERM, if they have not yet ended by themselves. */
    if (!ending->orphan || ending->signal == SIGNAL_TERM)
      continue;
    bool was_killed = ending->signal != GTAP_UNKNOWN;
    OWNED char *how = was_killed ? describe_signal(ending) : describe_exit_code(ending->status);
    if (was_killed || ending->status)
      APPEND(*list, format_text("A process %s %s",
                                was_killed ? "was killed by" : "exited with status", how));
  }
}

struct strings describe_mishaps(const struct totals *totals) {
  struct strings list = {0};
  FOR_EACH (entry, totals->failures.entries) {
    const struct failure *failure = *entry;
    if (!failure_is_an_answer(failure))
      APPEND(list, format_text("%s failed", failure->key.function->name));
  }
  FOR_EACH (source, totals->profile->sources)
    add_bad_endings(&list, *source);
  return list;
}

char *describe_breakage(const struct totals *totals, const struct diagnoses *diagnoses) {
  FOR_EACH (diagnosis, *diagnoses)
    if (!is_harmless(diagnosis->code))
      return format_text("it has the diagnosis %s", diagnosis->code);
  const struct {
    uint64_t count;
    const char *one, *many;
  } faults[] = {
      {totals->commands[OUTCOME_FAILED], "command failed", "commands failed"},
      {totals->launches[OUTCOME_UNFINISHED], "launch did not finish", "launches did not finish"},
      {totals->launches[OUTCOME_BAD_TIMESTAMPS], "launch has no time", "launches have no time"},
  };
  for (size_t at = 0; at < COUNT_OF(faults); at++)
    if (faults[at].count)
      return describe_count(faults[at].count, faults[at].one, faults[at].many);
  return NULL;
}
