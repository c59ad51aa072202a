/* The graph of what waited for what in one process.
 *
 * A node is one GPU call of a thread, with the *stretch* of host time before it, and with its
 * command if it has one. It follows the call before it, and its command follows those that it had
 * to wait for. Nodes that are alike share an *operation* and a kind of stretch. Those are what an
 * edit changes, so the nodes themselves are never written to. */
#pragma once

#include "analysis/lines/doings.h"
#include "analysis/timing/steps.h"
#include "merge/query.h"
#include "merge/stream/event.h"
#include "merge/timeline.h"

enum action {
  ACTION_KERNEL, /* or a command buffer */
  ACTION_COMMUNICATION,
  ACTION_UPLOAD,
  ACTION_DOWNLOAD,
  ACTION_COPY, /* any other transfer */
  ACTION_MARKER,
  /* These have no command. */
  ACTION_WAIT,
  ACTION_BUILD,
  ACTION_LATE_BUILD, /* a later call in which the driver compiles, as for a program's binary */
  ACTION_CREATE,
  ACTION_RELEASE,
  ACTION_CALL,
};

enum operation_trait {
  TRAIT_BLOCKING = 1 << 0,
  TRAIT_PAGEABLE = 1 << 1,
  TRAIT_TINY = 1 << 2,           /* of a transfer */
  TRAIT_FIRST_LAUNCH = 1 << 3,   /* of a kernel or a shape, and held up as if to be compiled */
  TRAIT_REBUILT = 1 << 4,        /* its program had been built before */
  TRAIT_AFTER_DOWNLOAD = 1 << 5, /* a wait for one, or an upload with no kernel since */
  TRAIT_AFTER_UPLOAD = 1 << 6,   /* a wait whose latest command is one */
  TRAIT_IN_BATCH = 1 << 7,       /* one call launched it with others, as for a graph */
  TRAIT_INFERRED = 1 << 8,       /* a wait with no record, such as polling */
  TRAIT_POOLED = 1 << 9,         /* memory from the runtime's own pool */
  TRAIT_UNRECORDED = 1 << 10,    /* work that was left out may have held it up */
};

enum {
  TINY_TRANSFER_BYTES = 16 << 10,
  /* From this long on, a delay is not the usual cost of launching or waiting. */
  STALL_NS = NS_PER_MS,
};

/* A program with its options. */
struct program_use {
  uint64_t key;
  bool is_known; /* it could be told from other programs' kernels */
  bool was_launched;
  uint64_t builds;
  uint64_t binaries_before; /* that had been loaded; a later one may be its own */
};

/* Where some time was spent. */
struct host_place {
  const struct own_line *line; /* NULL if unknown */
  const char *library;         /* the package or library that the line had called; or NULL */
  uint16_t state;              /* enum gtap_thread_state, or MIXED_STATES if there was no sample */
  uint16_t is_python;
  uint16_t in_runtime;
  uint8_t in_import;
  uint8_t in_sleep; /* if it is blocked there, that is for a set time, and not for another thread */
};

struct operation {
  struct operation_key {
    const struct stack *stack;
    const char *name; /* a command's, or a call's */
    const struct device *device;
    struct program_use *program; /* of a build or a first launch */
    uint32_t traits;
    uint16_t action; /* enum action */
    uint16_t ranges; /* a bit for each what-if whose range was open */
  } key;
  uint32_t number;
  const struct function *function; /* NULL if it is not known */
  struct host_place place;
  uint64_t own_cost_ns;

  /* Over the whole run. */
  uint64_t count;
  uint64_t bytes;
  uint64_t call_ns;
  uint64_t device_ns;
  uint64_t in_rows;      /* transfers that came straight after another of the same */
  uint64_t same_address; /* transfers with the host memory of one of the two before */
  uint64_t next_address; /* transfers with host memory that follows that of the one before */
  uint64_t addresses[2];
  /* Of kernels with work for under half of the compute units. */
  double unused_ns;
  struct shape small_shape;
  /* Of its latest launch. */
  struct shape shape;
  uint64_t shape_serial;
  uint64_t builds_seen; /* of its program */
  struct program_use *kernel_program;

  /* Once the graph is complete: */
  double steady_count;
  double steady_call_ns; /* without waits */
  double steady_device_ns;
  double stall_ns;
  double longest_stall_ns;
  uint64_t longest_call_ns; /* without any wait in it */
};

/* A part of a kind of stretch. */
struct host_share {
  struct host_place place;
  double fraction;
  bool is_launching; /* the ordinary cost of making GPU calls, and not work of the program's own */
  const struct stretch_kind *kind;
};

/* Stretches between the same two operations, and of about the same length. */
struct stretch_kind {
  struct stretch_key {
    const struct operation *before; /* NULL at a thread's beginning */
    const struct operation *after;
    uint32_t size;
    uint32_t is_unrecorded;
  } key;
  uint32_t number;
  uint64_t count;
  uint64_t ns;
  uint64_t among_kernels; /* how many came after the first kernel */
  uint64_t in_calls_ns;   /* in short GPU calls */
  uint64_t range_ns[MOST_WHAT_IFS];
  struct index sampled; /* of struct sampled_time */

  /* Once the graph is complete: */
  size_t first_share;
  size_t share_count;
  double steady_ns;
};

enum phase { PHASE_START_UP, PHASE_STEADY, PHASE_ENDING, PHASE_COUNT };

enum { MOST_EDGES = 3 };

/* Node 0 is the beginning, and an edge that is not there leads to it. */
struct graph_node {
  uint32_t follows;           /* on the host */
  uint32_t after[MOST_EDGES]; /* the commands that its command or its wait waits for */
  uint32_t released_by;       /* the later node whose stretch its command stalls for; or 0 */
  uint32_t operation;
  uint32_t stretch;
  uint32_t thread; /* these two are places in the graph's lists */
  uint32_t queue;
  uint8_t phase;
  bool is_command;
  bool waits;   /* the call returns only after its command, or after those of `after` */
  bool is_last; /* of its operation */
  bool is_sampled;
  float weight; /* how many nodes of the run it stands for */

  double stretch_ns;
  double call_ns;    /* until the command is submitted, or the wait begins */
  double return_ns;  /* from then until the call returns, if it does not have to wait */
  double wake_ns;    /* from the end of what it waits for until it returns */
  double latency_ns; /* from the submission to the start, on an idle device */
  double handoff_ns; /* from the end of the command before to the start, on a busy one */
  double stall_ns;   /* after both */
  double device_ns;

  /* As they were recorded. */
  int64_t at;
  int64_t until;
  int64_t start;
};

/* What other threads and processes ran while the host was blocked at one line. */
struct helper_time {
  const struct own_line *blocked_at; /* NULL if it is unknown */
  struct doings doings;
};

struct graph_track {
  const struct source *source;
  uint64_t id;
};

struct wait_graph {
  const struct process *process;
  struct index operations;
  struct index stretches;
  struct index programs;
  struct index helpers; /* of struct helper_time */
  ARRAY(struct graph_track) threads;
  ARRAY(struct graph_track) queues;
  uint64_t waits;
  uint64_t waits_for_downloads;
  uint64_t ordering_waits; /* after which comes a command that no queue would have held back */
  uint64_t loaded_binaries;
  uint64_t cost_of_calls_ns; /* that recording added to them */
  uint64_t recorded_nodes;   /* more than it has, if the run was sampled */
  struct interval life;

  /* Once it is complete: */
  ARRAY(struct graph_node) nodes;
  ARRAY(struct host_share) shares;
  struct map kernel_places;
  struct map gpu_functions;
  size_t first_steady; /* its time before the command starts is still start-up */
  struct interval steady;
  const struct steps *steps; /* NULL if it has none that stand for the run */
  double own_cost_ns;        /* gputap's, which has been taken out of the stretches */
};

/* A line that makes GPU calls, and takes longer for each, does more than launch. */
static inline bool is_short_stretch(const struct stretch_kind *kind) {
  const uint64_t longest_launch_ns = 500000;
  return kind->ns / MAX(kind->count, 1) < longest_launch_ns;
}

static inline bool awaits_others(const struct host_place *place) {
  return is_blocked(place->state) && !(place->state == GTAP_SLEEPING && place->in_sleep);
}

static inline bool has_command(const struct operation *operation) {
  return operation->key.action <= ACTION_MARKER;
}

static inline bool is_transfer_operation(const struct operation *operation) {
  return operation->key.action >= ACTION_UPLOAD && operation->key.action <= ACTION_COPY;
}

static inline bool is_build_operation(const struct operation *operation) {
  return operation->key.action == ACTION_BUILD || operation->key.action == ACTION_LATE_BUILD;
}

/* Such a device shares its cores with its own copies, and its memory with the host. */
static inline bool is_on_cpu(const struct operation *operation) {
  return device_is_cpu(operation->key.device);
}

static inline bool has_trait(const struct operation *operation, unsigned traits) {
  return operation->key.traits & traits;
}

/* 0 unless it is a build or a first launch. */
static inline double compiling_ns_of(const struct operation *operation) {
  if (has_trait(operation, TRAIT_FIRST_LAUNCH))
    return MAX(operation->stall_ns, (double)operation->call_ns);
  return is_build_operation(operation) ? (double)operation->call_ns : 0;
}

/* Its nodes are a sample of the run's. Node 0 is not a recorded one. */
static inline bool is_sampled(const struct wait_graph *graph) {
  return graph->recorded_nodes >= graph->nodes.count;
}

static inline const struct operation *operation_of(const struct wait_graph *graph,
                                                   const struct graph_node *node) {
  return graph->operations.entries.items[node->operation];
}

static inline const struct stretch_kind *stretch_of(const struct wait_graph *graph,
                                                    const struct graph_node *node) {
  return graph->stretches.entries.items[node->stretch];
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `each` is being declared */
#define FOR_EACH_OPERATION(each, graph)                                                            \
  for (const struct operation *each = next_operation(graph, NULL); each;                           \
       each = next_operation(graph, each))
/* NOLINTEND(bugprone-macro-parentheses) */

/* The next that has occurred. */
const struct operation *next_operation(const struct wait_graph *graph,
                                       const struct operation *before);

bool launches_kernels(const struct wait_graph *graph, const void *line_or_library);

/* Of the functions that make GPU calls themselves. */
void note_gpu_function(struct wait_graph *graph, const struct own_line *line);
bool is_in_gpu_function(const struct wait_graph *graph, const struct own_line *line);

/* It finds or adds one. `options` may be NULL. */
struct program_use *program_use_of(struct wait_graph *graph, uint64_t program, const char *options);

void wait_graph_free(struct wait_graph *graph);
