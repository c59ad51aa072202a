/* What a layer owes the loader, under either of its names. */
#pragma once

#include "base/macros.h"
#include "layer/driver.h"

#include <stdbool.h>
#include <string.h>

#ifndef CL_LAYER_NAME
#define CL_LAYER_NAME 0x4241
#endif

/* Debian's headers predate these two, and the Khronos loader skips a layer without the first. */
EXPORTED cl_int clInitLayerWithProperties(cl_uint entries, const cl_icd_dispatch *target,
                                          cl_uint *entries_out, const cl_icd_dispatch **table_out,
                                          const cl_ulong *properties);
EXPORTED cl_int clDeinitLayer(void);

/* A layer must refuse a property that it does not know, and none is defined yet. */
static inline bool has_properties(const cl_ulong *properties) {
  return properties && *properties;
}

static inline cl_int layer_info(cl_layer_info query, size_t size, void *value, size_t *size_out) {
  static const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  static const char name[] = "gputap " GPUTAP_VERSION;
  size_t length = query == CL_LAYER_NAME ? sizeof name : sizeof version;
  if ((query != CL_LAYER_NAME && query != CL_LAYER_API_VERSION) || (value && size < length))
    return CL_INVALID_VALUE;
  if (value)
    memcpy(value, query == CL_LAYER_NAME ? (const void *)name : &version, length);
  if (size_out)
    *size_out = length;
  return CL_SUCCESS;
}
