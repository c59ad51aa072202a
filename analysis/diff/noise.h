/* Tells a change from noise. */
#pragma once

#include "support/alloc.h"

#include <stdbool.h>

/* One figure, from each run of one side. */
struct sample {
  ARRAY(double) values;
  size_t zeros;            /* further runs, in which it was 0 */
  double error_within_run; /* the standard error that its launches suggest, as a share of it */
};

static inline size_t sample_size(const struct sample *sample) {
  return sample->values.count + sample->zeros;
}

struct change {
  double before; /* means over the runs */
  double after;
  double share; /* of `before` that it grew by; NaN if that was 0 */
  double noise; /* the share that chance could explain */
  bool beyond_noise;
};

/* Both have a value. */
struct change change_between(const struct sample *before, const struct sample *after);
