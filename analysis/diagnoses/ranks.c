/* The diagnosis for a parallel job of which only part is in the profile. */
#include "analysis/describe.h"
#include "analysis/diagnoses/explain.h"
#include "support/units.h"

#include <inttypes.h>

enum { MOST_GAPS_SHOWN = 8 };

/* What the files of one run say of the job that they belong to. */
struct job_part {
  struct job_key {
    const char *run;
    uint64_t ranks;
  } key;
  struct numbers seen;
  struct index hosts;
  uint64_t ranks_on_those_hosts;
};

static void add_source(struct job_part *part, const struct source *source) {
  APPEND(part->seen, source->rank);
  size_t known = part->hosts.entries.count;
  index_entry(&part->hosts, &source->host, sizeof source->host, sizeof source->host);
  /* A rank without its own launcher leaves no file if it uses no GPU, which is normal. */
  if (part->hosts.entries.count > known && !source->is_launcher &&
      source->local_ranks <= source->ranks)
    part->ranks_on_those_hosts += source->local_ranks;
}

/* Lists the numbers below `count` that are not among `seen`, which it sorts and extends. */
static char *describe_gaps(struct numbers *seen, uint64_t count, uint64_t *missing) {
  struct text gaps = {0};
  size_t gap_count = 0;
  uint64_t next = 0;
  APPEND(*seen, count);
  numbers_sort(seen);
  FOR_EACH (rank, *seen) {
    if (*rank > next && gap_count++ < MOST_GAPS_SHOWN) {
      text_separate(&gaps, ", ");
      text_add(&gaps, "%" PRIu64, next);
      if (*rank > next + 1)
        text_add(&gaps, "-%" PRIu64, *rank - 1);
    }
    *missing += *rank > next ? *rank - next : 0;
    next = *rank + 1;
  }
  text_add(&gaps, "%s", gap_count > MOST_GAPS_SHOWN ? " and more" : "");
  return text_take(&gaps);
}

static void explain_job(struct job_part *part, struct diagnoses *diagnoses) {
  uint64_t missing = 0;
  OWNED char *gaps = describe_gaps(&part->seen, part->key.ranks, &missing);
  if (missing && part->ranks_on_those_hosts < part->key.ranks)
    diagnosis_add_evidence(
        DIAGNOSE(diagnoses, RANKS_MISSING, as_count(missing).text, as_count(part->key.ranks).text),
        "missing: %s", gaps);
}

void explain_parts(const struct profile *profile, struct diagnoses *diagnoses) {
  struct numbers seen = {0};
  uint64_t count = profile->parts.count ? profile->parts.items[0].count : 0;
  uint64_t missing = 0;
  FOR_EACH (part, profile->parts)
    if (part->count == count)
      APPEND(seen, part->number);
  OWNED char *gaps = describe_gaps(&seen, count, &missing);
  OWNED char *how_many = describe_count(missing, "is", "are");
  if (missing)
    diagnosis_add_evidence(DIAGNOSE(diagnoses, PARTS_MISSING, how_many, as_plain(count).text),
                           "missing: %s", gaps);
  free(seen.items);
}

void explain_ranks(const struct explanation *explanation) {
  struct index jobs = {0};
  FOR_EACH (entry, explanation->profile->sources) {
    const struct source *source = *entry;
    struct job_key key = {source->run, source->ranks};
    if (source->ranks != GTAP_UNKNOWN && source->rank < source->ranks)
      add_source(index_entry(&jobs, &key, sizeof key, sizeof(struct job_part)), source);
  }
  FOR_EACH (entry, jobs.entries) {
    struct job_part *part = *entry;
    explain_job(part, explanation->diagnoses);
    free(part->seen.items);
    index_free(&part->hosts);
  }
  index_free(&jobs);
}
