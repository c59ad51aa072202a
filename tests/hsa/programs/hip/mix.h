/* `mix SEED THREADS STEPS`: random work, on two streams for each of up to four threads. What a
 * thread does depends on the seed alone, and what it computes on the order that HIP promises. */
#pragma once

#include "host_functions.h"

#include <memory>

struct Mixer {
  struct Track {
    Lane lane;
    Graph small, big;
    Event start, end;
    uint64_t *device;

    Track(unsigned index, long small_nodes, long big_nodes)
        : lane(index, new_stream(), ENGINE_COPY_BYTES), small(lane, small_nodes),
          big(lane, big_nodes) {
      HIP(hipMalloc, (void **)&device, ENGINE_COPY_BYTES + 8 * KIB);
    }
    ~Track() { HIP(hipFree, device); }
    char *spare() const { return (char *)device + ENGINE_COPY_BYTES; }
  };

  uint64_t state;
  Track tracks[2];
  Cell baton;
  Event baton_free;
  bool baton_used = false, waits_right = true;

  Mixer(uint64_t seed, unsigned thread)
      : state(seed * MOST_LANES + thread), tracks{
                                               {2 * thread, 1 + below(20), 257 + below(100)},
                                               {2 * thread + 1, 1 + below(20), 30 + below(200)}} {}

  /* Knuth's generator, so that a seed means the same with every C++ library. */
  long below(long limit) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (state >> 33) % limit;
  }

  void take_baton(Lane &lane) {
    if (baton_used)
      HIP(hipStreamWaitEvent, lane.stream, baton_free, 0);
    lane.enqueue(baton.value, lane.step(baton));
    HIP(hipEventRecord, baton_free, lane.stream);
    baton_used = true;
  }

  /* However the end is awaited, all of the stream's work must be done by then. */
  void await(Track &track) {
    hipStream_t stream = track.lane.stream;
    long how = below(5);
    if (how < 2)
      HIP(hipEventRecord, track.end, stream);
    if (how == 2)
      track.lane.launch_between(track.start, track.end);
    if (how == 0)
      POLL(hipEventQuery, track.end);
    else if (how <= 2)
      HIP(hipEventSynchronize, track.end);
    else if (how == 3)
      POLL(hipStreamQuery, stream);
    else
      track.lane.wait();
    waits_right &= track.lane.cell.is_right();
  }

  void step() {
    Track &track = tracks[below(2)];
    Lane &lane = track.lane;
    long roll = below(100);
    if (roll < 20)
      lane.launch(1 + below(8));
    else if (roll < 25)
      lane.launch(50 + below(150));
    else if (roll < 35)
      track.small.launch(1 + below(3));
    else if (roll < 40)
      track.big.launch();
    else if (roll < 48)
      fold_on_device(lane, track.device);
    else if (roll < 53)
      HIP(hipMemsetAsync, track.spare(), 0, 1 + below(4 * KIB), lane.stream);
    else if (roll < 58)
      HIP(hipMemcpyAsync, track.spare(), track.spare() + 4 * KIB, 1 + below(4 * KIB),
          hipMemcpyDeviceToDevice, lane.stream);
    else if (roll < 68)
      fold_on_host(lane);
    else if (roll < 83)
      take_baton(lane);
    else if (roll < 87)
      HIP(hipEventRecord, track.start, lane.stream);
    else if (roll < 92)
      lane.launch_between(track.start, track.end);
    else
      await(track);
  }

  void finish() {
    for (Track &track : tracks)
      track.lane.finish("order");
    print_result("baton", baton.is_right());
    print_result("waits", waits_right);
  }
};

SCENARIO(mix) {
  long seed = number(arguments[0]), threads = number(arguments[1]), steps = number(arguments[2]);
  std::unique_ptr<Mixer> mixers[MOST_LANES / 2];
  for (long at = 0; at < threads; at++)
    mixers[at].reset(new Mixer(seed, at));
  on_threads(threads, [&](long at) {
    for (long left = steps; left; left--)
      mixers[at]->step();
  });
  for (long at = 0; at < threads; at++)
    mixers[at]->finish();
}
