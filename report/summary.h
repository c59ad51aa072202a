/* A profile with its totals, diagnoses and findings, and the writers that show it. */
#pragma once

#include "analysis/answer.h"
#include "report/terminal.h"

struct summary {
  struct profile *profile;
  const struct totals *totals; /* the rows to show */
  const struct totals *whole;  /* what no filter changes */
  struct analysis analysis;
  struct diagnoses diagnoses;
  struct answer answer;
  struct strings hangs;
  bool is_for_page; /* so its JSON omits modules and communicators, which can be very many */
};

#define SERIALISED_NOTE                                                                            \
  "Counting ran kernels one at a time, so the gaps between them, overlap and wall times are not "  \
  "the program's own."

/* Runs the walk, which may have other passes. Its query must outlive the summary. */
void summary_compute_in(struct summary *summary, struct walk *walk);
void summary_compute(struct summary *summary, struct profile *profile, const struct query *query);
void summary_free(struct summary *summary);

/* The launcher and its command's ending, if the profile is of exactly one launch; else NULL. */
const struct ending *summary_ending(const struct summary *summary, const struct source **launcher);

/* The answer, and the tables that bear on it, on one screen. */
void write_brief(const struct terminal *terminal, const struct summary *summary);
/* `most_rows` limits each table. */
void write_text(const struct terminal *terminal, const struct summary *summary, size_t most_rows);
void write_json(FILE *out, const struct summary *summary);
void write_csv(FILE *out, const struct summary *summary);

void write_diagnoses(const struct terminal *terminal, const struct diagnoses *diagnoses);
