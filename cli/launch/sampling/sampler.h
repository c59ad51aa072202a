/* Looks at every thread of the launcher's descendants many times a second, from a thread of its
 * own, and writes samples to the launcher's file. Nothing else may write there meanwhile. */
#pragma once

#include "options/settings.h"

struct sampling_plan {
  const struct settings *settings;
  uint32_t root; /* the launcher; or a process that is sampled too, with its descendants */
  const char *run;
  char *const *arguments;
  const char *output;     /* where the launcher's file is */
  const char *collectors; /* where the collectors' are */
};

struct sampler;

/* For before the launcher has any child. NULL if the plan asks for no samples, which the other
 * functions then take. */
struct sampler *sampler_create(const struct sampling_plan *plan);
/* The caller blocks all signals first. The process `except` is not sampled. */
void sampler_start(struct sampler *sampler, uint32_t except);
/* Ends the last samples now, and frees it. */
void sampler_finish(struct sampler *sampler);
