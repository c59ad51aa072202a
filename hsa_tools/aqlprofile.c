#include "hsa_tools/aqlprofile.h"

#include <hsa/hsa_ven_amd_aqlprofile.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define CALL(probe, name) (probe)->library.hsa_ven_amd_aqlprofile_##name

/* Older headers lack it, and older runtimes refuse it. */
enum { POOL_EXECUTABLE_FLAG = 1 << 2, PAGE_BYTES = 4096 };

/* One event in one instance of its block. Each shader engine or die reports its own copy. */
struct sample_tally {
  size_t entry;
  double sum;
  unsigned copies;
};

struct aql_probe {
  hsa_ven_amd_aqlprofile_pfn_t library;
  hsa_ven_amd_aqlprofile_profile_t profile;
  hsa_ven_amd_aqlprofile_event_t *events;
  struct sample_tally *tallies;
  size_t latest; /* reports come in the order of the events, so searches start here */
  struct probe_packets packets;
};

static bool add_event(struct aql_probe *probe, const struct amd_table *table, size_t chip,
                      size_t index) {
  const struct amd_entry *entry = &table->entries[index];
  uint32_t count = probe->profile.event_count;
  for (uint32_t instance = 0; instance < entry->block->instances[chip]; instance++, count++) {
    bool valid = false;
    probe->events[count] = (hsa_ven_amd_aqlprofile_event_t){
        (hsa_ven_amd_aqlprofile_block_name_t)entry->block->id, instance, entry->ids[chip]};
    probe->tallies[count].entry = index;
    if (CALL(probe, validate_event)(probe->profile.agent, &probe->events[count], &valid) !=
            HSA_STATUS_SUCCESS ||
        !valid)
      return false;
  }
  probe->profile.event_count = count;
  return true;
}

static hsa_status_t add_events(struct aql_probe *probe, const struct amd_table *table, size_t chip,
                               struct amd_events *events) {
  size_t count = 1;
  for (size_t at = 0; at < table->entry_count; at++)
    count += events->has[at] ? table->entries[at].block->instances[chip] : 0;
  probe->profile.events = probe->events = calloc(count, sizeof *probe->events);
  probe->tallies = calloc(count, sizeof *probe->tallies);
  if (!probe->events || !probe->tallies)
    return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  for (size_t at = 0; at < table->entry_count; at++)
    events->has[at] = events->has[at] && add_event(probe, table, chip, at);
  return probe->profile.event_count ? HSA_STATUS_SUCCESS : HSA_STATUS_ERROR_INVALID_AGENT;
}

static hsa_status_t take_coherent_pool(hsa_amd_memory_pool_t pool, void *found) {
  uint32_t flags = 0;
  REAL(hsa_amd_memory_pool_get_info)(pool, HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS, &flags);
  if (!(flags & HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT))
    return HSA_STATUS_SUCCESS;
  *(hsa_amd_memory_pool_t *)found = pool;
  return HSA_STATUS_INFO_BREAK;
}

static hsa_status_t search_host(hsa_agent_t handle, void *found) {
  const struct agent *agent = agent_find(handle);
  return agent && !agent->is_gpu
             ? REAL(hsa_amd_agent_iterate_memory_pools)(handle, take_coherent_pool, found)
             : HSA_STATUS_SUCCESS;
}

static hsa_status_t allocate(hsa_agent_t agent, hsa_ven_amd_aqlprofile_descriptor_t *buffer,
                             uint32_t flags) {
  hsa_amd_memory_pool_t pool = {0};
  REAL(hsa_iterate_agents)(search_host, &pool);
  size_t bytes = ((size_t)buffer->size / PAGE_BYTES + 1) * PAGE_BYTES;
  hsa_status_t status = REAL(hsa_amd_memory_pool_allocate)(pool, bytes, flags, &buffer->ptr);
  if (status != HSA_STATUS_SUCCESS)
    return flags ? allocate(agent, buffer, 0) : status;
  return REAL(hsa_amd_agents_allow_access)(1, &agent, NULL, buffer->ptr);
}

static union packet vendor_packet(hsa_ext_amd_aql_pm4_packet_t commands) {
  union packet packet;
  commands.header = HSA_PACKET_TYPE_VENDOR_SPECIFIC | AFTER_EARLIER_PACKETS;
  memcpy(&packet, &commands, sizeof packet);
  return packet;
}

static hsa_status_t make_packets(struct aql_probe *probe) {
  hsa_ven_amd_aqlprofile_profile_t *profile = &probe->profile;
  hsa_ext_amd_aql_pm4_packet_t start = {0};
  hsa_ext_amd_aql_pm4_packet_t read = {0};
  hsa_ext_amd_aql_pm4_packet_t stop = {0};
  /* Without buffers, this fills in their sizes. */
  hsa_status_t status = CALL(probe, start)(profile, NULL);
  if (status == HSA_STATUS_SUCCESS)
    status = allocate(profile->agent, &profile->command_buffer, POOL_EXECUTABLE_FLAG);
  if (status == HSA_STATUS_SUCCESS)
    status = allocate(profile->agent, &profile->output_buffer, 0);
  if (status == HSA_STATUS_SUCCESS)
    status = CALL(probe, start)(profile, &start);
  if (status == HSA_STATUS_SUCCESS)
    status = CALL(probe, stop)(profile, &stop);
  if (status != HSA_STATUS_SUCCESS)
    return status;
  struct probe_packets *packets = &probe->packets;
  packets->start = vendor_packet(start);
  /* A library that makes no packet for reading has stopping do it. */
  if (CALL(probe, read) && CALL(probe, read)(profile, &read) == HSA_STATUS_SUCCESS)
    packets->finish[packets->finish_count++] = vendor_packet(read);
  packets->finish[packets->finish_count++] = vendor_packet(stop);
  return HSA_STATUS_SUCCESS;
}

static bool load_library(struct aql_probe *probe) {
  return REAL(hsa_system_get_major_extension_table)(
             HSA_EXTENSION_AMD_AQLPROFILE, hsa_ven_amd_aqlprofile_VERSION_MAJOR,
             sizeof probe->library, &probe->library) == HSA_STATUS_SUCCESS &&
         CALL(probe, validate_event) && CALL(probe, start) && CALL(probe, stop) &&
         CALL(probe, iterate_data) && CALL(probe, error_string);
}

struct aql_probe *probe_open(const struct agent *agent, const struct amd_table *table, size_t chip,
                             struct amd_events *events, char problem[AMD_PROBLEM_SIZE]) {
  struct aql_probe *probe = calloc(1, sizeof *probe);
  if (!probe || !load_library(probe)) {
    snprintf(problem, AMD_PROBLEM_SIZE,
             "the HSA runtime could not load libhsa-amd-aqlprofile64.so, which reads counters "
             "(install ROCm's hsa-amd-aqlprofile, and put its directory in LD_LIBRARY_PATH)");
    free(probe);
    return NULL;
  }
  probe->profile.agent = agent->handle;
  probe->profile.type = HSA_VEN_AMD_AQLPROFILE_EVENT_TYPE_PMC;
  hsa_status_t status = add_events(probe, table, chip, events);
  if (status == HSA_STATUS_SUCCESS)
    status = make_packets(probe);
  if (status == HSA_STATUS_SUCCESS)
    return probe;
  const char *reason = NULL;
  CALL(probe, error_string)(&reason);
  reason = reason ? reason : "";
  snprintf(problem, AMD_PROBLEM_SIZE,
           "aqlprofile could not set up counters on %s (status %#x%s%.*s)", agent->architecture,
           (unsigned)status, *reason ? ": " : "", (int)strcspn(reason, "\n"), reason);
  probe_close(probe);
  return NULL;
}

void probe_close(struct aql_probe *probe) {
  if (!probe)
    return;
  if (probe->profile.command_buffer.ptr)
    REAL(hsa_amd_memory_pool_free)(probe->profile.command_buffer.ptr);
  if (probe->profile.output_buffer.ptr)
    REAL(hsa_amd_memory_pool_free)(probe->profile.output_buffer.ptr);
  free(probe->events);
  free(probe->tallies);
  free(probe);
}

const struct probe_packets *probe_packets(const struct aql_probe *probe) {
  return &probe->packets;
}

void probe_clear(struct aql_probe *probe) {
  memset(probe->profile.output_buffer.ptr, 0, probe->profile.output_buffer.size);
}

static hsa_status_t take_report(hsa_ven_amd_aqlprofile_info_type_t type,
                                hsa_ven_amd_aqlprofile_info_data_t *report, void *context) {
  struct aql_probe *probe = context;
  size_t count = type == HSA_VEN_AMD_AQLPROFILE_INFO_PMC_DATA ? probe->profile.event_count : 0;
  for (size_t step = 0; step < count; step++) {
    size_t at = (probe->latest + step) % count;
    if (memcmp(&probe->events[at], &report->pmc_data.event, sizeof *probe->events) == 0) {
      probe->tallies[at].sum += (double)report->pmc_data.result;
      probe->tallies[at].copies++;
      probe->latest = at;
      break;
    }
  }
  return HSA_STATUS_SUCCESS;
}

hsa_status_t probe_read(struct aql_probe *probe, struct amd_sample *sample) {
  for (size_t at = 0; at < COUNT_OF(sample->events); at++)
    sample->events[at].total = sample->events[at].peak = NAN;
  for (struct sample_tally *tally = probe->tallies;
       tally < probe->tallies + probe->profile.event_count; tally++) {
    *tally = (struct sample_tally){.entry = tally->entry};
    sample->events[tally->entry].total = sample->events[tally->entry].peak = 0;
  }
  hsa_status_t status = CALL(probe, iterate_data)(&probe->profile, take_report, probe);
  for (struct sample_tally *tally = probe->tallies;
       tally < probe->tallies + probe->profile.event_count; tally++) {
    /* An instance that did not report makes its event unknown. */
    double mean = tally->copies ? tally->sum / tally->copies : NAN;
    sample->events[tally->entry].total += tally->copies ? tally->sum : NAN;
    if (isnan(mean) || mean > sample->events[tally->entry].peak)
      sample->events[tally->entry].peak = mean;
  }
  return status;
}
