/* What an rcprof command line and its input files ask for. */
#pragma once

#include "rcprof/files/files.h"
#include "support/invocation.h"

enum { KERNEL_IL = 1, KERNEL_ISA = 2, KERNEL_SOURCE = 4, KERNEL_HSAIL = 8, KERNEL_ALL = 16 };

struct rcprof_request {
  const struct invocation *invocation;
  struct rcprof_session session;
  struct capture_options options;
  bool wants_counters;
  bool wants_trace;
  bool wants_occupancy;
  unsigned kernel_files;
  uint64_t delay_ms;
  uint64_t duration_ms;
  struct strings counter_lists; /* one for each run; at least one */
  char *base;                   /* the outputs' absolute path, without an extension */
  char *trace_base;
};

/* False after saying why not. Free it either way. */
bool request_read(struct rcprof_request *request, const struct invocation *invocation);
void request_free(struct rcprof_request *request);

/* Adds each -c file as a list for --counters; with none, "basic". */
void read_counter_lists(const struct invocation *invocation, struct strings *lists);

/* A new string, without one of the extensions that rcprof swaps. */
char *without_extension(const char *path);
