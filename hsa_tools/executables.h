/* Code objects, and which kernel a packet's address stands for. */
#pragma once

#include "hsa_tools/copy_kernels.h"
#include "hsa_tools/runtime.h"

#include <hsa/hsa_ven_amd_loader.h>

struct hsa_kernel {
  uint64_t id;
  uint64_t expiry;         /* of its description */
  enum copy_kernel copies; /* HIP's own fill and copy kernels are transfers */
  uint32_t argument_bytes;
  bool wanted; /* by the kernel filters */
};

/* Spares one thread at a time the lock. A zeroed one is empty. */
struct kernel_cache {
  struct cached_kernel {
    uint64_t object;
    uint64_t generation;
    struct hsa_kernel kernel;
  } slots[16];
};

/* Describes the kernel in the result file at its first dispatch. */
struct hsa_kernel kernel_at(struct kernel_cache *cache, uint64_t kernel_object);

/* Any of its functions may be NULL. */
extern HIDDEN hsa_ven_amd_loader_1_01_pfn_t loader;

extern const struct hook executable_hooks[];

/* Notes the hash of a code object that was loaded. It tells apart kernels of one name. */
void executable_add_code(hsa_executable_t executable, uint64_t hash);

void executables_start(void);
void executables_stop(void);
