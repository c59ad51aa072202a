/* Stand-ins for NVIDIA's driver and for CUPTI's side of it. Work takes 100 µs, and is described by
 * the toolkit's real record structs, which the real library, $STUB_REAL_CUPTI, then walks.
 *
 * STUB_FAULT is "busy", "old-driver", "pascal", "drops", "unknown-version" or "no-device";
 * or for counters, "restricted" or "counters-held". STUB_CUBIN names a module to load, and
 * STUB_DEVICES their number. */
#pragma once

#include "base/environment.h"
#include "base/macros.h"

#include <stdbool.h>
#include <string.h>

#pragma GCC visibility push(default)
#include <cuda.h>
#include <cupti_activity.h>
#include <cupti_callbacks.h>
#include <cupti_version.h>

/* How the driver reaches CUPTI, once that has a subscriber. */
struct tools {
  void (*callback)(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void *data);
  /* An unfinished record holds its buffer back. */
  void (*record)(const void *record, size_t size, bool finished);
  bool counting; /* kernels then have no times */
  unsigned kernels_counted;
  unsigned callbacks_made;
};
extern struct tools stand_in_tools;
extern void *real_cupti;

/* As in the toolkit's tables of callback ids. */
enum {
  CU_DEVICE_COUNT = 4,
  CU_SYNCHRONIZE = 17,
  CU_ALLOCATE = 243,
  CU_FILL = 216,
  CU_LAUNCH = 307
};
enum { CUDA_COPY = 31, CUDA_COPY_ASYNC = 41, CUDA_LAUNCH = 211, CUDA_GRAPH_LAUNCH = 311 };

struct stand_in_call {
  CUpti_CallbackDomain domain;
  CUpti_CallbackId id;
  CUpti_CallbackData data;
};

struct stand_in_call stand_in_enter(unsigned id, const char *name, const char *symbol);
CUresult stand_in_leave(struct stand_in_call call, int status);

/* The part of the runtime API that the scenarios use, with simpler parameters. */
int runtime_launch(const char *kernel, unsigned stream);
int runtime_copy(CUpti_ActivityMemcpyKind direction, size_t bytes);
int runtime_graph_launch(unsigned kernels);
int runtime_call(const char *name, unsigned id, int status);
#pragma GCC visibility pop

#pragma GCC diagnostic ignored "-Wunused-parameter"

enum { WORK_NS = 100000 };

static inline bool fault(const char *name) {
  return strcmp(variable_or("STUB_FAULT", ""), name) == 0;
}
