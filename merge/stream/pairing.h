/* One runtime can run on another, so two collectors can see one command.
 *
 * Where a process uses one device through both, kernels are paired by name and order. A pair counts
 * once: the upper runtime's call and times, with the lower one's resources and counter readings.
 * The lower runtime's copies and barriers that serve an upper command are left out. */
#pragma once

#include "merge/stream/event_list.h"

#define NEVER_SEEN (INT64_MAX - 1)

struct unpaired_commands {
  struct unpaired_command {
    struct event event; /* it owns its command */
    int64_t seen;       /* when it was known to be over */
  } * items;
  size_t count;
  size_t capacity;
};

/* Whether the source's commands on that device have to go through the pairing. */
bool pairing_applies(const struct source *source, const struct device *device);
/* Copies both. */
void unpaired_add(struct unpaired_commands *unpaired, const struct event *event,
                  const struct command *command, int64_t seen);
void unpaired_free(struct unpaired_commands *unpaired);

/* A zeroed struct is ready. */
struct pairing {
  struct unpaired_commands held;
  struct index devices;
};

/* Takes the commands over, in any order. */
void pairing_take(struct pairing *pairing, struct unpaired_commands *commands);

/* The caller promises that it has given every command that was enqueued before `*time`. Returns the
 * sorted list of those that are now decided, or NULL. Lowers `*time` to the earliest enqueue that
 * still waits for its partner. With INT64_MAX, none does. */
struct event_list *pairing_decide(struct pairing *pairing, int64_t *time);

void pairing_free(struct pairing *pairing);
