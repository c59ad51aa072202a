/* The two sides' kernels, transfers, ranges and collectives, row by row. A zeroed struct is empty.
 */
#pragma once

#include "analysis/analysis.h"
#include "analysis/diff/noise.h"

enum compared_table {
  COMPARED_KERNELS,
  COMPARED_VARIANTS,
  COMPARED_TRANSFERS,
  COMPARED_RANGES,
  COMPARED_COLLECTIVES,
  COMPARED_TABLES
};
enum measure {
  MEASURE_COUNT,
  MEASURE_MEDIAN, /* a collective has none */
  MEASURE_TOTAL,
  MEASURE_DEVICE,    /* of a range, whose other times are the host's */
  MEASURE_BANDWIDTH, /* of a collective */
  MEASURES
};

/* A resource, the occupancy or a counter, from each side's last run. NaN where it is unknown. */
struct detail {
  const char *name;
  double values[SIDES];
};

struct compared {
  const char *key;
  const char *name;
  const char *variant;  /* its label, in the table of variants */
  const char *old_name; /* if it was renamed */
  struct sample samples[SIDES][MEASURES];
  ARRAY(struct detail) details;
  /* Once it is concluded. */
  struct change changes[MEASURES];
  const char *verdict; /* "new", "gone", "slower", "faster", "mixed", "same" or "unknown" */
  bool regressed;
};

struct renaming {
  char *names[SIDES];
  bool used[SIDES];
};

struct compared_rows {
  struct index strings;
  struct index tables[COMPARED_TABLES];
  ARRAY(struct renaming) renamings;
  size_t runs[SIDES];
  size_t regressions;
};

/* The name by which a kernel of that side is known on both. It lasts as long as `rows`. */
const char *compared_kernel_name(struct compared_rows *rows, enum side side, const char *name);
void compared_rows_add_run(struct compared_rows *rows, enum side side,
                           const struct analysis *analysis);

struct row_terms {
  double limit;        /* the share by which a kernel may grow; NaN if there is none */
  bool only_medians;   /* the runs may not have recorded the same part of their programs */
  bool lengths_differ; /* one side did more steps */
};

void compared_rows_conclude(struct compared_rows *rows, struct row_terms terms,
                            struct strings *warnings);
void compared_rows_free(struct compared_rows *rows);

static inline bool is_on(const struct compared *row, enum side side) {
  return row->samples[side][MEASURE_COUNT].values.count;
}

/* Where a variant is on one side only, the row of its name is all that can be compared. */
static inline bool is_worth_showing(const struct compared *row) {
  return !row->variant || (is_on(row, BEFORE) && is_on(row, AFTER));
}

bool shares_a_kernel(const struct compared_rows *rows);
