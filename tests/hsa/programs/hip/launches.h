/* Ways to launch kernels, and to end the program. */
#pragma once

#include "lanes.h"

#include <memory>

/* launches COUNT [null]: without a pause, so enough of them fill the queue. */
SCENARIO(launches) {
  Lane lane(0, is(arguments[1], "null") ? nullptr : new_stream());
  lane.launch(number(arguments[0]));
  lane.finish("order");
}

/* graphs NODES LAUNCHES THREADS: each thread has a stream and a graph of its own. */
SCENARIO(graphs) {
  long nodes = number(arguments[0]), launches = number(arguments[1]);
  long threads = number(arguments[2]);
  std::unique_ptr<Lane> lanes[MOST_LANES];
  std::unique_ptr<Graph> graphs[MOST_LANES];
  for (long at = 0; at < threads; at++) {
    lanes[at].reset(new Lane(at));
    graphs[at].reset(new Graph(*lanes[at], nodes));
  }
  on_threads(threads, [&](long at) { graphs[at]->launch(launches); });
  for (long at = 0; at < threads; at++)
    lanes[at]->finish("order");
}

/* cooperative COUNT: on each of two streams, between plain launches. */
SCENARIO(cooperative) {
  require(hipDeviceAttributeCooperativeLaunch, "cooperative launches");
  for (unsigned index = 0; index < 2; index++) {
    Lane lane(index);
    for (long left = number(arguments[0]); left; left--) {
      lane.launch();
      uint64_t mark = FOLD_MARK, value = lane.step(lane.cell);
      void *parameters[] = {&mark, &lane.cell.value, &value};
      /* All blocks must fit on the GPU at once, so this is the lane's smallest grid. */
      HIP(hipLaunchCooperativeKernel, (const void *)fold, dim3(3 + 2 * index), dim3(1), parameters,
          0, lane.stream);
    }
    lane.launch();
    lane.finish("order");
  }
}

SCENARIO(priorities) {
  int least, greatest;
  HIP(hipDeviceGetStreamPriorityRange, &least, &greatest);
  unsigned index = 0;
  for (int priority : {least, 0, greatest}) {
    hipStream_t stream;
    int granted;
    HIP(hipStreamCreateWithPriority, &stream, hipStreamNonBlocking, priority);
    Lane lane(index++, stream);
    lane.launch(5);
    lane.finish("order");
    HIP(hipStreamGetPriority, stream, &granted);
    print_result("priority", granted == priority);
  }
}

SCENARIO(masks) {
  unsigned index = 0;
  for (uint32_t mask : {0x0fU, 0xf0U}) {
    hipStream_t stream;
    uint32_t granted[32] = {};
    HIP(hipExtStreamCreateWithCUMask, &stream, 1, &mask);
    Lane lane(index++, stream);
    lane.launch(5);
    lane.finish("order");
    HIP(hipExtStreamGetCUMask, stream, 32, granted);
    print_result("mask", granted[0] == mask);
  }
}

/* streams COUNT: one after the other, each destroyed before the next is made. */
SCENARIO(streams) {
  for (long at = 0; at < number(arguments[0]); at++) {
    Lane lane(at % MOST_LANES);
    lane.launch(3);
    lane.finish("order");
  }
}

static void print_elapsed(const char *what, Lane &lane, hipEvent_t start, hipEvent_t end) {
  float ms = 0;
  HIP(hipEventSynchronize, end);
  print_result(what, lane.cell.is_right());
  HIP(hipEventElapsedTime, &ms, start, end);
  printf("elapsed %s %.0f\n", what, ms * 1e6);
}

/* events ROUNDS: prints "elapsed recorded NS" for three kernels between two records, and
 * "elapsed attached NS" for one kernel that was launched with its events. */
SCENARIO(events) {
  Lane lane(0);
  Event start, end;
  for (long left = number(arguments[0]); left; left--) {
    HIP(hipEventRecord, start, lane.stream);
    lane.launch(3);
    HIP(hipEventRecord, end, lane.stream);
    print_elapsed("recorded", lane, start, end);
    lane.launch_between(start, end);
    print_elapsed("attached", lane, start, end);
  }
}

/* relay ROUNDS: two streams take turns at one cell, held in order by events alone. */
SCENARIO(relay) {
  Lane lanes[] = {{0}, {1}};
  Event done[2];
  Cell baton;
  for (long turn = 0; turn < 2 * number(arguments[0]); turn++) {
    Lane &lane = lanes[turn % 2];
    lane.enqueue(baton.value, lane.step(baton));
    HIP(hipEventRecord, done[turn % 2], lane.stream);
    HIP(hipStreamWaitEvent, lanes[1 - turn % 2].stream, done[turn % 2], 0);
  }
  HIP(hipDeviceSynchronize);
  print_result("order", baton.is_right());
}

/* ends HOW: exits with status 3, and frees nothing. HOW is "idle"; "busy", with kernels still
 * queued; "reset", after hipDeviceReset; or "thread", from one that is not the main one. */
SCENARIO(ends) {
  Lane &lane = *new Lane(0);
  lane.launch(20);
  lane.finish("order");
  if (is(arguments[0], "busy"))
    lane.launch(200);
  if (is(arguments[0], "reset"))
    HIP(hipDeviceReset);
  print_tallies();
  if (is(arguments[0], "thread"))
    std::thread(exit, 3).join();
  exit(3);
}

static void print_failure(const char *name, hipError_t status) {
  printf("failed %s %d\n", name, status);
  print_result("refused", status != hipSuccess && TRY(hipGetLastError) == status);
}

#define FAILING(function, ...) print_failure(#function, TRY(function, __VA_ARGS__))

/* Prints "failed NAME STATUS" for each call that must fail, and then works on. */
SCENARIO(failures) {
  Lane lane(0);
  Event never_recorded;
  void *memory;
  float ms;
  uint64_t mark = 0;
  void *parameters[] = {&mark, &lane.cell.value, &mark};
  lane.launch();
  FAILING(hipMalloc, &memory, size_t{1} << 50);
  FAILING(hipSetDevice, 1000);
  FAILING(hipFree, &ms);
  FAILING(hipMemcpy, nullptr, &ms, sizeof ms, hipMemcpyHostToDevice);
  FAILING(hipEventElapsedTime, &ms, never_recorded, never_recorded);
  FAILING(hipLaunchKernel, (const void *)fold, dim3(1), dim3(1 << 16), parameters, 0, lane.stream);
  lane.launch();
  lane.finish("order");
}

/* Errors that are never fetched, among calls that succeed. */
SCENARIO(ignored_errors) {
  Lane lane(0);
  void *memory;
  for (int round = 0; round < 2; round++) {
    (void)TRY(hipSetDevice, 1000);
    lane.launch();
  }
  (void)TRY(hipMalloc, &memory, size_t{1} << 50);
#if HIP_VERSION_MAJOR >= 6
  printf("errors %d", hipExtGetLastError());
  lane.launch();
  printf(" %d", hipExtGetLastError());
  printf(" %d\n", hipGetLastError());
#endif
  lane.finish("order");
}

/* brief_graphs COUNT BUSY_US: each graph is destroyed while it runs, and its stream right after.
 * A host function keeps the runtime's thread from their handlers for BUSY_US. */
SCENARIO(brief_graphs) {
  Lane other(1);
  for (long left = number(arguments[0]); left--;) {
    Lane lane(0);
    call_on_host(other.stream, [&] { usleep(number(arguments[1])); });
    Graph(lane, 2).launch(2);
    lane.finish("order");
  }
  other.wait();
}

/* warm_up HOW: three kernels on a stream that is then waited for by "stream" or "device", and not
 * used again. Two more follow on another, with a gap. */
SCENARIO(warm_up) {
  Lane early(0), late(1);
  early.launch(3);
  if (strcmp(arguments[0], "stream") == 0)
    early.wait();
  else
    HIP(hipDeviceSynchronize);
  late.launch();
  late.wait();
  usleep(100000);
  late.launch();
  late.finish("late");
}
