/* A stand-in for libhsa-amd-aqlprofile64.so, whose packets driver/counters.c runs. It refuses what
 * the real one does: more events than a block has registers, and buffers that are too small.
 *
 * STUB_FAULT  "no-read": stopping reads, as with AQLPROFILE_READ_API=0
 *             "no-tcp": the TCP block is not offered
 *             "no-start", "no-data": that step fails */
#include "base/environment.h"
#include "base/macros.h"
#include "tests/hsa/driver/counters.h"

#include <string.h>

#pragma GCC visibility push(default)
#include <hsa/hsa_ven_amd_aqlprofile.h>
#pragma GCC visibility pop

/* The header declares the two version functions without prototypes. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

static const char *last_error = "";

static bool fault(const char *name) {
  return strcmp(variable_or("STUB_FAULT", ""), name) == 0;
}

static hsa_status_t fail(const char *why) {
  last_error = why;
  return HSA_STATUS_ERROR;
}

uint32_t hsa_ven_amd_aqlprofile_version_major(void) {
  return HSA_AQLPROFILE_VERSION_MAJOR;
}

uint32_t hsa_ven_amd_aqlprofile_version_minor(void) {
  return HSA_AQLPROFILE_VERSION_MINOR;
}

hsa_status_t hsa_ven_amd_aqlprofile_error_string(const char **text) {
  *text = last_error;
  return HSA_STATUS_SUCCESS;
}

static unsigned registers_of(const hsa_ven_amd_aqlprofile_event_t *event) {
  switch (event->block_name) {
  case HSA_VEN_AMD_AQLPROFILE_BLOCK_NAME_GRBM:
    return event->block_index ? 0 : 2;
  case HSA_VEN_AMD_AQLPROFILE_BLOCK_NAME_SQ:
    return event->block_index ? 0 : 8;
  case HSA_VEN_AMD_AQLPROFILE_BLOCK_NAME_TA:
    return 2;
  case HSA_VEN_AMD_AQLPROFILE_BLOCK_NAME_TCC:
    return 4;
  case HSA_VEN_AMD_AQLPROFILE_BLOCK_NAME_TCP:
    return fault("no-tcp") ? 0 : 4;
  default:
    return 0;
  }
}

hsa_status_t hsa_ven_amd_aqlprofile_validate_event(hsa_agent_t agent,
                                                   const hsa_ven_amd_aqlprofile_event_t *event,
                                                   bool *valid) {
  (void)agent;
  *valid = registers_of(event);
  return HSA_STATUS_SUCCESS;
}

static hsa_status_t fill(const hsa_ven_amd_aqlprofile_profile_t *profile,
                         hsa_ext_amd_aql_pm4_packet_t *out, enum counter_action action) {
  /* The header and the signal are the caller's to set. */
  struct counter_packet packet = {.header = HSA_PACKET_TYPE_INVALID,
                                  .mark = COUNTER_PACKET_MARK,
                                  .action = action,
                                  .events = profile->command_buffer.ptr,
                                  .event_count = profile->event_count,
                                  .output = profile->output_buffer.ptr,
                                  .completion_signal = out->completion_signal};
  memcpy(out, &packet, sizeof *out);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_ven_amd_aqlprofile_start(hsa_ven_amd_aqlprofile_profile_t *profile,
                                          hsa_ext_amd_aql_pm4_packet_t *packet) {
  const hsa_ven_amd_aqlprofile_event_t *events = profile->events;
  uint32_t command_bytes = profile->event_count * (uint32_t)sizeof(struct counter_event);
  uint32_t output_bytes = 0;
  for (uint32_t at = 0; at < profile->event_count; at++) {
    unsigned used = 0;
    for (uint32_t other = 0; other <= at; other++)
      used += events[other].block_name == events[at].block_name &&
              events[other].block_index == events[at].block_index;
    if (used > registers_of(&events[at]))
      return fail("too many events for a block");
    output_bytes += copies_of(events[at].block_name) * (uint32_t)sizeof(uint64_t);
  }
  if (fault("no-start"))
    return fail("this GPU is not supported");
  if (!profile->command_buffer.ptr) {
    profile->command_buffer.size = command_bytes;
    profile->output_buffer.size = output_bytes;
    return HSA_STATUS_SUCCESS;
  }
  if (profile->command_buffer.size < command_bytes || profile->output_buffer.size < output_bytes)
    return fail("a buffer is too small");
  memcpy(profile->command_buffer.ptr, events, command_bytes);
  return fill(profile, packet, COUNTERS_START);
}

hsa_status_t hsa_ven_amd_aqlprofile_read(const hsa_ven_amd_aqlprofile_profile_t *profile,
                                         hsa_ext_amd_aql_pm4_packet_t *packet) {
  return fault("no-read") ? HSA_STATUS_ERROR : fill(profile, packet, COUNTERS_READ);
}

hsa_status_t hsa_ven_amd_aqlprofile_stop(const hsa_ven_amd_aqlprofile_profile_t *profile,
                                         hsa_ext_amd_aql_pm4_packet_t *packet) {
  return fill(profile, packet, fault("no-read") ? COUNTERS_READ_AND_STOP : COUNTERS_STOP);
}

hsa_status_t hsa_ven_amd_aqlprofile_iterate_data(const hsa_ven_amd_aqlprofile_profile_t *profile,
                                                 hsa_ven_amd_aqlprofile_data_callback_t take,
                                                 void *context) {
  const uint64_t *counts = profile->output_buffer.ptr;
  for (uint32_t at = 0; at < profile->event_count; at++) {
    for (uint32_t copy = 0; copy < copies_of(profile->events[at].block_name); copy++) {
      hsa_ven_amd_aqlprofile_info_data_t report = {.sample_id = copy,
                                                   .pmc_data = {profile->events[at], *counts++}};
      take(HSA_VEN_AMD_AQLPROFILE_INFO_PMC_DATA, &report, context);
    }
  }
  return fault("no-data") ? HSA_STATUS_ERROR : HSA_STATUS_SUCCESS;
}
