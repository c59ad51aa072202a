/* Programs in which a stream stands still until the main thread lets it go on. If something keeps
 * that thread from getting there, the stream goes on after a limit, and "result in_time" is wrong.
 */
#pragma once

#include "lanes.h"

#include <chrono>

struct Gate {
  std::atomic<bool> reached{false}, opened{false}, limit_hit{false};

  void stand() {
    auto limit = std::chrono::steady_clock::now() + std::chrono::seconds(10);
    reached = true;
    while (!opened && !limit_hit) {
      usleep(10 * POLL_US);
      limit_hit = std::chrono::steady_clock::now() > limit;
    }
  }

  /* Returns once the host function is running. */
  void block(hipStream_t stream) {
    call_on_host(stream, [this] { stand(); });
    while (!reached)
      usleep(POLL_US);
  }

  void open() {
    print_result("in_time", !limit_hit);
    opened = true;
  }
};

static void fold_on_host(Lane &lane) {
  uint64_t *place = lane.cell.value, value = ++lane.steps;
  lane.cell.expected = folded(lane.cell.expected, value);
  call_on_host(lane.stream, [=] { *place = folded(*place, value); });
}

/* host_functions COUNT: kernels and host functions take turns. */
SCENARIO(host_functions) {
  Lane lane(0);
  for (long left = number(arguments[0]); left; left--) {
    lane.launch();
    fold_on_host(lane);
  }
  lane.launch();
  lane.finish("order");
}

/* Returns the thread that writes the value once the gate opens. */
static std::thread block_by_value(Gate &gate, hipStream_t stream) {
  require(hipDeviceAttributeCanUseStreamWaitValue, "hipStreamWaitValue64");
  uint64_t *flag;
  HIP(hipExtMallocWithFlags, (void **)&flag, sizeof *flag, hipMallocSignalMemory);
  __atomic_store_n(flag, 0, __ATOMIC_RELEASE);
  HIP(hipStreamWaitValue64, stream, flag, 1, hipStreamWaitValueEq, UINT64_MAX);
  return std::thread([&gate, flag] {
    gate.stand();
    __atomic_store_n(flag, 1, __ATOMIC_RELEASE);
  });
}

/* gated host|value COUNT [graph]: queues COUNT kernels behind a host function or a wait for a
 * value, one by one or as a graph, and only then opens the gate. They must fit in the queue. */
SCENARIO(gated) {
  Lane lane(0);
  Gate gate;
  std::thread writer;
  long count = number(arguments[1]);
  bool as_graph = is(arguments[2], "graph");
  Graph graph(lane, as_graph ? count : 1);
  graph.launch();
  lane.launch();
  lane.wait();
  uint64_t before = lane.cell.now();
  if (is(arguments[0], "host"))
    gate.block(lane.stream);
  else
    writer = block_by_value(gate, lane.stream);
  if (as_graph)
    graph.launch();
  else
    lane.launch(count);
  print_result("held", lane.cell.now() == before);
  gate.open();
  lane.finish("order");
  if (writer.joinable())
    writer.join();
}

/* HIP gives a copy of this size to a copy engine on every release. */
constexpr size_t ENGINE_COPY_BYTES = MIB;

/* Takes the cell to the device, folds it there and brings it back, which comes out right only if
 * the copies and the kernel keep their order. Both buffers have ENGINE_COPY_BYTES. */
static void fold_on_device(Lane &lane, uint64_t *device) {
  HIP(hipMemcpyAsync, device, lane.cell.value, ENGINE_COPY_BYTES, hipMemcpyHostToDevice,
      lane.stream);
  lane.enqueue(device, lane.step(lane.cell));
  HIP(hipMemcpyAsync, lane.cell.value, device, ENGINE_COPY_BYTES, hipMemcpyDeviceToHost,
      lane.stream);
}

static void work_through(Lane &lane, const char *how, long count, uint64_t *device) {
  Event start, end;
  for (long left = count; left; left--) {
    if (is(how, "copy")) {
      fold_on_device(lane, device);
      HIP(hipMemsetAsync, device, 0, KIB, lane.stream);
    } else if (is(how, "attach"))
      lane.launch_between(start, end);
    else
      lane.launch();
  }
  if (is(how, "record"))
    HIP(hipEventRecord, end, lane.stream);
  if (is(how, "poll"))
    POLL(hipStreamQuery, lane.stream);
  else if (is(how, "attach") || is(how, "record"))
    HIP(hipEventSynchronize, end);
  else
    lane.wait();
}

/* busy HOW COUNT: while one stream's host function is busy, another stream gets COUNT kernels and
 * is waited for. HOW is "synchronize", "poll", "record" (an event after them), "attach" (events
 * with each) or "copy" (copies round each). A COUNT above the queue's size fills the queue. */
SCENARIO(busy) {
  Lane held(0), other(1, new_stream(), ENGINE_COPY_BYTES);
  Gate gate;
  uint64_t *device;
  HIP(hipMalloc, (void **)&device, ENGINE_COPY_BYTES);
  /* HIP sets much up on first use, and may wait for every stream as it does. */
  work_through(other, arguments[0], 1, device);
  held.launch();
  gate.block(held.stream);
  held.launch();
  work_through(other, arguments[0], number(arguments[1]), device);
  print_result("other", other.cell.is_right());
  gate.open();
  held.finish("order");
  HIP(hipFree, device);
}
