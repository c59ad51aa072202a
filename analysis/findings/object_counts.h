/* The pass that counts the objects that each process makes and releases. */
#pragma once

#include "merge/stream/walk.h"

enum { MOST_OBJECT_KINDS = 16 };

struct object_count {
  const char *kind;
  int64_t alive;
  bool may_be_pooled; /* by the runtime, or by a framework on it */
};

struct process_objects {
  struct object_count kinds[MOST_OBJECT_KINDS];
  uint64_t frees;
  uint64_t reallocations; /* that a free came before */
};

struct object_counts {
  struct process_objects *processes; /* by number */
};

void object_counts_begin(struct object_counts *counts, struct walk *walk);
void object_counts_free(struct object_counts *counts);
