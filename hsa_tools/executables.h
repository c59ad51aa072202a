/* Code objects, and which kernel a packet's address stands for. */
#pragma once

#include "hsa_tools/runtime.h"

#include <hsa/hsa_ven_amd_loader.h>

struct kernel {
  uint64_t id;
  enum gtap_command_kind kind; /* HIP's own fill and copy kernels are transfers */
  bool wanted;                 /* by the kernel filters */
};

/* Describes the kernel in the result file at its first dispatch. */
struct kernel kernel_at(uint64_t kernel_object);

/* Any of its functions may be NULL. */
extern HIDDEN hsa_ven_amd_loader_1_01_pfn_t loader;

extern const struct hook executable_hooks[];

void executables_start(void);
void executables_stop(void);
