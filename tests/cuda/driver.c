#include "base/os/clocks.h"
#include "recorder/libraries.h"
#include "tests/cuda/stand_in.h"

#include <dlfcn.h>
#include <stdio.h>

struct tools stand_in_tools;

static uint32_t last_correlation;
static _Thread_local uint32_t correlation; /* shared by a runtime call and the driver's inside it */
static _Thread_local int depth;
static bool capturing;

struct stand_in_call stand_in_enter(unsigned id, const char *name, const char *symbol) {
  if (!depth++)
    correlation = FETCH_ADD(last_correlation, 1) + 1;
  struct stand_in_call call = {strncmp(name, "cuda", 4) ? CUPTI_CB_DOMAIN_DRIVER_API
                                                        : CUPTI_CB_DOMAIN_RUNTIME_API,
                               id,
                               {.callbackSite = CUPTI_API_ENTER,
                                .functionName = name,
                                .symbolName = symbol,
                                .context = (CUcontext)&last_correlation,
                                .correlationId = correlation}};
  if (stand_in_tools.callback)
    stand_in_tools.callback(call.domain, id, &call.data);
  return call;
}

CUresult stand_in_leave(struct stand_in_call call, int status) {
  call.data.callbackSite = CUPTI_API_EXIT;
  call.data.functionReturnValue = &status;
  if (stand_in_tools.callback)
    stand_in_tools.callback(call.domain, call.id, &call.data);
  depth--;
  return (CUresult)status;
}

static uint64_t work(void) {
  uint64_t start = os_wall_ns();
  while (os_wall_ns() < start + WORK_NS)
    continue;
  return start;
}

#define EMIT(activity, finished)                                                                   \
  (stand_in_tools.record ? stand_in_tools.record(&(activity), sizeof(activity), finished) : (void)0)

static void run_kernel(const char *name, unsigned stream) {
  bool hangs = strcmp(name, "hangs") == 0;
  bool untimed = hangs || LOAD_RELAXED(stand_in_tools.counting);
  uint64_t start = hangs ? 0 : work();
  FETCH_ADD(stand_in_tools.kernels_counted, 1);
  KERNEL_RECORD kernel = {.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                          .registersPerThread = 40,
                          .start = untimed ? 0 : start,
                          .end = untimed ? 0 : start + WORK_NS,
                          .streamId = stream,
                          .gridX = 16,
                          .gridY = 2,
                          .gridZ = 1,
                          .blockX = 128,
                          .blockY = 1,
                          .blockZ = 1,
                          .staticSharedMemory = 1000,
                          .dynamicSharedMemory = 24,
                          .correlationId = correlation,
                          .name = name};
  EMIT(kernel, !hangs);
}

int runtime_launch(const char *kernel, unsigned stream) {
  struct stand_in_call outer = stand_in_enter(CUDA_LAUNCH, "cudaLaunchKernel", kernel);
  struct stand_in_call inner = stand_in_enter(CU_LAUNCH, "cuLaunchKernel", kernel);
  bool refused = strcmp(kernel, "refused") == 0;
  if (!refused && !capturing)
    run_kernel(kernel, stream);
  stand_in_leave(inner, refused);
  return (int)stand_in_leave(outer, refused ? 9 : 0);
}

int runtime_graph_launch(unsigned kernels) {
  struct stand_in_call call = stand_in_enter(CUDA_GRAPH_LAUNCH, "cudaGraphLaunch_ptsz", NULL);
  while (kernels--)
    run_kernel("node", 7);
  return (int)stand_in_leave(call, 0);
}

int runtime_copy(CUpti_ActivityMemcpyKind direction, size_t bytes) {
  struct stand_in_call call = stand_in_enter(CUDA_COPY, "cudaMemcpy_v3020", NULL);
  uint64_t start = work();
  CUpti_ActivityMemcpy6 copy = {.kind = CUPTI_ACTIVITY_KIND_MEMCPY,
                                .copyKind = (uint8_t)direction,
                                .bytes = bytes,
                                .start = start,
                                .end = start + WORK_NS,
                                .correlationId = correlation};
  CUpti_ActivityMemcpyPtoP4 peer = {.kind = CUPTI_ACTIVITY_KIND_MEMCPY2,
                                    .bytes = bytes,
                                    .start = start,
                                    .end = start + WORK_NS,
                                    .dstDeviceId = 1,
                                    .correlationId = correlation};
  if (direction == CUPTI_ACTIVITY_MEMCPY_KIND_PTOP)
    EMIT(peer, true);
  else
    EMIT(copy, true);
  return (int)stand_in_leave(call, 0);
}

int runtime_call(const char *name, unsigned id, int status) {
  struct stand_in_call call = stand_in_enter(id, name, NULL);
  if (strstr(name, "Capture"))
    capturing = strstr(name, "Begin");
  return (int)stand_in_leave(call, status);
}

CUresult cuMemsetD8(CUdeviceptr memory, unsigned char value, size_t bytes) {
  struct stand_in_call call = stand_in_enter(CU_FILL, "cuMemsetD8_v2", NULL);
  uint64_t start = work();
  CUpti_ActivityMemset4 fill = {.kind = CUPTI_ACTIVITY_KIND_MEMSET,
                                .bytes = bytes,
                                .start = start,
                                .end = start + WORK_NS,
                                .correlationId = correlation};
  EMIT(fill, true);
  return stand_in_leave(call, 0);
}

CUresult cuMemAlloc(CUdeviceptr *memory, size_t bytes) {
  struct stand_in_call call = stand_in_enter(CU_ALLOCATE, "cuMemAlloc_v2", NULL);
  *memory = (CUdeviceptr)correlation << 32;
  CUpti_ActivityMemory4 allocation = {.kind = CUPTI_ACTIVITY_KIND_MEMORY2,
                                      .memoryOperationType =
                                          CUPTI_ACTIVITY_MEMORY_OPERATION_TYPE_ALLOCATION,
                                      .memoryKind = CUPTI_ACTIVITY_MEMORY_KIND_DEVICE,
                                      .address = *memory,
                                      .bytes = bytes,
                                      .timestamp = os_wall_ns()};
  EMIT(allocation, true);
  return stand_in_leave(call, 0);
}

static void load_module(const char *path) {
  static char cubin[1 << 20];
  FILE *file = fopen(path, "re");
  CUpti_ModuleResourceData module = {.pCubin = cubin,
                                     .cubinSize = fread(cubin, 1, sizeof cubin, file)};
  fclose(file);
  stand_in_tools.callback(CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_MODULE_LOADED,
                          &(CUpti_ResourceData){.resourceDescriptor = &module});
}

CUresult cuInit(unsigned flags) {
  const char *path = variable_or("CUDA_INJECTION64_PATH", NULL);
  void *library = path && !fault("no-device") ? dlopen(path, RTLD_NOW) : NULL;
  if (library)
    ((int (*)(void))function_at(dlsym(library, "InitializeInjection")))();
  if (stand_in_tools.callback && variable_or("STUB_CUBIN", NULL))
    load_module(variable_or("STUB_CUBIN", ""));
  return fault("no-device") ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS;
}

CUresult cuCtxSynchronize(void) {
  return stand_in_leave(stand_in_enter(CU_SYNCHRONIZE, "cuCtxSynchronize", NULL), 0);
}

CUresult cuDeviceGetCount(int *count) {
  *count = *variable_or("STUB_DEVICES", "1") - '0';
  return stand_in_leave(stand_in_enter(CU_DEVICE_COUNT, "cuDeviceGetCount", NULL), 0);
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute name, CUdevice device) {
  int major = fault("pascal") ? 6 : 9;
  *value = name == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? major
           : name == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT   ? 132
                                                                : 0;
  *value += name == CU_DEVICE_ATTRIBUTE_PCI_BUS_ID ? 0x18 : 0;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int size, CUdevice device) {
  snprintf(name, (size_t)size, "Stand-in NVIDIA GPU");
  return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device) {
  *bytes = 1UL << 30;
  return CUDA_SUCCESS;
}

#undef cuDeviceGetUuid
EXPORTED CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device);
CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device) {
  memset(uuid, 0x11 + device, sizeof *uuid);
  return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int *version) {
  *version = CUDA_VERSION;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  *context = NULL;
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
  return CUDA_SUCCESS;
}
