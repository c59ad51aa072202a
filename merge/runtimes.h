/* What a result file does not say about its runtime. The descriptions are in config/runtimes.def.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MOST_PREFIXES = 16 };

/* Any member may be left out. The lists hold the beginnings of names. */
struct runtime {
  const char *collector;
  const char *runs_on;          /* the collector that can see the same commands from below */
  bool owns_no_objects;         /* it keeps no pools, so an object that is left is the program's */
  bool reports_late;            /* finished work comes in batches, and a crash loses the last */
  const char *unavailable_note; /* the topic of the note that it reports nothing at all */
  const char *without_gpu;      /* what to say if none of its devices has an architecture */
  const char *without_parts;    /* the collector's name in reports, if its file names no parts */
  const char *symbol_suffix;    /* on kernels' symbols, and no part of their names */
  const char *architecture_prefix; /* of devices whose compute units it calls `unit_name` */
  const char *unit_name;
  uint64_t usual_shared_bytes;            /* on those devices, a kernel has to ask for more */
  const char *queries[MOST_PREFIXES];     /* patterns of calls for which an error is an answer */
  const char *needed_query;               /* one of those, whose failure is a fault even so */
  const char *compiles_in[MOST_PREFIXES]; /* calls in which a driver may finish a build */
  const char *loads_binary;               /* the call that makes a program from another's binary */
  uint64_t call_cost_ns; /* that recording adds, from docs/performance.md, as is the next */
  uint64_t launch_cost_ns;
  const char *libraries[MOST_PREFIXES]; /* frames in these are not the program's */
  const char *functions[MOST_PREFIXES]; /* nor are frames of these */
  const char *call_prefix;              /* nor of such a name with no underscore */
};

/* Never NULL: a collector that is not described has nothing special. */
const struct runtime *runtime_of(const char *collector);

bool runtime_has_query(const struct runtime *runtime, const char *function);
bool runtime_may_compile_in(const struct runtime *runtime, const char *function);

/* The rest ask every runtime, since one's kernels and frames can appear in another's file. */
size_t length_without_suffix(const char *symbol);
const char *compute_unit_name(const char *architecture);
/* For one group. UINT64_MAX where no kernel has to ask. */
uint64_t shared_bytes_without_asking(const char *architecture);
/* Either may be NULL. */
bool is_runtime_frame(const char *library, const char *function);
