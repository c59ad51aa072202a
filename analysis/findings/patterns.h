/* Counts of what a process does often, for the findings. A zeroed struct is ready. */
#pragma once

#include "merge/stream/walk.h"

enum {
  TINY_KERNEL_NS = 10000,
  TINY_TRANSFER_BYTES = 16 << 10,
  LARGE_TRANSFER_BYTES = 1 << 20,
  MOST_OBJECT_KINDS = 16
};

/* Commands of some sort, and the one of them that a finding names. */
struct habit {
  uint64_t count;
  uint64_t ns;
  uint64_t bytes;
  const char *name;
  const struct stack *stack;
  uint64_t lead;
};

struct object_count {
  const char *kind;
  int64_t alive;
  bool is_opencl;
};

struct same_builds {
  struct same_builds_key {
    uint64_t program;
    uint64_t options;
  } key;
  uint64_t count;
  uint64_t ns_after_first;
};

struct habits {
  struct habit kernels;
  struct habit tiny_kernels;
  struct habit tiny_transfers;
  struct habit blocking_transfers;
  struct habit pageable_transfers;
  struct habit small_grids;
  uint64_t unused_device_ns; /* by those */
  struct command_event small_grid;

  uint64_t commands;
  uint64_t memory_call_ns;
  uint64_t allocations;
  uint64_t frees;
  uint64_t reallocations;
  struct object_count objects[MOST_OBJECT_KINDS];
  const struct function *last_enqueue;
  size_t its_event_field; /* 0 if it has none */
  struct index builds;
};

/* Only for calls with traits. */
void habits_take_call(struct habits *habits, const struct call_event *call);
void habits_take_command(struct habits *habits, const struct command_event *command);
void habits_take_build(struct habits *habits, const struct build_event *build);
void habits_take_allocation(struct habits *habits, const struct allocation_event *allocation);

/* How many work-groups a launch has. Where the driver chose their size, at most so many. */
uint64_t group_count(const struct command_event *command);
