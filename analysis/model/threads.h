/* A thread while its graph is being built, and its waits that leave no record: for another thread,
 * and by polling. */
#pragma once

#include "analysis/model/commands.h"
#include "analysis/model/graph.h"

/* Time that some intervals cover, which is handed out stretch by stretch. */
struct pending_cover {
  int64_t until;
  int64_t carried_until; /* by those that began before the stretch */
  int64_t ns;
};

/* Where a thread's latest node left off. */
struct thread_mark {
  uint64_t serial; /* 0 before its first */
  int64_t until;
  struct operation *operation;
};

struct model_thread {
  uint64_t id;
  uint32_t number;
  bool is_known;
  bool works_alone;            /* when last seen, it did not wait for another thread */
  struct command_mark awaited; /* the last command of its latest wait */
  struct thread_mark last;
  int64_t began;
  int64_t sampled_until;
  /* Of the stretch that it is in. */
  struct index sampled;
  struct pending_cover calls;
  uint64_t call_runs;
  struct pending_cover *ranges; /* one for each what-if; or NULL */
};

enum { RECENT_THREADS = 4 };

/* Those that made the latest nodes. */
struct recent_threads {
  struct model_thread *latest_first[RECENT_THREADS];
};

/* For a thread that did not make the latest of the `nodes` so far. Returns where its stretch
 * begins, which is at another thread's node if it has waited for that one. */
struct thread_mark switch_to_thread(struct recent_threads *recent, struct model_thread *thread,
                                    uint64_t nodes, int64_t at);

/* A program may wait by polling, or asleep until a callback. Its stretch then ends just after a
 * command does. Where waits are not recorded, that is all that shows of any. */
struct command_mark polled_command(const struct known_commands *commands,
                                   const struct model_thread *thread, struct interval stretch,
                                   bool lacks_waits);
