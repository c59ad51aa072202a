/* What the OpenCL loader calls. */
#include "base/environment.h"
#include "base/os/exiting.h"
#include "layer/commands.h"
#include "layer/idle_loaders.h"
#include "layer/loader_abi.h"
#include "layer/loaders.h"
#include "layer/wrappers.h"
#include "recorder/libraries.h"
#include "recorder/lock.h"
#include "recorder/recorder.h"

/* A private question for clGetLayerInfo. Only a copy of this layer that is in use says yes. */
#define QUERY_IS_RECORDING 0x67746170

static struct collector collector = {.api = API_OPENCL,
                                     .work = {commands_collect_until, commands_wait_for_all}};
static bool recording;

EXPORTED cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret) {
  bool affirmed = param_name == QUERY_IS_RECORDING && recording;
  return layer_info(affirmed ? CL_LAYER_NAME : param_name, param_value_size, param_value,
                    param_value_size_ret);
}

static bool is_recording_copy(void *library, const char *path, void *context) {
  (void)context;
  __typeof__(&clGetLayerInfo) query =
      (__typeof__(query))os_library_function(library, "clGetLayerInfo");
  char name[64] = "";
  if (!query || query(QUERY_IS_RECORDING, sizeof name - 1, name, NULL) != CL_SUCCESS ||
      !strstr(name, "gputap"))
    return false;
  guest_log("opencl: %s records already, so this copy stays passive", path);
  return true;
}

static bool start_recording(const char *loader) {
  if (libraries_find(is_recording_copy, NULL))
    return false;
  collector.functions = wrappers.functions;
  collector.interest = wrappers.interest;
  collector.function_count = wrappers.function_count;
  collector.constants = opencl_constants;
  collector.constant_count = opencl_constant_count;
  collector.runtime = loader;
  return collector_start(&collector);
}

/* Runs inside the loader's own set-up, so it must call no OpenCL function. NULL to stay passive. */
static const cl_icd_dispatch *start(cl_uint *entries, const cl_icd_dispatch *target,
                                    const void *caller) {
  static struct guest_lock lock;
  static bool started;
  /* Exit handlers call into the loader, also if the program has closed it by then. */
  const char *loader = collector_pin_runtime(caller);
  if (!guest_lock(&lock)) {
    guest_warn("two OpenCL loaders started at once, and %s is not recorded [collector-not-loaded]",
               loader ? loader : "one");
    return NULL;
  }
  if (!started)
    recording = start_recording(loader);
  const cl_icd_dispatch *table = recording ? loaders_add(loader, target, entries) : NULL;
  if (table)
    idle_loaders_rule_out(loader);
  if (table && started)
    recorder_note(GTAP_NOTE_RUNTIME, loader);
  started = true;
  guest_unlock(&lock);
  return table;
}

/* ocl-icd cuts OPENCL_LAYERS in place at each colon. Without gputap, children would still get the
 * user's first layer, so the cut before that one is undone. The loader has moved past it. */
static void rejoin_other_layers(void) {
  const char *others = variable_or(OTHER_LAYERS_VARIABLE, NULL);
  char *list = getenv("OPENCL_LAYERS");
  if (*OS_LIST_SEPARATOR != ':' || !others || *others == ':' || !list || strchr(list, ':'))
    return;
  char *cut = list + strlen(list);
  if (strncmp(cut + 1, others, strcspn(others, ":")) == 0)
    *cut = ':';
}

static cl_int initialise(cl_uint entries, const cl_icd_dispatch *target, cl_uint *entries_out,
                         const cl_icd_dispatch **table_out, const void *caller) {
  static const cl_icd_dispatch nothing;
  const cl_icd_dispatch *table = NULL;
  if (!target || !entries_out || !table_out)
    return CL_INVALID_VALUE;
  rejoin_other_layers();
  KEEPING_ERRNO(table = start(&entries, target, caller));
  *entries_out = table ? entries : 0;
  *table_out = table ? table : &nothing;
  return CL_SUCCESS;
}

EXPORTED cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                            cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret) {
  loaders_need_exit_handlers();
  return initialise(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret,
                    __builtin_return_address(0));
}

cl_int clInitLayerWithProperties(cl_uint entries, const cl_icd_dispatch *target,
                                 cl_uint *entries_out, const cl_icd_dispatch **table_out,
                                 const cl_ulong *properties) {
  if (has_properties(properties))
    return CL_INVALID_PROPERTY;
  return initialise(entries, target, entries_out, table_out, __builtin_return_address(0));
}

cl_int clDeinitLayer(void) {
  commands_stop();
  if (!os_is_torn_down())
    KEEPING_ERRNO(idle_loaders_look_at_exit());
  return CL_SUCCESS;
}
