#include "cli/probe/cuda_probe.h"

#include "recorder/libraries.h"

#include <dlfcn.h>

#define CALL(name, ...) ((int (*)(__VA_ARGS__))function_at(dlsym(library, #name)))

static void *start(FILE *out, const char *driver) {
  void *library = probe_open(out, driver);
  int version = 0;
  if (!library)
    return NULL;
  if (!CALL(cuDriverGetVersion, int *)(&version))
    probe_tell(out, "version", "CUDA %d.%d", version / 1000, version % 1000 / 10);
  int status = CALL(cuInit, unsigned)(0);
  if (status)
    probe_tell(out, "error", "cuInit returned %d", status);
  return status ? NULL : library;
}

void cuda_list_devices(FILE *out, const void *driver) {
  void *library = start(out, driver);
  int count = 0;
  if (library)
    CALL(cuDeviceGetCount, int *)(&count);
  for (int device = 0; device < count; device++) {
    char name[256] = "unknown";
    CALL(cuDeviceGetName, char *, int, int)(name, (int)sizeof name - 1, device);
    probe_tell(out, "device", "%s", name);
  }
}

void cuda_run_trial(FILE *out, const void *trial) {
  const struct cuda_trial *wanted = trial;
  setenv("CUDA_INJECTION64_PATH", wanted->bridge, 1);
  void *library = start(out, CUDA_DRIVER_NAME);
  void *context = NULL;
  uint64_t memory = 0;
  int status = 0;
  if (library &&
      ((status = CALL(cuDevicePrimaryCtxRetain, void **, int)(&context, wanted->device)) ||
       (status = CALL(cuCtxSetCurrent, void *)(context)) ||
       (status = CALL(cuMemAlloc_v2, uint64_t *, size_t)(&memory, 4096)) ||
       (status = CALL(cuMemsetD8_v2, uint64_t, unsigned char, size_t)(memory, 0, 4096)) ||
       (status = CALL(cuCtxSynchronize, void)())))
    probe_tell(out, "error", "the driver returned %d", status);
  /* The bridge gets its last records in an exit handler. */
  exit(EXIT_SUCCESS);
}
