/* Each finding is one detector: a function, and its row in the table at the end of its file.
 * docs/findings.md has a row for each code. */
#pragma once

#include "analysis/findings/findings.h"

struct inquiry {
  const struct analysis *analysis;
  const struct totals *totals;
  /* For the detectors that look at each process. */
  const struct process *process;
  const struct flow *flow;
  const struct habits *habits;
};

struct detector {
  const char *code;
  /* Sets the message if there is something to say. */
  void (*detect)(const struct inquiry *inquiry, struct finding *finding);
  const char *remedy;
};

/* Each ends with a zeroed one. The first is not asked if counters ran kernels one at a time. */
extern const struct detector pace_detectors[], resource_detectors[], profile_detectors[];

#define SAY(finding, ...) ((finding)->message = format_text(__VA_ARGS__))
#define SHOW(finding, ...) APPEND((finding)->evidence, format_text(__VA_ARGS__))

/* Adds the commonest of a habit's commands, and its place in the program if that was recorded. */
void finding_show_example(const struct inquiry *inquiry, struct finding *finding,
                          const struct habit *habit);

/* Sets the saving, and says whether it is a part of the process's time that is worth having. */
bool finding_saves(const struct inquiry *inquiry, struct finding *finding, uint64_t ns);
