/* A profile with its totals, diagnoses and findings, and the writers that show it. */
#pragma once

#include "analysis/findings/findings.h"
#include "report/terminal.h"

struct summary {
  struct profile *profile;
  struct totals totals;
  struct diagnoses diagnoses;
  struct analysis analysis;
  struct findings findings;
  struct strings triage;
};

#define SERIALISED_NOTE                                                                            \
  "Counting ran kernels one at a time, so the gaps between them, overlap and wall times are not "  \
  "the program's own."

void summary_compute(struct summary *summary, struct profile *profile, enum grouping grouping);
void summary_free(struct summary *summary);

/* The launcher and its command's ending, if the profile is of exactly one launch; else NULL. */
const struct ending *summary_ending(const struct summary *summary, const struct source **launcher);

/* `most_rows` limits each table. */
void write_text(const struct terminal *terminal, const struct summary *summary, size_t most_rows);
void write_json(FILE *out, const struct summary *summary);
void write_csv(FILE *out, const struct summary *summary);

void write_diagnoses(const struct terminal *terminal, const struct diagnoses *diagnoses);
/* Every event, as a JSON object a line. */
void write_events(FILE *out, struct profile *profile);
