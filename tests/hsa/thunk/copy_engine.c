/* The SDMA commands that the runtime uses. */
#include "tests/hsa/thunk/thunk.h"

#include <stdio.h>

enum { NOP = 0, COPY = 1, FENCE = 5, TRAP = 6, POLL = 8, ATOMIC_ADD = 10, TIMESTAMP = 13 };
enum { SUB_WINDOW = 4, SUB_WINDOW_WORDS = 13 };

static uint64_t wide(const uint32_t *words) {
  return words[0] | (uint64_t)words[1] << 32;
}

static void poll_memory(const struct ring *ring, const uint32_t *words) {
  const uint32_t *place = at_address(wide(words + 1));
  bool in_memory = words[0] >> 31;
  while (in_memory && (LOAD_ACQUIRE(*place) & words[4]) != words[3] &&
         !LOAD_ACQUIRE(ring->stopping))
    usleep(IDLE_US);
}

/* Returns the command's length in words. A rectangle takes time, and moves nothing. */
static size_t execute(const struct ring *ring, const uint32_t *words) {
  switch (words[0] & 0xff) {
  case NOP:
    return 1 + (words[0] >> 16 & 0x3fff);
  case COPY:
    usleep(1);
    if ((words[0] >> 8 & 0xff) == SUB_WINDOW)
      return SUB_WINDOW_WORDS;
    memmove(at_address(wide(words + 5)), at_address(wide(words + 3)), (words[1] & 0x3fffff) + 1);
    return 7;
  case FENCE:
    STORE_RELEASE(*(uint32_t *)at_address(wide(words + 1)), words[3]);
    return 4;
  case TRAP:
    interrupt(words[1] & 0xfff);
    return 2;
  case POLL:
    poll_memory(ring, words);
    return 6;
  case ATOMIC_ADD:
    __atomic_fetch_add((uint64_t *)at_address(wide(words + 1)), wide(words + 3), __ATOMIC_ACQ_REL);
    return 8;
  case TIMESTAMP:
    *(uint64_t *)at_address(wide(words + 1)) = gpu_ticks();
    return 3;
  default:
    fprintf(stderr, "stand-in: unknown SDMA command %#x\n", words[0]);
    abort();
  }
}

void *run_copy_engine(void *context) {
  struct ring *ring = context;
  while (!LOAD_ACQUIRE(ring->stopping)) {
    if (ring->read < LOAD_ACQUIRE(ring->doorbell))
      STORE_RELEASE(ring->read,
                    ring->read +
                        sizeof(uint32_t) *
                            execute(ring, (uint32_t *)(ring->bytes + ring->read % ring->size)));
    else
      usleep(IDLE_US);
  }
  return NULL;
}
