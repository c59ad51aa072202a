/* What bounds a run, and what to do about it. It rests on the graph of one process. */
#pragma once

#include "analysis/findings/findings.h"
#include "analysis/what_if.h"

enum bound {
  BOUND_DEVICE,
  BOUND_TRANSFERS,
  BOUND_COMMUNICATION,
  BOUND_LAUNCHES,
  BOUND_HOST,
  BOUND_UNKNOWN,
  BOUND_COUNT
};

extern const char *const bound_names[BOUND_COUNT];

/* A kernel's or a kind of transfer's time on the critical path, in the time that the verdict is
 * about. */
struct critical_work {
  const char *name;
  enum path_part part;
  double ns;
};

/* What a line does in the mean step. */
struct step_line {
  const struct own_line *line;
  double host_ns;
  double device_ns;
  double launches;
  double waits;
};

struct answer {
  struct findings findings;
  enum bound bound;
  char *verdict;
  uint64_t processes; /* that gave a device work */

  const struct wait_graph *graph; /* if NULL, the rest is empty */
  const struct steps *steps;      /* NULL if there are none */
  struct critical_path path;
  double phase_ns[PHASE_COUNT]; /* without gputap's own cost, and what was not recorded */
  double without_cpu_ns;        /* of the host's time on the path */
  double compiling_ns;          /* on the path or not */
  struct index work;            /* of struct critical_work, the longest first */
  struct index step_lines;      /* of struct step_line, the costliest first */
  struct predictions predictions;
};

void answer_find(struct answer *answer, const struct analysis *analysis);
void answer_free(struct answer *answer);

/* The time of a part in the steady state if there are steps, else in the whole run. */
double answer_part_ns(const struct answer *answer, enum path_part part);
/* Of the mean step. There must be steps. */
double answer_step_ns(const struct answer *answer);
/* Whether no finding promises a gain or tells of trouble. */
bool answer_has_no_advice(const struct answer *answer);
