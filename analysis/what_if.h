/* Replays the reader's own edits: a kernel, transfer, line or range made faster, or removed. */
#pragma once

#include "analysis/model/replay.h"

enum what_if_target {
  TARGET_NONE,
  TARGET_KERNEL,
  TARGET_TRANSFER,
  TARGET_RANGE,
  TARGET_LINE,
  TARGET_COUNT
};

extern const char *const target_names[TARGET_COUNT];

struct prediction {
  enum what_if_target target; /* the first of those kinds that has the name */
  double saving_ns[PHASE_COUNT];
};

struct predictions {
  struct prediction each[MOST_WHAT_IFS];
  struct prediction together;
};

/* Reads "NAME=2x", or "NAME=0" to remove it. Returns NULL, or what is wrong with the text. */
const char *what_if_parse(const char *text, struct what_if *what_if);

struct predictions predict(const struct wait_graph *graph, const struct query *query);

/* The name of a kernel, transfer or line that is most like `name`, as a new string; or NULL. */
char *nearest_target(const struct wait_graph *graph, const char *name);
