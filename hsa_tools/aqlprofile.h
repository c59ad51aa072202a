/* The runtime's aqlprofile extension, which turns a set of events into packets that count them. */
#pragma once

#include "counters/amd_table.h"
#include "hsa_tools/agents.h"
#include "hsa_tools/newer_abi.h"

/* A device's counters, set up for some events. It serves one kernel at a time. */
struct aql_probe;

struct probe_packets {
  union packet start;
  union packet finish[2];
  size_t finish_count;
};

/* Takes out of `events` those that the library does not offer. Returns NULL on failure, with a
 * clause in `problem`. */
struct aql_probe *probe_open(const struct agent *agent, const struct amd_table *table, size_t chip,
                             struct amd_events *events, char problem[AMD_PROBLEM_SIZE]);
void probe_close(struct aql_probe *probe);

const struct probe_packets *probe_packets(const struct aql_probe *probe);

/* Before each kernel, so that counts which never arrive are not taken from the one before. */
void probe_clear(struct aql_probe *probe);
/* After the packets have run. Sets every event of `sample`. */
hsa_status_t probe_read(struct aql_probe *probe, struct amd_sample *sample);
