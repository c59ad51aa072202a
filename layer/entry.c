/* What the OpenCL loader calls. */
#include "layer/commands.h"
#include "layer/loader_abi.h"
#include "layer/wrappers.h"
#include "recorder/guest.h"
#include "recorder/libraries.h"
#include "recorder/recorder.h"

#include <dlfcn.h>
#include <stdio.h>

/* A private question for clGetLayerInfo. Only a copy of this layer that is in use says yes. */
#define QUERY_IS_RECORDING 0x67746170

cl_icd_dispatch driver;

static struct collector collector = {.api = API_OPENCL};
static cl_icd_dispatch table;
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
      (__typeof__(query))function_at(dlsym(library, "clGetLayerInfo"));
  char name[64] = "";
  if (!query || query(QUERY_IS_RECORDING, sizeof name - 1, name, NULL) != CL_SUCCESS ||
      !strstr(name, "gputap"))
    return false;
  guest_log("opencl: %s records already, so this copy stays passive", path);
  return true;
}

/* Returns how many entries the table has. A function that the loader lacks stays unwrapped. */
static cl_uint fill_table(cl_uint entries, const cl_icd_dispatch *target) {
  size_t bytes = MIN(entries * sizeof(void *), sizeof table);
  memcpy(&driver, target, bytes);
  for (size_t at = 0; at < bytes; at += sizeof(void *)) {
    void *below = NULL;
    memcpy(&below, (const char *)&driver + at, sizeof below);
    if (below)
      memcpy((char *)&table + at, (const char *)wrappers.dispatch + at, sizeof below);
  }
  return (cl_uint)(bytes / sizeof(void *));
}

/* The wrappers can forward to one loader only. */
static void note_second_loader(const char *loader) {
  if (!recording || !loader || !collector.runtime || strcmp(loader, collector.runtime) == 0)
    return;
  char text[1024];
  snprintf(text, sizeof text, "calls through a second OpenCL loader, %s", loader);
  recorder_note(GTAP_NOTE_UNSEEN, text);
}

/* Runs inside the loader's own set-up, so it must call no OpenCL function. */
static cl_uint start(cl_uint entries, const cl_icd_dispatch *target, const void *caller) {
  static bool started;
  /* Exit handlers call into the loader, also if the program has closed it by then. */
  const char *loader = collector_pin_runtime(caller);
  if (EXCHANGE(started, true)) {
    note_second_loader(loader);
    return 0;
  }
  if (libraries_find(is_recording_copy, NULL))
    return 0;
  collector.functions = wrappers.functions;
  collector.interest = wrappers.interest;
  collector.function_count = wrappers.function_count;
  collector.constants = opencl_constants;
  collector.constant_count = opencl_constant_count;
  collector.runtime = loader;
  recording = collector_start(&collector);
  return recording ? fill_table(entries, target) : 0;
}

static cl_int initialise(cl_uint entries, const cl_icd_dispatch *target, cl_uint *entries_out,
                         const cl_icd_dispatch **table_out, const void *caller) {
  if (!target || !entries_out || !table_out)
    return CL_INVALID_VALUE;
  KEEPING_ERRNO(*entries_out = start(entries, target, caller));
  *table_out = &table;
  return CL_SUCCESS;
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
  commands_stop();
  return CL_SUCCESS;
}
