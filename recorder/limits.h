/* Counts what a collector's limits cost, so that reports can say it. */
#pragma once

#include "base/macros.h"
#include "format/limits.h"
#include "recorder/file/result_file.h"

/* For a RECORDING_LIMIT. It takes no lock and makes no call. The count stops at its largest. */
static inline void limit_passed(enum limit limit) {
  struct gtap_header *header = result_header;
  if (!header || (size_t)limit >= GTAP_LIMIT_COUNTERS)
    return;
  uint32_t count = LOAD_RELAXED(header->limits_passed[limit]);
  while (count < UINT32_MAX && !COMPARE_EXCHANGE(header->limits_passed[limit], &count, count + 1))
    continue;
}
