/* Gives each range the device time that was launched inside it: by its own thread if it nests, and
 * by its whole process otherwise. A zeroed struct is ready. */
#pragma once

#include "merge/stream/walk.h"

struct region {
  const struct process *process;
  uint64_t thread; /* GTAP_UNKNOWN for any */
  int64_t start;
  int64_t end;
  uint64_t *device_ns;
};

struct launched {
  const struct process *process;
  uint64_t thread;
  int64_t time;
  uint64_t ns;
};

struct attribution {
  ARRAY(struct region) regions;
  ARRAY(struct launched) commands;
};

/* `device_ns` is added to, until the end of the machine has been settled. */
void attribution_add_range(struct attribution *attribution, const struct range_event *range,
                           uint64_t *device_ns);
void attribution_add_command(struct attribution *attribution, const struct command_event *command);
void attribution_settle(struct attribution *attribution, int64_t time);
void attribution_free(struct attribution *attribution);
