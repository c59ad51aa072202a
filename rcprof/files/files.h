/* rcprof 5.6's three kinds of file. docs/rcprof.md has the layouts. */
#pragma once

#include "rcprof/files/capture.h"

#include <stdio.h>

#define RCPROF_VERSION "5.6"

/* What was asked for, as far as the files show it. */
struct rcprof_session {
  char *program;
  struct strings arguments;
  char *directory;
  const char *name;
  struct strings variables; /* NAME=VALUE */
  bool full_environment;
  struct strings excluded_calls;
  char separator;
  bool single_pass;
  bool without_time;
  bool always_time; /* also in the HSA layout */
  bool every_packet;
  bool call_sites;
};

enum { DEFAULT_MOST_KERNELS = 100000 };

typedef void rcprof_writer(FILE *out, const struct capture *capture,
                           const struct rcprof_session *session);
rcprof_writer write_counter_file, write_trace_file, write_occupancy_file;

/* Whether a trace would have a record of this collector. */
bool trace_has(const struct capture *capture, const char *collector);

/* Why the launch has no occupancy, or NULL. */
const char *occupancy_missing(const struct captured_command *work);

enum { OCCUPANCY_COLUMNS = 26 };

/* `key` is its name in the input of rcprof's occupancy page. */
extern const struct occupancy_column {
  const char *title;
  const char *key;
} occupancy_columns[OCCUPANCY_COLUMNS];
