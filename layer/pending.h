/* The commands that are not recorded yet, and what each has to wait for. The layer holds a
 * reference to the event of each. All of this needs the layer's lock.
 *
 * That lock must not be held while the driver is asked, since the driver may call back. So a thread
 * first *pins* the commands that it will ask about. A pinned command keeps its event and its place
 * in its queue's list, even if another thread records it meanwhile. Being unrecorded counts as one
 * pin. Whoever drops the last pin takes the command off the list and releases its event.
 *
 * A command is *due* once there is reason to think it over, such as the end of one that waited for
 * it. Any thread may record the commands that are due. */
#pragma once

#include "layer/event_times.h"
#include "layer/queues.h"
#include "recorder/command.h"

/* The layer holds a reference to each of these. */
struct command_events {
  cl_event own;
  struct start_elsewhere start;
};

/* What an enqueue that succeeded left with the driver. */
struct enqueued {
  struct opencl_queue *queue;
  struct command_events events;
  bool shared;    /* the program has the event too */
  bool after_all; /* it waits for all before it, also in an out-of-order queue */
  const cl_event *wait_list;
  cl_uint wait_count;
};

struct pending {
  struct pending *previous; /* in its queue, in the order of ids */
  struct pending *next;
  struct pending *previous_due;
  struct pending *next_due;
  struct opencl_queue *queue;
  struct command_events events;
  unsigned pins;
  bool recorded;
  bool due;
  bool findable; /* by its event */
  bool after_all;
  uint64_t over_by; /* the end of a wait that covered it, or 0 */
  /* The events that it waits for. They are not held, so they serve only as keys. */
  size_t awaited_count;
  cl_event *awaited;
  cl_event few_awaited[2];
  struct command_record record;
};

extern HIDDEN struct backlog {
  struct opencl_queue *queues; /* those with a command on their list, or with a visitor */
  size_t queue_count;
  struct pending *due;
  /* These may be read without the lock. */
  size_t unrecorded;
  uint64_t newest;
} backlog;

static inline uint64_t pending_id(const struct pending *pending) {
  return pending->record.fields[COMMAND_ID];
}

/* Gives the command its id. NULL if memory runs out. */
struct pending *pending_add(const struct enqueued *enqueued, const struct command_record *record);
struct pending *pending_find(cl_event event);

void pending_set_due(struct pending *pending, bool due);
/* Makes due what it waited for. One that failed need not have waited for its queue. */
void pending_set_recorded(struct pending *pending, bool failed);
/* Returns the events that the caller must now release, if any. */
struct command_events pending_drop_pin(struct pending *pending);

/* Steps along the backlog's queues, from NULL to NULL. The queue that is returned stays among them
 * until the next step, so the lock can be let go in between. */
struct opencl_queue *backlog_visit_next(struct opencl_queue *visited);
