/* Whether a process is being recorded now: the same pauses as its collectors obey. */
#pragma once

#include "cli/launch/sampling/sample_file.h"
#include "cli/launch/sampling/used_devices.h"

struct gate {
  const struct sampling_plan *plan;
  uint64_t opens_ns; /* since the run began */
  uint64_t closes_ns;
  bool is_open;
  bool is_paused; /* it is then open only while some process is in a block of recorder/blocks.h */
  /* The collectors' directory. */
  struct strings names;
  bool lists_a_block;
  uint64_t began_ns;
  uint64_t listings;
  uint64_t listed_change_ns;
  uint64_t next_listing_ns;
  /* Among the processes of this round. */
  bool has_collector;
  bool has_capturing_collector;
};

struct collector_file {
  int descriptor;
  uint64_t base_ticks;
  struct used_devices used;
};

/* What the gate knows of one process. A zeroed one is ready. */
struct gate_entry {
  ARRAY(struct collector_file) files; /* the newest first */
  uint64_t listings;
  bool is_outside_capture;
  bool is_paused;
};

struct gate gate_create(const struct sampling_plan *plan);
/* Begins a round of looks. Every process is then updated, before any is asked about. */
void gate_begin_round(struct gate *gate);
void gate_update(struct gate *gate, struct gate_entry *entry,
                 const struct process_identity *process);
bool gate_admits(const struct gate *gate, const struct gate_entry *entry);
/* Whether any process is being recorded. */
bool gate_admits_any(const struct gate *gate);
void gate_entry_free(struct gate_entry *entry);
void gate_free(struct gate *gate);
