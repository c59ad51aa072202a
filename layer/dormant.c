/* libgputap_opencl_system.so. While it is dormant, it gives the loader a table with no entries. */
#include "recorder/dormant.h"
#include "layer/loader_abi.h"

static any_function deinit;

/* Returns the collector's function of that name, or NULL to stay dormant. */
static any_function wake(const char *name, const void *caller) {
  any_function init = dormant_wake(name, caller);
  deinit = dormant_wake("clDeinitLayer", NULL);
  return init;
}

static cl_int stay_dormant(cl_uint *entries_out, const cl_icd_dispatch **table_out) {
  static const cl_icd_dispatch nothing;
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
  __typeof__(&clInitLayer) init = (__typeof__(init))wake(__func__, __builtin_return_address(0));
  return init ? init(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret)
              : stay_dormant(num_entries_ret, layer_dispatch_ret);
}

cl_int clInitLayerWithProperties(cl_uint entries, const cl_icd_dispatch *target,
                                 cl_uint *entries_out, const cl_icd_dispatch **table_out,
                                 const cl_ulong *properties) {
  if (has_properties(properties))
    return CL_INVALID_PROPERTY;
  __typeof__(&clInitLayerWithProperties) init =
      (__typeof__(init))wake(__func__, __builtin_return_address(0));
  return init ? init(entries, target, entries_out, table_out, properties)
              : stay_dormant(entries_out, table_out);
}

cl_int clDeinitLayer(void) {
  return deinit ? ((__typeof__(&clDeinitLayer))deinit)() : CL_SUCCESS;
}
