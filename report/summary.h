/* A profile with its totals and diagnoses, and the writers that show it. */
#pragma once

#include "merge/totals.h"
#include "report/terminal.h"

struct summary {
  struct profile *profile;
  struct totals totals;
  struct diagnoses diagnoses;
};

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
