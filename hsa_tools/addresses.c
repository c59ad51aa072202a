#include "hsa_tools/addresses.h"

#include "recorder/allocations.h"

struct place {
  bool is_on_gpu;
  const struct agent *owner; /* may be NULL */
};

static hsa_amd_pointer_info_t ask_runtime(const void *address) {
  hsa_amd_pointer_info_t info = {.size = sizeof info};
  if (REAL(hsa_amd_pointer_info)((void *)address, &info, NULL, NULL, NULL) != HSA_STATUS_SUCCESS)
    info.type = HSA_EXT_POINTER_TYPE_UNKNOWN;
  return info;
}

bool address_is_pageable(const void *address) {
  return address && !allocation_at(address).size &&
         ask_runtime(address).type == HSA_EXT_POINTER_TYPE_UNKNOWN;
}

/* The runtime is asked about what the program did not allocate: variables of code objects, and
 * memory of other processes. Managed memory counts as the device's. */
static struct place place_of(const void *address, const struct agent *named) {
  struct address_range range = allocation_at(address);
  if (range.size && (range.space != GTAP_SPACE_DEVICE || agents_gpu_count() == 1))
    return (struct place){range.space != GTAP_SPACE_HOST, NULL};
  hsa_amd_pointer_info_t info = ask_runtime(address);
  bool is_known =
      info.type != HSA_EXT_POINTER_TYPE_UNKNOWN && info.type != HSA_EXT_POINTER_TYPE_LOCKED;
  const struct agent *owner = is_known ? agent_find(info.agentOwner) : NULL;
  owner = owner || !(is_known || range.size) ? owner : named;
  return (struct place){range.size || (owner && owner->is_gpu), owner};
}

enum gtap_command_kind address_copy_kind(const void *target, const struct agent *to,
                                         const void *source, const struct agent *from) {
  struct place end = place_of(target, to);
  struct place start = place_of(source, from);
  if (!start.is_on_gpu)
    return end.is_on_gpu ? GTAP_KIND_HOST_TO_DEVICE : GTAP_KIND_HOST_TO_HOST;
  if (!end.is_on_gpu)
    return GTAP_KIND_DEVICE_TO_HOST;
  return start.owner && end.owner && start.owner != end.owner ? GTAP_KIND_PEER_TO_PEER
                                                              : GTAP_KIND_DEVICE_TO_DEVICE;
}
