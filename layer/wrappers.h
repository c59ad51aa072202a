/* What generate.py makes of opencl.api. */
#pragma once

#include "layer/driver.h"
#include "layer/slots.h"
#include "recorder/collector.h"

struct extension;

/* A function of the dispatch table that has a slot for each loader. */
struct loader_function {
  size_t offset;
  any_function *real;
  const any_function *thunks;
};

struct wrappers {
  const struct api_function *functions; /* the extensions come last */
  uint8_t *interest;
  size_t function_count;
  const cl_icd_dispatch *dispatch;
  const struct extension *extensions;
  size_t extension_count;
  const struct loader_function *per_loader;
  size_t per_loader_count;
};

extern const struct wrappers wrappers;

extern const struct api_constant opencl_constants[];
extern const size_t opencl_constant_count;
