/* libgputap_opencl_system.so. While it is dormant, it gives the loader a table with no entries. */
#include "recorder/dormant.h"
#include "layer/loader_abi.h"

static any_function deinit;

static cl_int initialise(cl_uint entries, const cl_icd_dispatch *target, cl_uint *entries_out,
                         const cl_icd_dispatch **table_out, const void *caller) {
  static const cl_icd_dispatch nothing;
  __typeof__(&clInitLayer) init = (__typeof__(init))dormant_wake("clInitLayer", caller);
  deinit = dormant_wake("clDeinitLayer", NULL);
  if (init)
    return init(entries, target, entries_out, table_out);
  if (!entries_out || !table_out)
    return CL_INVALID_VALUE;
  *entries_out = 0;
  *table_out = &nothing;
  return CL_SUCCESS;
}

EXPORTED cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret) {
  return layer_info(param_name, param_value_size, param_value, param_value_size_ret);
}

EXPORTED cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                            cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret) {
  return initialise(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret,
                    __builtin_return_address(0));
}

cl_int clInitLayerWithProperties(cl_uint entries, const cl_icd_dispatch *target,
                                 cl_uint *entries_out, const cl_icd_dispatch **table_out,
                                 const cl_ulong *properties) {
  (void)properties;
  return initialise(entries, target, entries_out, table_out, __builtin_return_address(0));
}

cl_int clDeinitLayer(void) {
  return deinit ? ((__typeof__(&clDeinitLayer))deinit)() : CL_SUCCESS;
}
