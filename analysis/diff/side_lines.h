/* One side's own lines, with what its runs did there. A zeroed struct is empty. */
#pragma once

#include "analysis/diff/run_facts.h"

enum line_figure { AT_HOST, AT_DEVICE, AT_WAITING, AT_LAUNCHES, AT_WAITS, LINE_FIGURES };
enum line_scope { IN_RUN, IN_STEADY_SPAN, LINE_SCOPES };

struct side_line {
  struct side_line_key {
    const char *file;  /* NULL without debug information */
    const char *place; /* as describe_line gives it */
  } key;
  unsigned number;
  const char *function; /* may be NULL, as may the next two */
  const char *text;
  const char *command; /* the one that it gave most time to */
  bool waits;
  bool builds;
  bool allocates;
  struct side_line *partner; /* the same line on the other side, once they are paired */
  double sums[LINE_SCOPES][LINE_FIGURES]; /* over the runs */
};

struct side_lines {
  struct index lines;
  size_t runs_with_lines;
  size_t runs_with_samples;
  size_t runs_with_waits;
  size_t texts_sought;
  double sample_ns; /* about the time that one sample stands for */
};

/* Gives a new string, or NULL. */
typedef char *source_reader(const struct profile *profile, const struct own_line *line);

/* For the latest of `runs`. It reads the profile again, over that run's steady span. */
void side_lines_add_run(struct side_lines *lines, struct compared_rows *rows, enum side side,
                        const struct side_runs *runs, const struct analysis *analysis,
                        source_reader *read_source);
void side_lines_free(struct side_lines *lines);
