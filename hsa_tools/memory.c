#include "hsa_tools/memory.h"

#include "base/map.h"
#include "hsa_tools/agents.h"
#include "hsa_tools/hip_calls.h"
#include "recorder/allocations.h"
#include "recorder/lock.h"

#include <stdlib.h>

/* It lasts while it has a handle or a mapping. Programs often release the handle at once. */
struct physical {
  struct allocation allocation;
  uint64_t references;
};

static struct guest_lock lock;
static struct map physical_by_handle;
static struct map physical_by_address;
HOLD_ACROSS_FORKS(lock);

/* A region's handle is its pool's. Without the driver's support, managed memory is the host's. */
static enum gtap_memory_space space_of(uint64_t pool) {
  if (hip_call_has_role(hip_call_in_progress(), HIP_MANAGED))
    return GTAP_SPACE_SHARED;
  return agents_gpu_of_pool(pool) ? GTAP_SPACE_DEVICE : GTAP_SPACE_HOST;
}

/* HIP also allocates for itself, such as for each stream. OpenCL's layer has the program's. */
static enum range_use current_use(void) {
  const struct hip_call *hip = hip_call_in_progress();
  if (hip)
    return hip_call_has_trait(hip, GTAP_CREATES) ? RANGE_OF_PROGRAM : RANGE_OF_RUNTIME;
  return last_caller == CALLER_RECORDED_RUNTIME ? RANGE_OF_RUNTIME : RANGE_OF_PROGRAM;
}

static hsa_status_t allocated(struct call *call, hsa_status_t status, uint64_t pool, size_t bytes,
                              void *const *address) {
  call_end(call);
  if (status == HSA_STATUS_SUCCESS)
    KEEPING_ERRNO(
        allocation_add(call, (struct address_range){(uintptr_t)*address, bytes, space_of(pool),
                                                    current_use(), agents_gpu_of_pool(pool)}));
  return status;
}

static hsa_status_t allocate_in_pool(hsa_amd_memory_pool_t pool, size_t bytes, uint32_t flags,
                                     void **address) {
  struct call call = hook_call_begin(FUNCTION_hsa_amd_memory_pool_allocate);
  return allocated(&call, REAL(hsa_amd_memory_pool_allocate)(pool, bytes, flags, address),
                   pool.handle, bytes, address);
}

static hsa_status_t allocate_in_region(hsa_region_t region, size_t bytes, void **address) {
  struct call call = hook_call_begin(FUNCTION_hsa_memory_allocate);
  return allocated(&call, REAL(hsa_memory_allocate)(region, bytes, address), region.handle, bytes,
                   address);
}

/* For the time of a change that the call makes. */
static struct call moment_in(uint32_t function) {
  struct call call = hook_call_begin(function);
  call_end(&call);
  return call;
}

static hsa_status_t free_in_pool(void *address) {
  struct call call = moment_in(FUNCTION_hsa_amd_memory_pool_free);
  KEEPING_ERRNO(allocation_remove_range(&call, address));
  return REAL(hsa_amd_memory_pool_free)(address);
}

static hsa_status_t free_in_region(void *address) {
  struct call call = moment_in(FUNCTION_hsa_memory_free);
  KEEPING_ERRNO(allocation_remove_range(&call, address));
  return REAL(hsa_memory_free)(address);
}

/* Newer runtimes cannot tell locked memory from pageable. What HIP locks for a copy stays the
 * latter. */
static hsa_status_t locked(hsa_status_t status, const void *address, size_t bytes) {
  const struct hip_call *hip = hip_call_in_progress();
  bool is_asked_for = hip ? hip_call_has_role(hip, HIP_PINS) : last_caller == CALLER_PROGRAM;
  struct address_range view = {(uintptr_t)address, bytes, GTAP_SPACE_HOST, RANGE_VIEW, 0};
  if (status == HSA_STATUS_SUCCESS && is_asked_for)
    KEEPING_ERRNO(allocation_add(NULL, view));
  return status;
}

static hsa_status_t lock_for_agents(void *address, size_t bytes, hsa_agent_t *agents, int count,
                                    void **mapped) {
  return locked(REAL(hsa_amd_memory_lock)(address, bytes, agents, count, mapped), address, bytes);
}

static hsa_status_t lock_to_pool(void *address, size_t bytes, hsa_agent_t *agents, int count,
                                 hsa_amd_memory_pool_t pool, uint32_t flags, void **mapped) {
  hsa_status_t status =
      REAL(hsa_amd_memory_lock_to_pool)(address, bytes, agents, count, pool, flags, mapped);
  return locked(status, address, bytes);
}

static void forget_locked(const void *address) {
  struct address_range range = allocation_at(address);
  if (range.use == RANGE_VIEW && range.space == GTAP_SPACE_HOST)
    allocation_remove_range(NULL, address);
}

static hsa_status_t unlock(void *address) {
  KEEPING_ERRNO(forget_locked(address));
  return REAL(hsa_amd_memory_unlock)(address);
}

static void add_physical(const struct call *call, uint64_t handle, size_t bytes, uint64_t pool) {
  struct allocation created = {.space = space_of(pool),
                               .device = agents_gpu_of_pool(pool),
                               .handle = handle,
                               .bytes = bytes};
  struct physical *physical = malloc(sizeof *physical);
  bool is_added = false;
  if (physical && guest_lock(&lock)) {
    *physical = (struct physical){created, 1};
    is_added = map_put(&physical_by_handle, created.handle, physical);
    guest_unlock(&lock);
  }
  if (is_added)
    allocation_changed(call, false, &created);
  else
    free(physical);
}

static hsa_status_t create_handle(hsa_amd_memory_pool_t pool, size_t bytes, uint32_t type,
                                  uint64_t flags, uint64_t *handle) {
  struct call call = moment_in(FUNCTION_hsa_amd_vmem_handle_create);
  hsa_status_t status = REAL_AS(__typeof__(create_handle),
                                hsa_amd_vmem_handle_create)(pool, bytes, type, flags, handle);
  if (status == HSA_STATUS_SUCCESS)
    KEEPING_ERRNO(add_physical(&call, *handle, bytes, pool.handle));
  return status;
}

static void drop_reference(const struct call *call, struct physical *physical) {
  if (!physical || --physical->references)
    return;
  map_take(&physical_by_handle, physical->allocation.handle);
  allocation_changed(call, true, &physical->allocation);
  free(physical);
}

/* The lock spans the call, or another thread could be given the same handle in between. */
static hsa_status_t release_handle(uint64_t handle) {
  struct call call = moment_in(FUNCTION_hsa_amd_vmem_handle_release);
  bool is_locked = guest_lock(&lock);
  hsa_status_t status = REAL_AS(__typeof__(release_handle), hsa_amd_vmem_handle_release)(handle);
  if (is_locked && status == HSA_STATUS_SUCCESS)
    KEEPING_ERRNO(drop_reference(&call, map_get(&physical_by_handle, handle)));
  if (is_locked)
    guest_unlock(&lock);
  return status;
}

static hsa_status_t retain_handle(uint64_t *handle, void *address) {
  hsa_status_t status =
      REAL_AS(__typeof__(retain_handle), hsa_amd_vmem_retain_alloc_handle)(handle, address);
  if (status != HSA_STATUS_SUCCESS || !guest_lock(&lock))
    return status;
  struct physical *physical = map_get(&physical_by_handle, *handle);
  if (physical)
    physical->references++;
  guest_unlock(&lock);
  return status;
}

/* Memory that was imported is another process's to count, and is taken to be on a device. */
static void add_mapping(const void *address, size_t bytes, uint64_t handle) {
  struct address_range view = {(uintptr_t)address, bytes, GTAP_SPACE_DEVICE, RANGE_VIEW, 0};
  if (!guest_lock(&lock))
    return;
  struct physical *physical = map_get(&physical_by_handle, handle);
  if (physical && map_put(&physical_by_address, view.start, physical)) {
    physical->references++;
    view.space = physical->allocation.space;
  }
  guest_unlock(&lock);
  allocation_add(NULL, view);
}

static hsa_status_t map_handle(void *address, size_t bytes, size_t offset, uint64_t handle,
                               uint64_t flags) {
  hsa_status_t status =
      REAL_AS(__typeof__(map_handle), hsa_amd_vmem_map)(address, bytes, offset, handle, flags);
  if (status == HSA_STATUS_SUCCESS)
    KEEPING_ERRNO(add_mapping(address, bytes, handle));
  return status;
}

/* One call may end several mappings that lie side by side. */
static void remove_mappings(const struct call *call, const char *address, size_t bytes) {
  for (const char *at = address; at < address + bytes;) {
    struct address_range view = allocation_at(at);
    if (view.use != RANGE_VIEW || view.start != (uintptr_t)at)
      return;
    allocation_remove_range(NULL, at);
    drop_reference(call, map_take(&physical_by_address, view.start));
    at += view.size;
  }
}

static hsa_status_t unmap(void *address, size_t bytes) {
  struct call call = moment_in(FUNCTION_hsa_amd_vmem_unmap);
  bool is_locked = guest_lock(&lock);
  hsa_status_t status = REAL_AS(__typeof__(unmap), hsa_amd_vmem_unmap)(address, bytes);
  if (is_locked && status == HSA_STATUS_SUCCESS)
    KEEPING_ERRNO(remove_mappings(&call, address, bytes));
  if (is_locked)
    guest_unlock(&lock);
  return status;
}

void memory_stop(void) {
  allocations_forget();
  if (!guest_lock(&lock))
    return;
  map_free_with_values(&physical_by_handle);
  map_free(&physical_by_address);
  guest_unlock(&lock);
}

const struct hook memory_hooks[] = {
    HOOK(hsa_amd_memory_pool_allocate, allocate_in_pool),
    HOOK(hsa_memory_allocate, allocate_in_region),
    HOOK(hsa_amd_memory_pool_free, free_in_pool),
    HOOK(hsa_memory_free, free_in_region),
    HOOK(hsa_amd_memory_lock, lock_for_agents),
    HOOK(hsa_amd_memory_lock_to_pool, lock_to_pool),
    HOOK(hsa_amd_memory_unlock, unlock),
    HOOK(hsa_amd_vmem_handle_create, create_handle),
    HOOK(hsa_amd_vmem_handle_release, release_handle),
    HOOK(hsa_amd_vmem_retain_alloc_handle, retain_handle),
    HOOK(hsa_amd_vmem_map, map_handle),
    HOOK(hsa_amd_vmem_unmap, unmap),
    {0},
};
