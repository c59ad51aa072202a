/* Puts commands on the host's timeline. A device's clock has an unknown offset, and drifts. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct placement {
  /* On the timeline: when the enqueue call began, and when the command was known to be over. */
  int64_t enqueued;
  int64_t seen;
  /* On the device's clock. `since_queued` is negative if unknown. */
  uint64_t device_start;
  int64_t duration;
  int64_t since_queued;

  /* The results. A misfit is longer than the time it had, and starts at its enqueue. */
  int64_t start;
  bool misfit;

  uint32_t event; /* for the caller */
};

/* Places commands of one device, given in roughly the order in which they finished. */
void place_commands(struct placement *commands, size_t count);
