/* The one description of the numbers in a row of totals. The text, JSON and CSV reports each choose
 * from these, and the HTML report reads the JSON. */
#pragma once

#include "analysis/totals/totals.h"
#include "report/export/value.h"
#include "support/units.h"

/* In the order of the JSON report. */
enum statistic {
  STAT_COUNT,
  STAT_TOTAL,
  STAT_MIN,
  STAT_MEDIAN,
  STAT_P99,
  STAT_MAX,
  STAT_BYTES,
  STAT_ERRORS,
  STAT_DEVICE_TIME,
  STAT_UNFINISHED,
  /* The rest follow from those, and are only shown to people. */
  STAT_MEAN,
  STAT_BANDWIDTH,
  STAT_SHARE,
  STAT_BAR,
  STAT_END
};

struct statistic_spec {
  const char *name; /* in JSON and CSV */
  const char *title;
  struct figure (*as_text)(uint64_t number);
};

extern const struct statistic_spec statistic_specs[STAT_END];

/* Absent where it does not apply to the row. */
struct value statistic_value(const struct row *row, enum statistic statistic);
/* Empty where it does not apply. `whole_ns` is the total of the row's table. */
struct figure statistic_text(const struct row *row, enum statistic statistic, uint64_t whole_ns);
