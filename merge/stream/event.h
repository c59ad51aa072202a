/* The one type of event that every pass receives. Times are nanoseconds on the profile's timeline.
 */
#pragma once

#include "merge/profile.h"

/* Among the host's events with one span, the earlier kind encloses the later. */
enum event_kind {
  EVENT_NOT_RECORDED,
  EVENT_RANGE,
  EVENT_OPEN_CALL, /* it had not returned; it lasts as long as its program */
  EVENT_CALL,
  EVENT_BUILD,
  EVENT_ALLOCATION,
  EVENT_PLAIN,   /* a record that format/records.def describes, and no code looks into */
  EVENT_LAUNCH,  /* a timed command again, in the place of its enqueue and not of its start */
  EVENT_COMMAND, /* on the device if it is timed; else an instant, at its enqueue */
  /* A call that waited, or that of a blocking transfer, whether calls are recorded or not. One call
   * may give several, of which the first covers the others. That of a wait record has its values.
   */
  EVENT_WAIT,
  EVENT_DEPENDENCY, /* that record again, for the passes that do look into it, as is the next */
  EVENT_OTHER_SIGNAL,
  EVENT_SAMPLE,       /* its source is a launcher, which has no process */
  EVENT_DEVICE_STATE, /* from a launcher too; those of one device never overlap */
  EVENT_LEFTOVER,     /* news of work that a pause left out, and that may still be running */
  /* With CALLS_SUMMED, these two stand for the short calls that succeeded. */
  EVENT_CALL_RUN,    /* calls of one thread, with no gap over CLOSE_SUCCESSION_NS */
  EVENT_CALL_TOTALS, /* the calls of one function in one chunk */
  EVENT_KIND_COUNT
};

enum {
  CLOSE_SUCCESSION_NS = 20000,
  LONG_CALL_NS = 100000, /* such a call is never summed up */
};

/* How much a pass needs of calls. A walk gives all of its passes the most that any needs. */
enum call_detail {
  CALLS_WITH_ARGUMENTS,
  CALLS_WITHOUT_ARGUMENTS,
  CALLS_SUMMED, /* much the fastest: short ones come as EVENT_CALL_RUN and EVENT_CALL_TOTALS */
};

/* Ranges and stretches that were not recorded are timed or unfinished too. */
enum outcome {
  OUTCOME_TIMED,
  OUTCOME_FAILED,
  OUTCOME_UNFINISHED,
  OUTCOME_BAD_TIMESTAMPS,
  OUTCOME_COUNT
};

/* The first six are those of enum gtap_pause_reason. */
enum omission {
  OMITTED_BY_PAUSE,
  OMITTED_BY_TIME,
  OMITTED_BY_RANGE,
  OMITTED_BY_LAUNCH_COUNT,
  OMITTED_BY_OTHER_TOOL,
  OMITTED_BY_FAILURE,
  OMITTED_BY_DROPS,
  OMITTED_BY_OVERWRITING,
  OMISSION_COUNT
};

/* Whether a second collector, which should have seen the kernel too, did. */
enum match { MATCH_NOT_EXPECTED, MATCH_FOUND, MATCH_MISSING };

struct shape {
  uint64_t global[3];
  uint64_t local[3];
};

/* How many work-groups a launch has. Where the driver chose their size, at most so many. */
uint64_t group_count(const struct shape *shape, const struct device *device);

struct counter_reading {
  const struct counter *counter;
  double value;
};

/* What a command was, apart from when. Commands that are alike may share one. */
struct command {
  uint64_t serial;    /* equal serials mean equal commands, so a pass can cache by it; 0 for none */
  const char *name;   /* the kernel's, else the kind's */
  const char *kernel; /* NULL unless it is one */
  const struct function *function;
  const struct device *device;
  const struct stack *stack; /* NULL unless it was recorded */
  /* For a node of a graph: the ranges that were open at its capture, as the functions of a stack.
   */
  const struct stack *captured_in;
  const char *range; /* the innermost at its launch, if rows are split by that; else NULL */
  uint64_t queue;
  uint64_t bytes;
  int64_t status;
  struct shape shape;
  struct resources resources;
  struct kernel_origin origin;
  enum gtap_command_kind kind;
  enum match match;
  uint32_t reading_count; /* they follow the struct */
  uint32_t copies;        /* of a batch that it stands for; else 0 */
  bool communicates;
  bool blocking;
  bool pageable;
};

/* A call's arguments, a plain record's fields, a range's name, or a build's options and log. */
struct values {
  uint32_t count;
  uint32_t text_mask; /* these items are the offsets of strings from the start of the struct */
  uint64_t items[];
};

struct allocation_origin {
  const struct stack *stack;
  uint64_t pool_bytes; /* the size of the runtime's pool that it is from; else unknown */
};

enum { BUILD_TEXT_OPTIONS, BUILD_TEXT_LOG };

struct event {
  int64_t start;
  int64_t end;
  const struct source *source;
  uint64_t thread; /* for a range, the one on which it began */
  /* The detail. It has no pointer into itself, so it can be moved. */
  union {
    const struct command *command;          /* of a launch or a command */
    const struct values *values;            /* of the other kinds; a call's may be left out */
    const struct allocation_origin *origin; /* of an allocation; NULL if nothing is known */
    const void *detail;
    size_t detail_at; /* while its list is being built */
  };
  uint32_t detail_size;
  uint8_t kind;    /* enum event_kind */
  uint8_t outcome; /* enum outcome */
  bool selected;   /* by the query's filters */
  bool misfit;     /* a command that was longer than the host saw it take */
  union {
    /* Of a call, an open call, a build or a plain record. A wait has only the stack. */
    struct {
      const struct function *function;
      int64_t status; /* 0 if it is unknown, so that it is no failure */
      bool status_unknown;
      bool returned_event;
      uint64_t program; /* of a build: equal for equal programs; may be unknown */
      union {
        uint64_t kernels_program; /* of a build: that of its kernels' origin; may be unknown */
        uint64_t address;         /* of a transfer's host memory; else 0 */
      };
      const struct stack *stack;
    } call;
    /* The thread was there at the start, and the sample stands for the time until the end. */
    struct {
      const struct sampled_thread *thread;
      const struct stack *stack; /* if NULL, `unseen` says why */
      enum gtap_thread_state state;
      enum gtap_unseen unseen;
    } sample;
    struct {
      const struct device *device;
    } device_state;
    /* Of a launch or a command. */
    struct {
      uint64_t id;     /* in its source */
      uint64_t number; /* in this walk, from 1 */
      int64_t enqueued;
      union {
        int64_t since_queued; /* before its start, by the device; negative if unknown */
        int64_t seen_over;    /* in its place, if the timestamps are bad */
      };
      int64_t since_submitted;
      uint64_t signal;
    } execution;
    /* Of a range, or a stretch that was not recorded. */
    struct {
      uint64_t id;
      enum gtap_range_kind kind;
      enum omission reason;
      bool thread_ended; /* it is unfinished because its thread ended, and it ends there */
      /* For report/export/annotations.h. */
      uint8_t flags;
      uint8_t attributes_at; /* the place of the flags among its values; 0 if they are not there */
    } range;
    struct {
      uint64_t queue;
      enum gtap_leftover_state state;
    } leftover;
    struct {
      bool freed;
      bool is_unordered; /* in its file, so that the walk has to find `in_use` */
      uint8_t space;     /* enum gtap_memory_space */
      uint32_t device;   /* its id in the source; 0 if unknown */
      uint64_t handle;
      uint64_t bytes;
      uint64_t in_use; /* in its pool */
      uint64_t uploaded;
      int64_t unrecorded; /* the sum of the pool's changes that have no record */
    } allocation;
    struct call_totals {
      const struct function *function;
      uint64_t count;
      uint64_t total_ns;
      uint64_t min_ns;
      uint64_t max_ns;
    } calls;
  };
};

/* One occurrence of a range. */
struct named_range {
  const char *name; /* NULL for none */
  int64_t start;
};

/* An event is valid only while a pass is taking it. This is a command to keep, without readings. */
struct kept_command {
  struct event event; /* its detail is not valid */
  struct command command;
};

static inline struct kept_command keep_command(const struct event *event) {
  struct kept_command kept = {*event, *event->command};
  kept.event.detail = NULL;
  kept.command.reading_count = 0;
  return kept;
}

static inline uint64_t event_ns(const struct event *event) {
  return (uint64_t)(event->end - event->start);
}

/* NULL if it has none. */
const struct stack *event_stack(const struct event *event);

/* GTAP_UNKNOWN for a text, and past the end. */
static inline uint64_t event_number(const struct event *event, size_t at) {
  const struct values *values = event->values;
  return at < values->count && !(values->text_mask >> at & 1) ? values->items[at] : GTAP_UNKNOWN;
}

/* NULL for a number. A range's name is text 0. */
static inline const char *event_text(const struct event *event, size_t at) {
  const struct values *values = event->values;
  return values->text_mask >> at & 1 ? (const char *)values + values->items[at] : NULL;
}

static inline void device_state_fields(const struct event *event,
                                       uint64_t fields[DEVICE_STATE_FIELDS]) {
  for (size_t at = 0; at < DEVICE_STATE_FIELDS; at++)
    fields[at] = event_number(event, at);
}

static inline const struct counter_reading *command_readings(const struct command *command) {
  return (const struct counter_reading *)(command + 1);
}

static inline bool command_is_work(const struct command *command) {
  return gtap_is_work(command->kind);
}

/* A kind from a newer version is "other". */
static inline enum gtap_command_kind command_kind_of(uint64_t field) {
  return field < GTAP_KIND_COUNT ? (enum gtap_command_kind)field : GTAP_KIND_OTHER;
}

extern const char *const command_kind_names[GTAP_KIND_COUNT];
extern const char *const thread_state_names[GTAP_STATE_COUNT];
extern const char *const unseen_names[GTAP_UNSEEN_COUNT];
extern const char *const clock_reason_names[GTAP_CLOCK_REASON_COUNT];
extern const char *const outcome_names[OUTCOME_COUNT];
extern const char *const omission_names[OMISSION_COUNT];
extern const char *const memory_space_names[GTAP_SPACE_COUNT];

static inline uint64_t allocation_pool_bytes(const struct event *event) {
  return event->origin ? event->origin->pool_bytes : GTAP_UNKNOWN;
}

/* A source keeps one total for each pool: a memory space, on one device if that is known. */
static inline uint64_t allocation_pool(const struct event *event) {
  return (uint64_t)event->allocation.device * GTAP_SPACE_COUNT + event->allocation.space;
}

static inline const char *pool_space_name(uint64_t pool) {
  return memory_space_names[pool % GTAP_SPACE_COUNT];
}

/* NULL if it is not known. */
static inline const struct device *pool_device(const struct source *source, uint64_t pool) {
  return map_get(&source->devices, pool / GTAP_SPACE_COUNT);
}

static inline const struct device *allocation_device(const struct event *event) {
  return pool_device(event->source, allocation_pool(event));
}
