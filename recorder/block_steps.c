#include "recorder/block_steps.h"

#include "recorder/allocations.h"
#include "recorder/call.h"
#include "recorder/leftovers.h"

/* python/gputap/_collectors.py has the same numbers. */
enum block_step {
  BLOCK_PREPARE,
  BLOCK_FOLLOW_PAUSE,
  BLOCK_BEGIN,
  BLOCK_END,
  BLOCK_COLLECT,
  BLOCK_WAIT
};

/* Returns whether work of the block is still in flight. */
EXPORTED bool gputap_block(int step);

static const struct work_in_flight *work_of_collector;
static uint64_t ended_at;

void block_steps_start(const struct work_in_flight *work) {
  STORE_RELEASE(work_of_collector, work);
}

/* With plain writes, saving is how the flag is read. Left to the block's first call, waking the
 * runtime's tracing would count as the program's time. */
static void follow_pause(void) {
  saving_flush_all(clock_ticks());
  writer_if_recording(&(uint64_t){0});
}

static bool collect(const struct work_in_flight *work) {
  bool is_in_flight = work->collect(LOAD_RELAXED(ended_at));
  saving_flush_all(clock_ticks());
  return is_in_flight;
}

bool gputap_block(int step) {
  const struct work_in_flight *work = LOAD_ACQUIRE(work_of_collector);
  /* A forked child has no file until it uses the GPU. */
  if (!work || !result_header)
    return false;
  /* A wider recording must not take what gputap does next for the program's work. */
  if ((step == BLOCK_PREPARE || step == BLOCK_END) && !LOAD_RELAXED(result_header->paused))
    leftovers_add_own_work();
  if (step == BLOCK_FOLLOW_PAUSE)
    follow_pause();
  else if (step == BLOCK_BEGIN)
    allocations_restate_now();
  else if (step == BLOCK_END)
    STORE_RELAXED(ended_at, clock_ticks());
  else if (step == BLOCK_WAIT && work->wait)
    work->wait();
  return (step == BLOCK_PREPARE || step == BLOCK_COLLECT) && collect(work);
}
