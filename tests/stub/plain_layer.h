/* The entry points of a layer that has defined `table` and `below`. Include it last. */
#pragma once

#include <string.h>

EXPORTED cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (param_name != CL_LAYER_API_VERSION)
    return CL_INVALID_VALUE;
  if (param_value && param_value_size >= sizeof version)
    memcpy(param_value, &version, sizeof version);
  if (param_value_size_ret)
    *param_value_size_ret = sizeof version;
  return CL_SUCCESS;
}

EXPORTED cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                            cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret) {
  below = target_dispatch;
  *num_entries_ret = MIN(num_entries, (cl_uint)(sizeof table / sizeof(void *)));
  *layer_dispatch_ret = &table;
  return CL_SUCCESS;
}

EXPORTED cl_int clInitLayerWithProperties(cl_uint entries, const cl_icd_dispatch *target,
                                          cl_uint *entries_out, const cl_icd_dispatch **table_out,
                                          const cl_ulong *properties);
cl_int clInitLayerWithProperties(cl_uint entries, const cl_icd_dispatch *target,
                                 cl_uint *entries_out, const cl_icd_dispatch **table_out,
                                 const cl_ulong *properties) {
  (void)properties;
  return clInitLayer(entries, target, entries_out, table_out);
}
