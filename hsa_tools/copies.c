#include "hsa_tools/copies.h"

#include "hsa_tools/addresses.h"
#include "hsa_tools/newer_abi.h"
#include "hsa_tools/tracker.h"
#include "recorder/dependencies.h"
#include "recorder/guest.h"
#include "recorder/leftovers.h"

/* From ROCm 5.6. */
typedef hsa_status_t copy_on_engine_function(void *, hsa_agent_t, const void *, hsa_agent_t, size_t,
                                             uint32_t, const hsa_signal_t *, hsa_signal_t, uint32_t,
                                             bool);
typedef hsa_status_t batch_function(const struct copy_operation *, uint32_t, uint32_t,
                                    const hsa_signal_t *);

/* The runtime's switch is for the whole process, so it stays on and the program's is kept here. */
static bool program_wants_times;
static bool program_ever_wanted_times;

struct hsa_transfer {
  enum gtap_command_kind kind;
  const struct agent *agent; /* to show it under; NULL if the runtime will refuse it */
  uint64_t bytes;
  const void *target;
  const void *source;
};

struct hsa_copy {
  struct call call;
  struct tracked_command *tracked;
  struct tracking_plan plan;
  hsa_signal_t program_signal;
  hsa_signal_t signal; /* for the runtime */
};

static void set_size(struct hsa_command *command, const struct hsa_transfer *transfer,
                     const struct submitter *submitter) {
  bool to_device = transfer->kind == GTAP_KIND_HOST_TO_DEVICE;
  command->kind = (uint8_t)transfer->kind;
  command->bytes = transfer->bytes;
  if ((to_device || transfer->kind == GTAP_KIND_DEVICE_TO_HOST) &&
      (submitter->is_pageable ||
       address_is_pageable(to_device ? transfer->source : transfer->target)))
    command->is_pageable = true;
}

static const void *at_address(uint64_t address) {
  return (const void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
}

static enum gtap_command_kind direction_of(enum copy_kernel kernel, struct copy_extent extent) {
  if (kernel == COPY_KERNEL_IMAGES)
    return GTAP_KIND_DEVICE_TO_DEVICE;
  if (extent.bytes == GTAP_UNKNOWN || copy_kernel_kind(kernel) != GTAP_KIND_COPY)
    return copy_kernel_kind(kernel);
  /* An image is on the device. */
  const void *source = at_address(extent.source ? extent.source : extent.target);
  const void *target = at_address(extent.target ? extent.target : extent.source);
  enum gtap_command_kind kind = address_copy_kind(target, NULL, source, NULL);
  if (kind != GTAP_KIND_HOST_TO_HOST || (extent.source && extent.target))
    return kind;
  return extent.source ? GTAP_KIND_HOST_TO_DEVICE : GTAP_KIND_DEVICE_TO_HOST;
}

void copies_describe_kernel(struct hsa_command *command, const struct hsa_kernel *kernel,
                            const void *arguments, uint64_t items,
                            const struct submitter *submitter) {
  uint64_t words[COPY_ARGUMENT_WORDS] = {0};
  if (kernel->copies == RUNTIME_KERNEL || !arguments)
    return;
  memcpy(words, arguments, MIN(kernel->argument_bytes, sizeof words));
  struct copy_extent extent = copy_kernel_extent(kernel->copies, words, items);
  /* The addresses are those of pinned memory, so only the submitter knows of pageable. */
  set_size(
      command,
      &(struct hsa_transfer){.kind = direction_of(kernel->copies, extent), .bytes = extent.bytes},
      submitter);
}

static void copy_begin(struct hsa_copy *copy, uint32_t function,
                       const struct hsa_transfer *transfer, hsa_signal_t signal) {
  *copy = (struct hsa_copy){
      .call = hook_call_begin(function), .program_signal = signal, .signal = signal};
  /* An empty copy never fires its signal, and the rest are the runtime's to refuse. */
  if (!transfer->bytes || !signal.handle || !transfer->agent)
    return;
  int kept_errno = errno;
  struct submitter submitter = submitter_of_copy(&copy->call);
  if (submitter.is_recorded) {
    copy->plan = (struct tracking_plan){.recorded = true,
                                        .is_copy = true,
                                        .may_relay = true,
                                        .program_wants_times = LOAD_RELAXED(program_wants_times)};
    command_begin(&copy->plan.command, &submitter, transfer->kind);
    set_size(&copy->plan.command, transfer, &submitter);
    copy->plan.command.queue = (uint32_t)transfer->agent->copy_queue;
    if (!(copy->tracked = tracker_add(&copy->plan, &copy->signal)))
      recorder_count_dropped(submitter.start);
  } else {
    selection_count_filtered();
    leftovers_add(transfer->agent->copy_queue, signal.handle);
    tracker_reuse_signal(signal);
  }
  errno = kept_errno;
}

static hsa_status_t copy_end(struct hsa_copy *copy, uint32_t after_count, const hsa_signal_t *after,
                             hsa_status_t status) {
  const struct hsa_command *command = &copy->plan.command;
  call_end(&copy->call);
  if (copy->tracked && status == HSA_STATUS_SUCCESS) {
    command_record_submission(command, copy->program_signal);
    dependencies_write(command->id, command->start, after, after_count);
    if (leftovers_exist())
      leftovers_see_command(command->queue, true, command->start);
  } else if (copy->tracked) {
    tracker_cancel(copy->tracked, command->id);
  }
  return status;
}

static struct hsa_transfer linear(const void *target, hsa_agent_t target_agent, const void *source,
                                  hsa_agent_t source_agent, size_t bytes) {
  const struct agent *to = agent_find(target_agent);
  const struct agent *from = agent_find(source_agent);
  if (!to || !from || !target || !source)
    return (struct hsa_transfer){0};
  return (struct hsa_transfer){address_copy_kind(target, to, source, from),
                               from->is_gpu ? from : to, bytes, target, source};
}

static hsa_status_t copy_plain(void *target, hsa_agent_t target_agent, const void *source,
                               hsa_agent_t source_agent, size_t bytes, uint32_t after_count,
                               const hsa_signal_t *after, hsa_signal_t signal) {
  struct hsa_copy copy;
  struct hsa_transfer transfer = linear(target, target_agent, source, source_agent, bytes);
  copy_begin(&copy, FUNCTION_hsa_amd_memory_async_copy, &transfer, signal);
  return copy_end(&copy, after_count, after,
                  REAL(hsa_amd_memory_async_copy)(target, target_agent, source, source_agent, bytes,
                                                  after_count, after, copy.signal));
}

static hsa_status_t copy_on_engine(void *target, hsa_agent_t target_agent, const void *source,
                                   hsa_agent_t source_agent, size_t bytes, uint32_t after_count,
                                   const hsa_signal_t *after, hsa_signal_t signal, uint32_t engine,
                                   bool force) {
  struct hsa_copy copy;
  struct hsa_transfer transfer = linear(target, target_agent, source, source_agent, bytes);
  copy_begin(&copy, FUNCTION_hsa_amd_memory_async_copy_on_engine, &transfer, signal);
  return copy_end(&copy, after_count, after,
                  REAL_AS(copy_on_engine_function, hsa_amd_memory_async_copy_on_engine)(
                      target, target_agent, source, source_agent, bytes, after_count, after,
                      copy.signal, engine, force));
}

/* HIP's word for the direction chooses an engine, and need not be true. */
static hsa_status_t copy_rect(const hsa_pitched_ptr_t *target, const hsa_dim3_t *target_offset,
                              const hsa_pitched_ptr_t *source, const hsa_dim3_t *source_offset,
                              const hsa_dim3_t *range, hsa_agent_t agent,
                              hsa_amd_copy_direction_t direction, uint32_t after_count,
                              const hsa_signal_t *after, hsa_signal_t signal) {
  struct hsa_copy copy;
  struct hsa_transfer transfer = {0};
  if (target && source && range)
    transfer =
        linear(target->base, agent, source->base, agent, (size_t)range->x * range->y * range->z);
  copy_begin(&copy, FUNCTION_hsa_amd_memory_async_copy_rect, &transfer, signal);
  return copy_end(&copy, after_count, after,
                  REAL(hsa_amd_memory_async_copy_rect)(target, target_offset, source, source_offset,
                                                       range, agent, direction, after_count, after,
                                                       copy.signal));
}

static struct hsa_transfer entry_of(const struct copy_operation *operation, size_t at) {
  if (!operation->entries)
    return linear(operation->target, operation->target_agent, operation->source,
                  operation->source_agent, operation->size);
  bool is_broadcast = operation->type == COPY_BROADCAST;
  if (!operation->targets || !operation->target_agents || !operation->sources || !operation->sizes)
    return (struct hsa_transfer){0};
  return linear(operation->targets[at], operation->target_agents[at],
                is_broadcast ? operation->source : operation->sources[at], operation->source_agent,
                is_broadcast ? operation->size : operation->sizes[at]);
}

/* An operation has one signal and one pair of times, so it is one command. */
static struct hsa_transfer total_of(const struct copy_operation *operation) {
  if (operation->version != COPY_OPERATION_VERSION)
    return (struct hsa_transfer){0};
  struct hsa_transfer total = entry_of(operation, 0);
  for (size_t at = 1; total.agent && at < operation->entries; at++) {
    struct hsa_transfer entry = entry_of(operation, at);
    total.bytes += entry.bytes;
    total.kind = entry.kind == total.kind ? total.kind : GTAP_KIND_COPY;
    total.agent = entry.agent ? total.agent : NULL;
  }
  if (operation->type == COPY_SWAP)
    total.bytes += operation->entries ? total.bytes : operation->target_size;
  /* A swap goes both ways, and an indirect copy's addresses are not known until it runs. */
  if (operation->type >= COPY_SWAP)
    total.kind = GTAP_KIND_COPY;
  return total;
}

static bool is_sound_batch(const struct copy_operation *operations, uint32_t count) {
  for (uint32_t at = 0; operations && at < count; at++)
    if (operations[at].version != COPY_OPERATION_VERSION ||
        operations[at].type > COPY_LAST_INDIRECT || !operations[at].signal.handle ||
        operations[at].signal.handle != operations->signal.handle ||
        !total_of(&operations[at]).agent)
      return false;
  return operations && count;
}

/* A batch's operations must share a signal, which would hold only the last one's times. So each
 * goes as a batch of its own. */
static hsa_status_t copy_batch(const struct copy_operation *operations, uint32_t count,
                               uint32_t after_count, const hsa_signal_t *after) {
  batch_function *submit = REAL_AS(batch_function, hsa_amd_memory_async_batch_copy);
  hsa_status_t status = HSA_STATUS_SUCCESS;
  if (!is_sound_batch(operations, count)) {
    uint64_t start = clock_ticks();
    if ((status = submit(operations, count, after_count, after)) == HSA_STATUS_SUCCESS)
      recorder_count_dropped(start);
    return status;
  }
  for (uint32_t at = 0; status == HSA_STATUS_SUCCESS && at < count; at++) {
    struct hsa_copy copy;
    struct copy_operation operation = operations[at];
    struct hsa_transfer transfer = total_of(&operation);
    copy_begin(&copy, FUNCTION_hsa_amd_memory_async_batch_copy, &transfer, operation.signal);
    operation.signal = copy.signal;
    status = copy_end(&copy, after_count, after, submit(&operation, 1, after_count, after));
  }
  return status;
}

static hsa_status_t enable_copy_times(bool enable) {
  STORE_RELAXED(program_wants_times, enable);
  if (enable)
    STORE_RELAXED(program_ever_wanted_times, true);
  return HSA_STATUS_SUCCESS;
}

static hsa_status_t get_copy_times(hsa_signal_t signal,
                                   hsa_amd_profiling_async_copy_time_t *times) {
  if (times && signal.handle && !LOAD_RELAXED(program_ever_wanted_times))
    return HSA_STATUS_ERROR;
  if (times && tracker_copy_times(signal, times))
    return HSA_STATUS_SUCCESS;
  return REAL(hsa_amd_profiling_get_async_copy_time)(signal, times);
}

void copies_start(void) {
  program_wants_times = program_ever_wanted_times = false;
  REAL(hsa_amd_profiling_async_copy_enable)(true);
}

const struct hook copy_hooks[] = {
    HOOK(hsa_amd_memory_async_copy, copy_plain),
    HOOK(hsa_amd_memory_async_copy_on_engine, copy_on_engine),
    HOOK(hsa_amd_memory_async_copy_rect, copy_rect),
    HOOK(hsa_amd_memory_async_batch_copy, copy_batch),
    HOOK(hsa_amd_profiling_async_copy_enable, enable_copy_times),
    HOOK(hsa_amd_profiling_get_async_copy_time, get_copy_times),
    {0},
};
