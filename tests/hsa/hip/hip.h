/* A stand-in for libamdhip64 on the real HSA runtime. It reports its calls as HIP does from 5.4 on,
 * which the HIP of Debian 12 is too old for, and can claim releases that do not exist.
 *
 * STUB_HIP   its release, such as 7.2 (the default). That decides the size of the record of a call,
 *            the functions' ids, and whether errors stay. It aborts if a tool writes past the
 *            record, or asks it to time commands. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct dim3 {
  uint32_t x;
  uint32_t y;
  uint32_t z;
};

enum { HIP_OUT_OF_MEMORY = 2, HIP_NOT_READY = 600, HIP_HOST_TO_DEVICE = 1 };

#pragma GCC visibility push(default)
int hipMalloc(void **memory, size_t size);
int hipFree(void *memory);
int hipMemcpy(void *target, const void *source, size_t size, int kind);
/* `function` is the name of the kernel's descriptor. */
int hipLaunchKernel(const void *function, struct dim3 groups, struct dim3 group, void **arguments,
                    size_t shared_bytes, void *stream);
int hipStreamQuery(void *stream);
int hipDeviceSynchronize(void);
int hipGetLastError(void);
int hipExtGetLastError(void);
int hipPeekAtLastError(void);
int hipRuntimeGetVersion(int *version);
const char *hipGetErrorName(int error);
const char *hipApiName(uint32_t id);
void hipRegisterTracerCallback(int (*callback)(uint32_t domain, uint32_t id, void *data));
#pragma GCC visibility pop
