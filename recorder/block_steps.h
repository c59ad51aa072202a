/* What the Python package has a collector do at the two ends of a block of recorder/blocks.h. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* For a collector that learns of finished work only when the program calls. */
struct work_in_flight {
  /* Records what has finished. Returns whether work that was launched by that tick has not. */
  bool (*collect)(uint64_t until);
  /* For a runtime that may hold work back until someone waits for it; or NULL. It may block for
   * good. */
  void (*wait)(void);
};

/* Call it once the collector records. `work` must outlive the process. */
void block_steps_start(const struct work_in_flight *work);
