#include "analysis/counts.h"

/* A filter on calls leaves the records of waits. */
static const char *why_no_waits(const struct analysis *analysis) {
  FOR_EACH (source, analysis->profile->sources) {
    if ((*source)->is_launcher)
      continue;
    if (!(*source)->header.signature.minor)
      return "an older gputap wrote it";
    if (source_setting(*source, "device-only"))
      return "it was recorded with --device-only";
  }
  bool is_reduced = profile_reduced_processes(analysis->profile);
  if (is_reduced && !(analysis->lines.has_stacks && analysis->lines.has_waits))
    return "it has only totals";
  if (!analysis->lines.has_waits ||
      analysis_missing(analysis, NULL).causes & 1U << CAUSE_UNSEEN_CALLS)
    return "the program's own calls could not be seen";
  return NULL;
}

struct run_counts run_counts_of(const struct analysis *analysis) {
  struct run_counts counts = {.launches = analysis->shown->launches[OUTCOME_TIMED],
                              .waits = analysis->lines.wait_count,
                              .why_no_waits = why_no_waits(analysis)};
  FOR_EACH (entry, analysis->shown->transfers.entries) {
    const struct row *row = *entry;
    counts.bytes += row->bytes;
    if (row->bytes_unknown)
      counts.unsized_transfer = row->key.name;
  }

  if (counts.unsized_transfer)
    counts.bytes = GTAP_UNKNOWN;
  if (counts.why_no_waits)
    counts.waits = GTAP_UNKNOWN;
  return counts;
}
