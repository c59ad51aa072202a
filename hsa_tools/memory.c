#include "hsa_tools/memory.h"

#include "hsa_tools/agents.h"
#include "hsa_tools/flights.h"
#include "recorder/allocations.h"
#include "recorder/guest.h"

/* From ROCm 5.6. */
typedef hsa_status_t copy_on_engine_function(void *, hsa_agent_t, const void *, hsa_agent_t, size_t,
                                             uint32_t, const hsa_signal_t *, hsa_signal_t, uint32_t,
                                             bool);

/* The runtime's switch is for the whole process, so it stays on and the program's is kept here. */
static bool program_wants_times;

struct copy {
  struct call call;
  struct flight *flight;
  hsa_signal_t signal; /* for the runtime */
};

/* Memory that the runtime does know may be a staging buffer, or locked for this one copy, so that
 * says nothing about the program's own. */
static bool is_pageable(const void *address) {
  hsa_amd_pointer_info_t info = {.size = sizeof info};
  return address && !allocation_at(address).size &&
         REAL(hsa_amd_pointer_info)((void *)address, &info, NULL, NULL, NULL) ==
             HSA_STATUS_SUCCESS &&
         info.type == HSA_EXT_POINTER_TYPE_UNKNOWN;
}

/* `agent` is the one to show it under. */
static struct copy copy_begin(uint32_t function, enum gtap_command_kind kind,
                              const struct agent *agent, uint64_t bytes, const void *target,
                              const void *source, hsa_signal_t signal) {
  struct copy copy = {.call = hook_call_begin(function), .signal = signal};
  flights_forget_copy_times(signal);
  /* An empty copy never fires its signal, and the rest are the runtime's to refuse. */
  if (!bytes || !signal.handle || !agent)
    return copy;
  if (!copy.call.lane) {
    selection_count_filtered();
    return copy;
  }
  struct flight_plan plan = {.recorded = true,
                             .is_copy = true,
                             .program_wants_times = LOAD_RELAXED(program_wants_times),
                             .program_signal = signal};
  command_record_init(&plan.record, &copy.call, kind);
  plan.record.fields[COMMAND_BYTES] = bytes;
  plan.record.fields[COMMAND_QUEUE] = agent->copy_queue;
  if ((kind == GTAP_KIND_HOST_TO_DEVICE && is_pageable(source)) ||
      (kind == GTAP_KIND_DEVICE_TO_HOST && is_pageable(target)))
    plan.record.fields[COMMAND_PAGEABLE] = true;
  KEEPING_ERRNO(copy.flight = flight_prepare(&plan, &copy.signal));
  if (!copy.flight)
    recorder_count_dropped();
  return copy;
}

static hsa_status_t copy_end(struct copy *copy, hsa_status_t status) {
  call_end(&copy->call);
  if (copy->flight && status == HSA_STATUS_SUCCESS)
    KEEPING_ERRNO(flight_submit(copy->flight, copy->call.span));
  else if (copy->flight)
    flight_cancel(copy->flight);
  return status;
}

/* HIP names the GPU as both agents when it wants that GPU's engine, so the memory decides. */
static bool is_on_gpu(const void *address, const struct agent *agent) {
  struct address_range range = allocation_at(address);
  hsa_amd_pointer_info_t info = {.size = sizeof info};
  if (range.size)
    return range.space == GTAP_SPACE_DEVICE;
  return agent->is_gpu &&
         REAL(hsa_amd_pointer_info)((void *)address, &info, NULL, NULL, NULL) ==
             HSA_STATUS_SUCCESS &&
         info.type != HSA_EXT_POINTER_TYPE_LOCKED;
}

static struct copy linear_copy_begin(uint32_t function, const void *target,
                                     hsa_agent_t target_agent, const void *source,
                                     hsa_agent_t source_agent, size_t bytes, hsa_signal_t signal) {
  const struct agent *to = agent_find(target_agent);
  const struct agent *from = agent_find(source_agent);
  if (!to || !from || !target || !source)
    return copy_begin(function, GTAP_KIND_COPY, NULL, bytes, target, source, signal);
  bool to_gpu = is_on_gpu(target, to);
  enum gtap_command_kind kind = to_gpu ? GTAP_KIND_HOST_TO_DEVICE : GTAP_KIND_HOST_TO_HOST;
  if (is_on_gpu(source, from))
    kind = !to_gpu      ? GTAP_KIND_DEVICE_TO_HOST
           : to == from ? GTAP_KIND_DEVICE_TO_DEVICE
                        : GTAP_KIND_PEER_TO_PEER;
  return copy_begin(function, kind, from->is_gpu ? from : to, bytes, target, source, signal);
}

static hsa_status_t copy_plain(void *target, hsa_agent_t target_agent, const void *source,
                               hsa_agent_t source_agent, size_t bytes, uint32_t after_count,
                               const hsa_signal_t *after, hsa_signal_t signal) {
  struct copy copy = linear_copy_begin(FUNCTION_hsa_amd_memory_async_copy, target, target_agent,
                                       source, source_agent, bytes, signal);
  return copy_end(&copy, REAL(hsa_amd_memory_async_copy)(target, target_agent, source, source_agent,
                                                         bytes, after_count, after, copy.signal));
}

static hsa_status_t copy_on_engine(void *target, hsa_agent_t target_agent, const void *source,
                                   hsa_agent_t source_agent, size_t bytes, uint32_t after_count,
                                   const hsa_signal_t *after, hsa_signal_t signal, uint32_t engine,
                                   bool force) {
  struct copy copy = linear_copy_begin(FUNCTION_hsa_amd_memory_async_copy_on_engine, target,
                                       target_agent, source, source_agent, bytes, signal);
  return copy_end(&copy, REAL_AS(copy_on_engine_function, hsa_amd_memory_async_copy_on_engine)(
                             target, target_agent, source, source_agent, bytes, after_count, after,
                             copy.signal, engine, force));
}

static hsa_status_t copy_rect(const hsa_pitched_ptr_t *target, const hsa_dim3_t *target_offset,
                              const hsa_pitched_ptr_t *source, const hsa_dim3_t *source_offset,
                              const hsa_dim3_t *range, hsa_agent_t agent,
                              hsa_amd_copy_direction_t direction, uint32_t after_count,
                              const hsa_signal_t *after, hsa_signal_t signal) {
  static const enum gtap_command_kind kinds[] = {[hsaHostToHost] = GTAP_KIND_HOST_TO_HOST,
                                                 [hsaHostToDevice] = GTAP_KIND_HOST_TO_DEVICE,
                                                 [hsaDeviceToHost] = GTAP_KIND_DEVICE_TO_HOST,
                                                 [hsaDeviceToDevice] = GTAP_KIND_DEVICE_TO_DEVICE};
  struct copy copy =
      copy_begin(FUNCTION_hsa_amd_memory_async_copy_rect,
                 direction < COUNT_OF(kinds) ? kinds[direction] : GTAP_KIND_COPY, agent_find(agent),
                 range ? (uint64_t)range->x * range->y * range->z : 0, target ? target->base : NULL,
                 source ? source->base : NULL, signal);
  return copy_end(&copy, REAL(hsa_amd_memory_async_copy_rect)(
                             target, target_offset, source, source_offset, range, agent, direction,
                             after_count, after, copy.signal));
}

static hsa_status_t enable_copy_times(bool enable) {
  STORE_RELAXED(program_wants_times, enable);
  return HSA_STATUS_SUCCESS;
}

/* The engine's stamps went to the collector's signal, and cannot be moved to the program's. */
static hsa_status_t get_copy_times(hsa_signal_t signal,
                                   hsa_amd_profiling_async_copy_time_t *times) {
  if (times && flights_copy_times(signal, times))
    return HSA_STATUS_SUCCESS;
  return REAL(hsa_amd_profiling_get_async_copy_time)(signal, times);
}

/* A region's handle is its pool's. */
static hsa_status_t allocated(struct call *call, hsa_status_t status, uint64_t pool, size_t bytes,
                              void *const *address) {
  call_end(call);
  if (status == HSA_STATUS_SUCCESS)
    KEEPING_ERRNO(allocation_add_range(
        call, *address, bytes, agents_pool_is_on_gpu(pool) ? GTAP_SPACE_DEVICE : GTAP_SPACE_HOST));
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

static void freeing(uint32_t function, const void *address) {
  struct call call = hook_call_begin(function);
  call_end(&call);
  KEEPING_ERRNO(allocation_remove_range(&call, address));
}

static hsa_status_t free_in_pool(void *address) {
  freeing(FUNCTION_hsa_amd_memory_pool_free, address);
  return REAL(hsa_amd_memory_pool_free)(address);
}

static hsa_status_t free_in_region(void *address) {
  freeing(FUNCTION_hsa_memory_free, address);
  return REAL(hsa_memory_free)(address);
}

void memory_start(void) {
  program_wants_times = false;
  REAL(hsa_amd_profiling_async_copy_enable)(true);
}

void memory_stop(void) {
  allocations_forget();
}

const struct hook memory_hooks[] = {
    HOOK(hsa_amd_memory_async_copy, copy_plain),
    HOOK(hsa_amd_memory_async_copy_on_engine, copy_on_engine),
    HOOK(hsa_amd_memory_async_copy_rect, copy_rect),
    HOOK(hsa_amd_profiling_async_copy_enable, enable_copy_times),
    HOOK(hsa_amd_profiling_get_async_copy_time, get_copy_times),
    HOOK(hsa_amd_memory_pool_allocate, allocate_in_pool),
    HOOK(hsa_memory_allocate, allocate_in_region),
    HOOK(hsa_amd_memory_pool_free, free_in_pool),
    HOOK(hsa_memory_free, free_in_region),
    {0},
};
