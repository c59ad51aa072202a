/* A loader loads its layers when it is first asked for a platform. A library that only works on
 * objects which it was handed never asks, as pyvkfft with PyOpenCL's queues. So the layer looks out
 * for such loaders, and asks them itself. */
#pragma once

#include "layer/driver.h"

#include <stdbool.h>

/* The layer's own question has this as its count, and is not recorded. */
extern HIDDEN _Thread_local cl_uint idle_loaders_count;
/* In ticks. */
extern HIDDEN uint64_t idle_loaders_least_gap;
extern HIDDEN _Thread_local uint64_t idle_loaders_last_call
    __attribute__((tls_model("initial-exec")));

void idle_loaders_look(void);

/* Looks only if the thread has had time to load a library since its last call. */
static inline void idle_loaders_look_if_due(uint64_t now) {
  uint64_t last = idle_loaders_last_call;
  idle_loaders_last_call = MAX(last, now);
  if (UNLIKELY(now > last + LOAD_RELAXED(idle_loaders_least_gap)))
    idle_loaders_look();
}

/* A loader that has loaded the layer needs no asking. `path` must outlive the process. */
void idle_loaders_rule_out(const char *path);
/* From then on there are objects to hand over. */
void idle_loaders_saw_context(void);
void idle_loaders_saw_new_kernel(void);

/* Notes the loaders that came too late to be started. */
void idle_loaders_look_at_exit(void);
