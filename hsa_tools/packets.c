#include "hsa_tools/packets.h"

#include "hsa_tools/copies.h"
#include "hsa_tools/newer_abi.h"
#include "hsa_tools/queue_indices.h"
#include "hsa_tools/serializer.h"
#include "hsa_tools/unseen.h"
#include "recorder/dependencies.h"
#include "recorder/guest.h"
#include "recorder/leftovers.h"

enum { MOST_AT_ONCE = 32, HOLD_STEP_NS = 20000, PATIENCE_NS = 2 * NS_PER_SECOND };

enum packet_class { DISPATCH, BARRIER, NO_WORK, UNKNOWN };

/* Packets that have yet to go to the writer. */
struct packet_batch {
  struct intercepted_queue *queue;
  packet_writer *writer;
  size_t count;
  union packet packets[MOST_AT_ONCE + MOST_PACKETS_PER_KERNEL];
};

static enum packet_class class_of(const union packet *packet) {
  switch (packet_type(packet)) {
  case HSA_PACKET_TYPE_KERNEL_DISPATCH:
    return DISPATCH;
  case HSA_PACKET_TYPE_BARRIER_AND:
  case HSA_PACKET_TYPE_BARRIER_OR:
    return BARRIER;
  case HSA_PACKET_TYPE_VENDOR_SPECIFIC:
    break;
  default:
    return UNKNOWN;
  }
  switch (packet->cluster.format) {
  case FORMAT_CLUSTER_DISPATCH:
    return DISPATCH;
  case FORMAT_BARRIER_VALUE:
    return BARRIER;
  case FORMAT_PM4:
  case FORMAT_MARKER:
    return NO_WORK;
  default:
    return UNKNOWN;
  }
}

static void add_shape(struct hsa_command *command, const union packet *packet) {
  const hsa_kernel_dispatch_packet_t *dispatch = &packet->dispatch;
  command->group[0] = dispatch->workgroup_size_x;
  command->group[1] = dispatch->workgroup_size_y;
  command->group[2] = dispatch->workgroup_size_z;
  command->grid[0] = dispatch->grid_size_x;
  command->grid[1] = dispatch->grid_size_y;
  command->grid[2] = dispatch->grid_size_z;
  command->axes = dispatch->setup & 3U;
  command->shared_bytes = dispatch->group_segment_size;
  command->scratch_bytes = dispatch->private_segment_size;
  if (UNLIKELY(packet_type(packet) != HSA_PACKET_TYPE_KERNEL_DISPATCH)) {
    const struct cluster_dispatch_packet *cluster = &packet->cluster;
    const uint64_t clusters[] = {cluster->clusters_x, cluster->clusters_y, cluster->clusters_z};
    for (size_t axis = 0; axis < COUNT_OF(clusters); axis++)
      command->grid[axis] =
          clusters[axis] * cluster->groups_per_cluster[axis] * command->group[axis];
    command->axes = cluster->setup & 3U;
  }
}

/* Returns whether it is a kernel whose counters are worth reading. */
static bool plan_dispatch(struct tracking_plan *plan, struct intercepted_queue *queue,
                          const union packet *packet, const struct submitter *submitter) {
  struct hsa_command *command = &plan->command;
  struct hsa_kernel kernel = kernel_at(&queue->kernels, packet->dispatch.kernel_object);
  command_begin(command, submitter, copy_kernel_kind(kernel.copies));
  if (kernel.copies != NO_COPY_KERNEL) {
    struct hsa_command shape;
    add_shape(&shape, packet);
    copies_describe_kernel(command, &kernel, packet->dispatch.kernarg_address, shape.grid[0],
                           submitter);
    return false;
  }
  if (UNLIKELY(submitter->hip_call_is_missing))
    unseen_hip_calls();
  command->kernel = kernel.id;
  add_shape(command, packet);
  plan->recorded = kernel.wanted && selection_takes_launch(command->start);
  if (UNLIKELY(!plan->recorded)) {
    other_signal_write(command->start, packet->dispatch.completion_signal.handle);
    if (kernel.wanted)
      leftovers_add(queue->id, packet->dispatch.completion_signal.handle);
  }
  return plan->recorded && command->grid[0] && command->grid[1] && command->grid[2];
}

/* Fills in `recorded` and the command. Returns as plan_dispatch does. */
static bool plan_command(struct tracking_plan *plan, struct intercepted_queue *queue,
                         const union packet *packet, uint64_t index, bool is_dispatch) {
  struct submitter submitter = submitter_load(queue_submitter(queue, index), index);
  /* HIP's barriers are no commands of the program's, and the device is idle while they wait. */
  if (!is_dispatch && submitter.is_runtime) {
    plan->recorded = false;
    return false;
  }
  if (description_has_expired(queue->expiry))
    agent_describe_queue(agent_find(queue->list.agent), queue->handle, queue->id, &queue->expiry);
  bool is_counted = false;
  plan->recorded = submitter.is_recorded;
  if (plan->recorded && is_dispatch)
    is_counted = plan_dispatch(plan, queue, packet, &submitter);
  else if (plan->recorded)
    command_begin(&plan->command, &submitter, GTAP_KIND_BARRIER);
  plan->command.queue = (uint32_t)queue->id;
  if (!plan->recorded)
    selection_count_filtered();
  if (!submitter.is_recorded && is_dispatch)
    leftovers_add(queue->id, packet->dispatch.completion_signal.handle);
  return is_counted;
}

/* For any packet but an ordinary dispatch, which has none. */
NEVER_INLINE void record_dependencies(const struct hsa_command *command,
                                      const union packet *packet) {
  const hsa_signal_t *signals = packet->barrier.dep_signal;
  size_t count = COUNT_OF(packet->barrier.dep_signal);
  /* A barrier on a value has its one signal where other barriers have their first. */
  if (packet_type(packet) == HSA_PACKET_TYPE_VENDOR_SPECIFIC) {
    count = 1;
    if (packet->cluster.format == FORMAT_CLUSTER_DISPATCH)
      signals = &packet->cluster.dep_signal;
  }
  dependencies_write(command->id, command->start, signals, count);
}

/* Packets start in order, so the queue is taken to finish them in order too. */
NEVER_INLINE void follow_leftovers(const struct tracking_plan *plan,
                                   const struct intercepted_queue *queue, hsa_signal_t signal) {
  if (plan->recorded)
    leftovers_see_command(queue->id, true, plan->command.start);
  else
    leftovers_add_marker(queue->id, signal.handle);
}

/* Rewrites the packet at `out`, and returns the number of packets that it has become. */
static size_t track(struct intercepted_queue *queue, union packet *out, uint64_t index,
                    uint64_t position, bool is_dispatch) {
  hsa_signal_t *signal = &out->dispatch.completion_signal;
  bool shows_room = !queue->hardware;
  /* An initialiser would clear the command too, which costs as much as filling it in. */
  struct tracking_plan plan;
  bool is_counted = plan_command(&plan, queue, out, index, is_dispatch);
  if (leftovers_exist())
    follow_leftovers(&plan, queue, *signal);
  plan.serial = queue->serial_queue && is_dispatch
                    ? serial_kernel_create(queue->serial_queue, is_counted)
                    : NULL;
  plan.is_copy = false;
  plan.program_wants_times = LOAD_RELAXED(queue->program_wants_times);
  plan.waits_for_earlier = out->dispatch.header & AFTER_EARLIER_PACKETS;
  /* With counters, the program must not see work finish before they have been read. */
  plan.must_relay = queue->serial_queue && signal->handle;
  plan.may_relay = is_dispatch || shows_room || plan.must_relay;
  plan.list = &queue->list;
  plan.position = position + (plan.serial ? serial_kernel_packet_count(plan.serial) - 1 : 0);
  if (!plan.recorded && !plan.serial && !plan.must_relay && !shows_room) {
    tracker_reuse_signal(*signal);
    return 1;
  }
  if (tracker_add(&plan, signal)) {
    if (packet_type(out) != HSA_PACKET_TYPE_KERNEL_DISPATCH && plan.recorded)
      record_dependencies(&plan.command, out);
    return plan.serial ? serial_kernel_submit(plan.serial, out) : 1;
  }
  if (plan.recorded && is_dispatch)
    recorder_count_dropped(plan.command.start);
  serial_kernel_discard(plan.serial);
  return 1;
}

static void flush(struct packet_batch *output) {
  if (!output->count)
    return;
  output->writer(output->packets, output->count);
  STORE_RELEASE(output->queue->written, output->queue->written + output->count);
  output->count = 0;
}

static void add(struct packet_batch *output, const union packet *packet, uint64_t index) {
  struct intercepted_queue *queue = output->queue;
  union packet *out = &output->packets[output->count];
  enum packet_class class = class_of(packet);
  *out = *packet;
  if (class == UNKNOWN)
    unseen_packet(packet);
  if (class == DISPATCH || class == BARRIER)
    output->count += track(queue, out, index, queue->written + output->count, class == DISPATCH);
  else
    output->count++;
  queue->known_room -= queue->slots_per_packet;
  if (output->count >= MOST_AT_ONCE)
    flush(output);
}

/* Only packets that bypassed the program's write index can find no room. Their submitter waits, as
 * it would at a full queue; but not for ever, since the queue may be waiting for it in turn. ROCm 5
 * can put only one packet aside, so there it must be the last. */
static bool wait_for_room(struct intercepted_queue *queue, uint64_t index) {
  for (uint64_t deadline = 0; (queue->known_room = queue_room(queue)) < queue->slots_per_packet;) {
    uint64_t now = os_steady_ns();
    deadline = deadline ? deadline : now + PATIENCE_NS;
    if (now > deadline &&
        (queue->hardware || REAL(hsa_queue_load_write_index_relaxed)(queue->handle) == index + 1))
      return false;
    nanosleep(&(struct timespec){.tv_nsec = HOLD_STEP_NS}, NULL);
  }
  return true;
}

/* The runtime will put these aside, which it allows once. */
static void pass_untimed(struct packet_batch *output, const union packet *packets, uint64_t count,
                         uint64_t index) {
  for (const union packet *packet = packets; packet < packets + count; packet++, index++) {
    tracker_reuse_signal(packet->dispatch.completion_signal);
    if (class_of(packet) == DISPATCH)
      recorder_count_dropped(submitter_load(queue_submitter(output->queue, index), index).start);
  }
  output->writer(packets, count);
  STORE_RELEASE(output->queue->written, output->queue->written + count + 1); /* and its retry */
}

static void note_hardware_queue(const struct marker_packet *packet, hsa_queue_t *hardware,
                                uint64_t index) {
  (void)index;
  STORE_RELEASE(((struct intercepted_queue *)packet->data)->hardware, hardware);
}

static void ask_for_hardware_queue(struct intercepted_queue *queue, packet_writer *writer) {
  const struct marker_packet marker = {.header = HSA_PACKET_TYPE_VENDOR_SPECIFIC,
                                       .format = FORMAT_MARKER,
                                       .callback = note_hardware_queue,
                                       .data = queue};
  writer(&marker, 1);
}

/* ROCm 5 hands over one packet at a time, and allows one call of `writer` for it. */
void packets_take(const void *packets, uint64_t count, uint64_t index, void *queue,
                  packet_writer *writer) {
  const union packet *taken = packets;
  int kept_errno = errno;
  struct packet_batch output;
  output.queue = queue;
  output.writer = writer;
  output.count = 0;
  if (UNLIKELY(!output.queue->written) && runtime_has_markers)
    ask_for_hardware_queue(queue, writer);
  for (uint64_t at = 0; at < count; at++) {
    if (UNLIKELY(output.queue->known_room < output.queue->slots_per_packet)) {
      flush(&output);
      if (!wait_for_room(queue, index + at)) {
        pass_untimed(&output, taken + at, count - at, index + at);
        break;
      }
    }
    add(&output, &taken[at], index + at);
  }
  STORE_RELEASE(output.queue->handled, index + count);
  flush(&output);
  errno = kept_errno;
}
