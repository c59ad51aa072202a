/* All memory is the host's, at the same address for every device. */
#include "tests/hsa/thunk/thunk.h"

#include <pthread.h>
#include <sys/mman.h>

struct block {
  struct block *next;
  HsaPointerInfo info;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct block *blocks;

static HSAKMT_STATUS remember(HSA_POINTER_TYPE type, HSAuint32 node, HsaMemFlags flags,
                              void *address, HSAuint64 size) {
  static const HSAuint32 first_gpu = 1;
  struct block *block = malloc(sizeof *block);
  pthread_mutex_lock(&lock);
  *block = (struct block){blocks,
                          {.Type = type,
                           .Node = node,
                           .MemFlags = flags,
                           .CPUAddress = address,
                           .GPUAddress = (uintptr_t)address,
                           .SizeInBytes = size,
                           .NMappedNodes = gpu_count() > 0,
                           .MappedNodes = &first_gpu}};
  blocks = block;
  pthread_mutex_unlock(&lock);
  return HSAKMT_STATUS_SUCCESS;
}

static HSAKMT_STATUS forget(HSA_POINTER_TYPE type, const void *address) {
  pthread_mutex_lock(&lock);
  struct block **link = &blocks;
  while (*link && ((*link)->info.Type != type || (*link)->info.CPUAddress != address))
    link = &(*link)->next;
  struct block *block = *link;
  if (block)
    *link = block->next;
  pthread_mutex_unlock(&lock);
  free(block);
  return HSAKMT_STATUS_SUCCESS;
}

/* Gigabytes of scratch are asked for, and never touched. */
HSAKMT_STATUS hsaKmtAllocMemory(HSAuint32 node, HSAuint64 size, HsaMemFlags flags, void **address) {
  int access = flags.ui32.Scratch ? PROT_NONE : PROT_READ | PROT_WRITE;
  *address = mmap(NULL, size, access, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return *address == MAP_FAILED ? HSAKMT_STATUS_NO_MEMORY
                                : remember(HSA_POINTER_ALLOCATED, node, flags, *address, size);
}

HSAKMT_STATUS hsaKmtFreeMemory(void *address, HSAuint64 size) {
  forget(HSA_POINTER_ALLOCATED, address);
  return munmap(address, size) ? HSAKMT_STATUS_ERROR : HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtRegisterMemoryWithFlags(void *address, HSAuint64 size, HsaMemFlags flags) {
  return remember(HSA_POINTER_REGISTERED_USER, 0, flags, address, size);
}

HSAKMT_STATUS hsaKmtDeregisterMemory(void *address) {
  return forget(HSA_POINTER_REGISTERED_USER, address);
}

HSAKMT_STATUS hsaKmtMapMemoryToGPU(void *address, HSAuint64 size, HSAuint64 *on_device) {
  if (on_device)
    *on_device = (uintptr_t)address;
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtMapMemoryToGPUNodes(void *address, HSAuint64 size, HSAuint64 *on_device,
                                        HsaMemMapFlags flags, HSAuint64 count, HSAuint32 *nodes) {
  return hsaKmtMapMemoryToGPU(address, size, on_device);
}

HSAKMT_STATUS hsaKmtQueryPointerInfo(const void *address, HsaPointerInfo *info) {
  pthread_mutex_lock(&lock);
  const struct block *block = blocks;
  while (block && (uintptr_t)address - block->info.GPUAddress >= block->info.SizeInBytes)
    block = block->next;
  *info = block ? block->info : (HsaPointerInfo){0};
  pthread_mutex_unlock(&lock);
  return block ? HSAKMT_STATUS_SUCCESS : HSAKMT_STATUS_ERROR;
}
