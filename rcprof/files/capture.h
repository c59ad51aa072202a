/* A profile's events in memory, in the orders and with the numbers that rcprof's files use. */
#pragma once

#include "merge/stream/walk.h"

/* An OpenCL context, queue or kernel. Each kind is numbered from 0. */
struct object {
  uint64_t handle;
  size_t number;
  bool seen_created;
  const struct object *context; /* of a queue */
};

/* Joins a call to the command that it enqueued. */
struct enqueue {
  struct enqueue_key {
    const struct source *source;
    uint64_t thread;
    int64_t start;
  } key;
  uint64_t call_index; /* in its thread, from 1; 0 if the call was not recorded */
  const struct object *queue;
  const struct object *kernel;
  const struct kept_command *command;
};

struct traced_call {
  const char *name;
  char *text; /* all but the closing parenthesis */
  int64_t start;
  int64_t end;
  uint64_t repeats;
  const struct enqueue *enqueue; /* NULL unless it is one */
};

struct marker {
  const char *name;
  int64_t start;
  int64_t end;
};

struct traced_thread {
  struct thread_key {
    const char *collector; /* NULL for the entry that has a thread's markers */
    uint64_t id;
  } key;
  uint64_t calls_seen;
  ARRAY(struct traced_call) calls; /* by start */
  ARRAY(struct marker) markers;    /* by start, outer ones first */
};

struct captured_command {
  struct kept_command kept;
  const struct enqueue *enqueue;
  const char *name; /* of a kernel, mangled if that was asked for */
  ARRAY(struct counter_reading) readings;
  bool listed; /* a kernel that the counter and occupancy files have a row for */
};

struct capture_options {
  bool traces_opencl;
  bool traces_hsa;
  bool collapses_polls;
  bool mangled;
  uint64_t most_calls;
  uint64_t most_kernels;
  struct strings kernels; /* empty for all */
};

struct capture {
  struct profile *profile;
  const struct capture_options *options;
  struct index threads;
  ARRAY(struct captured_command) works; /* in the order in which they were enqueued */
  size_t listed;
  uint64_t calls_kept;
  uint64_t calls_left_out;

  struct index enqueues;
  struct index handles;
  struct index symbols;
  ARRAY(struct object *) objects;
  size_t object_counts[3];
  int64_t last_call_start;
};

/* Of a program that was run once for each pass of its counters, it keeps the first run, and adds
 * the others' readings to the launches of the same name and place in order. */
void capture_profile(struct capture *capture, struct profile *profile,
                     const struct capture_options *options);
void capture_free(struct capture *capture);

/* "scale__k1_gfx9061" for OpenCL, else "scale_gfx906". A new string. */
char *method_label(const struct capture *capture, const struct captured_command *work);
