/* Lets ocl-icd start the layer that ADAPTED_LAYER names as the Khronos loader would. It calls
 * clDeinitLayer from its destructor, unless NO_DEINIT is set. */
#include "layer/loader_abi.h"
#include "recorder/libraries.h"

#include <dlfcn.h>
#include <stdlib.h>

static void *layer;

#define IN_LAYER(name) ((__typeof__(&(name)))function_at(dlsym(layer, #name)))

EXPORTED cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret) {
  return layer_info(param_name, param_value_size, param_value, param_value_size_ret);
}

EXPORTED cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                            cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret) {
  const cl_ulong unknown[] = {0x4242, 1, 0};
  const cl_ulong none[] = {0};
  layer = dlopen(getenv("ADAPTED_LAYER"), RTLD_NOW);
  if (IN_LAYER(clInitLayerWithProperties)(num_entries, target_dispatch, num_entries_ret,
                                          layer_dispatch_ret, unknown) != CL_INVALID_PROPERTY)
    abort();
  return IN_LAYER(clInitLayerWithProperties)(num_entries, target_dispatch, num_entries_ret,
                                             layer_dispatch_ret, none);
}

__attribute__((destructor)) static void end(void) {
  if (layer && !getenv("NO_DEINIT"))
    IN_LAYER(clDeinitLayer)();
}
