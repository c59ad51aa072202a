/* A CPU device has a thread on every core, so host work beside its kernels is not free. */
#pragma once

#include "analysis/findings/detector.h"

/* How much longer than in `replay` the steady state must take for the cores to do the work of both.
 * That is a replay of the subject's edit, which must remove none of that work. */
double cost_of_sharing_cores(const struct subject *subject, const struct replay *replay);
