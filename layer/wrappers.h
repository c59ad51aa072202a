/* What generate.py makes of opencl.api. */
#pragma once

#include "layer/driver.h"
#include "recorder/collector.h"

struct extension;

struct wrappers {
  const struct api_function *functions;
  uint8_t *interest;
  size_t function_count;
  const cl_icd_dispatch *dispatch;
  const struct extension *extensions;
  size_t extension_count;
};

extern const struct wrappers wrappers;

extern const struct api_constant opencl_constants[];
extern const size_t opencl_constant_count;
