/* Streams a profile's events, decoded and on the timeline, in memory that does not grow with them.
 * Events come chunk by chunk: close to the order of time within a machine, but not in it. */
#pragma once

#include "analysis/totals/durations.h"
#include "merge/profile.h"
#include "merge/stream/placement.h"

/* Where and when something happened on the host. */
struct origin {
  const struct source *source;
  uint64_t thread;
  int64_t start;
  uint64_t duration;
};

struct call_event {
  struct origin origin;
  const struct function *function;
  uint32_t number;
  int64_t status;
  const struct record *record;
};

/* Such a call's `status` is 0, so it does not count as a failure. */
static inline bool call_status_is_unknown(const struct call_event *call) {
  return call->record->fields[CALL_STATUS] == GTAP_UNKNOWN;
}

enum { CLOSE_SUCCESSION_NS = 20000 };

/* Uneventful calls of one thread, with no gap over CLOSE_SUCCESSION_NS and no other record. */
struct call_run {
  int64_t start;
  int64_t end;
  uint64_t longest_ns;
  uint64_t longest_function;
};

enum outcome {
  OUTCOME_TIMED,
  OUTCOME_FAILED,
  OUTCOME_UNFINISHED,
  OUTCOME_BAD_TIMESTAMPS,
  OUTCOME_COUNT
};

struct shape {
  uint64_t global[3];
  uint64_t local[3];
};

struct counter_reading {
  const struct counter *counter;
  double value;
};

struct readings {
  struct counter_reading *items;
  size_t count;
  size_t capacity;
};

/* Whether a second collector, which should have seen the kernel too, did. */
enum match { MATCH_NOT_EXPECTED, MATCH_FOUND, MATCH_MISSING };

struct command_event {
  const struct source *source;
  uint64_t id;
  uint64_t thread;
  const struct function *function;
  enum gtap_command_kind kind;
  const char *kernel; /* NULL unless it is one */
  uint64_t queue;
  const struct device *device;
  uint64_t bytes;
  struct shape shape;
  struct resources resources;
  const struct stack *stack;       /* NULL unless it was recorded */
  const struct readings *readings; /* likewise; valid until the walk ends */
  bool blocking;
  bool pageable;
  enum match match;
  enum outcome outcome;
  int64_t status;
  struct placement time; /* but for `enqueued`, only if it is timed */
  int64_t since_submitted;
};

struct build_event {
  struct origin origin;
  const struct function *function;
  int64_t status;
  struct slice options;
  struct slice log;
  uint64_t program; /* equal for equal programs; may be unknown */
};

struct allocation_event {
  struct origin origin;
  bool freed;
  enum gtap_memory_space space;
  uint64_t handle;
  uint64_t bytes;
  uint64_t in_use;
};

struct range_event {
  struct origin origin; /* the thread is the one on which it began */
  struct slice name;
  bool is_mark;
  bool nests;
};

/* Any function may be NULL. */
struct visitor {
  void *context;
  void (*call)(void *context, const struct call_event *event);
  /* A call that had not returned when its file was last written. It has no duration or record. */
  void (*open_call)(void *context, const struct call_event *event);
  /* Once for each command, whichever of its two records survive. */
  void (*command)(void *context, const struct command_event *event);
  void (*build)(void *context, const struct build_event *event);
  void (*allocation)(void *context, const struct allocation_event *event);
  void (*range)(void *context, const struct range_event *event);
  /* No command still to come on this machine starts before `time`. INT64_MAX ends a machine. */
  void (*settled)(void *context, int64_t time);
  /* The same for all events of one process. The call for its end may be left out. */
  void (*process_settled)(void *context, const struct process *process, int64_t time);
  /* With both of these, most uneventful calls come summed up by digest.c, and not through `call`.
   */
  void (*call_run)(void *context, const struct source *source, const struct call_run *run);
  void (*call_totals)(void *context, const struct source *source, uint32_t number,
                      const struct durations *durations);
};

/* Passes on the events that touch the profile's window. */
void walk_profile(struct profile *profile, const struct visitor *visitor);

/* A kind from a newer version is "other". */
static inline enum gtap_command_kind command_kind_of(uint64_t field) {
  return field < GTAP_KIND_COUNT ? (enum gtap_command_kind)field : GTAP_KIND_OTHER;
}

extern const char *const command_kind_names[GTAP_KIND_COUNT];
extern const char *const outcome_names[OUTCOME_COUNT];
extern const char *const memory_space_names[GTAP_SPACE_COUNT];
