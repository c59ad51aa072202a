/* Work whose result shows whether it ran in order. */
#pragma once

#include "rig.h"

#include <hip/hip_ext.h>
#include <thread>

enum { MOST_LANES = 8 };

/* The stand-in for the driver runs no code, but does a fold for a kernel that has this mark. */
constexpr uint64_t FOLD_MARK = 0x5354414e44494e21;

__host__ __device__ static uint64_t folded(uint64_t before, uint64_t value) {
  return before * 31 + value;
}

extern "C" __global__ void fold(uint64_t mark, uint64_t *cell, uint64_t value) {
  if (mark == FOLD_MARK && blockIdx.x == 0 && threadIdx.x == 0)
    *cell = folded(*cell, value);
}

/* A number that ends up as expected only if every fold ran once, and in order. It is pinned, so
 * that reading it takes no copy. */
struct Cell {
  uint64_t *value;
  uint64_t expected = 1;

  explicit Cell(size_t bytes = sizeof *value) {
    HIP(hipHostMalloc, (void **)&value, bytes, hipHostMallocCoherent);
    *value = expected;
  }
  Cell(const Cell &) = delete;
  ~Cell() { HIP(hipHostFree, value); }

  uint64_t now() const { return __atomic_load_n(value, __ATOMIC_ACQUIRE); }
  bool is_right() const { return now() == expected; }
};

static hipStream_t new_stream() {
  hipStream_t stream;
  HIP(hipStreamCreateWithFlags, &stream, hipStreamNonBlocking);
  return stream;
}

struct Event {
  hipEvent_t handle;
  Event() { HIP(hipEventCreate, &handle); }
  Event(const Event &) = delete;
  ~Event() { HIP(hipEventDestroy, handle); }
  operator hipEvent_t() const { return handle; }
};

/* HIP 5.2 mixes up arguments, or corrupts its heap, if one thread launches a graph while another
 * launches the same kernel. */
static std::unique_lock<std::mutex> turn_to_launch() {
  static std::mutex lock;
  using Turn = std::unique_lock<std::mutex>;
  return HIP_VERSION_MAJOR < 6 ? Turn(lock) : Turn();
}

/* A stream, and the cell that its kernels fold into. */
struct Lane {
  const unsigned index;
  const hipStream_t stream;
  Cell cell;
  uint64_t steps = 0;

  Lane(unsigned index, hipStream_t stream = new_stream(), size_t cell_bytes = 8)
      : index(index), stream(stream), cell(cell_bytes) {}
  ~Lane() {
    if (stream)
      HIP(hipStreamDestroy, stream);
  }

  /* The device's log shows only a grid, so that tells the lane and the step. HIP's own kernels
   * have one item or an even number. hip_harness.py decodes this. */
  dim3 grid() const { return dim3(3 + 2 * (index + MOST_LANES * (steps % 61))); }

  /* For a kernel that is about to be launched, returns the value that it is to fold in. */
  uint64_t step(Cell &into) {
    kernels_launched++;
    into.expected = folded(into.expected, ++steps);
    return steps;
  }

  void enqueue(uint64_t *place, uint64_t value) {
    auto turn = turn_to_launch();
    count_call("hipLaunchKernel");
    fold<<<grid(), 1, 0, stream>>>(FOLD_MARK, place, value);
  }

  void launch(long count = 1) {
    while (count--)
      enqueue(cell.value, step(cell));
  }

  void launch_between(hipEvent_t start, hipEvent_t end) {
    uint64_t value = step(cell);
    auto turn = turn_to_launch();
    count_call("hipExtLaunchKernel");
    hipExtLaunchKernelGGL(fold, grid(), dim3(1), 0, stream, start, end, 0, FOLD_MARK, cell.value,
                          value);
  }

  void wait() { HIP(hipStreamSynchronize, stream); }

  void finish(const char *name) {
    wait();
    print_result(name, cell.is_right());
  }
};

static hipGraphExec_t instantiate(hipGraph_t graph) {
  hipGraphExec_t executable;
  HIP(hipGraphInstantiate, &executable, graph, nullptr, nullptr, 0);
  return executable;
}

/* A row of kernels, captured from a lane. */
struct Graph {
  Lane &lane;
  const uint64_t first, nodes;
  hipGraph_t graph;
  hipGraphExec_t executable;

  Graph(Lane &lane, long nodes) : lane(lane), first(lane.steps + 1), nodes(nodes) {
    HIP(hipStreamBeginCapture, lane.stream, hipStreamCaptureModeThreadLocal);
    while (nodes--)
      lane.enqueue(lane.cell.value, ++lane.steps);
    HIP(hipStreamEndCapture, lane.stream, &graph);
    executable = instantiate(graph);
  }
  Graph(const Graph &) = delete;
  ~Graph() {
    HIP(hipGraphExecDestroy, executable);
    HIP(hipGraphDestroy, graph);
  }

  void launch(long count = 1) {
    while (count--) {
      for (uint64_t value = first; value < first + nodes; value++)
        lane.cell.expected = folded(lane.cell.expected, value);
      kernels_launched += nodes;
      auto turn = turn_to_launch();
      HIP(hipGraphLaunch, executable, lane.stream);
    }
  }
};

template <typename Function> static void call_once(void *function) {
  (*static_cast<Function *>(function))();
  delete static_cast<Function *>(function);
}

/* Runs a copy of `function` on the host, in the stream's order. */
template <typename Function> static void call_on_host(hipStream_t stream, Function function) {
#if HIP_VERSION_MAJOR >= 6
  HIP(hipLaunchHostFunc, stream, call_once<Function>, new Function(function));
#else /* 5.2 declares that function and lacks it. */
  auto callback = [](hipStream_t, hipError_t, void *data) { call_once<Function>(data); };
  HIP(hipStreamAddCallback, stream, callback, new Function(function), 0);
#endif
}

template <typename Function> static void on_threads(long count, Function function) {
  std::thread threads[MOST_LANES];
  for (long at = 0; at < count; at++)
    threads[at] = std::thread(function, at);
  for (long at = 0; at < count; at++)
    threads[at].join();
}
