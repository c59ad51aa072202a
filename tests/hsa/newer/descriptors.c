/* hsa_amd_queue_create. */
#include "tests/hsa/newer/mock.h"

#include <string.h>

#define IS_ZERO(array) (memcmp(array, (const char[sizeof(array)]){0}, sizeof(array)) == 0)

static bool is_valid(const struct descriptor *wish) {
  if (wish->version != 1 || !wish->bytes || wish->bytes & (wish->bytes - 1) ||
      wish->priority > HSA_AMD_QUEUE_PRIORITY_HIGH || wish->engine > ENGINE_AIE ||
      wish->traffic_class || !IS_ZERO(wish->reserved_header) || !IS_ZERO(wish->reserved))
    return false;
  if (wish->engine != ENGINE_COMPUTE)
    return IS_ZERO(wish->sdma.reserved);
  return wish->compute.type <= HSA_QUEUE_TYPE_COOPERATIVE &&
         wish->bytes % sizeof(union any_packet) == 0 && wish->compute.mask_bits % 32 == 0 &&
         (wish->compute.mask || !wish->compute.mask_bits) && IS_ZERO(wish->compute.reserved);
}

static hsa_status_t create_compute(hsa_agent_t agent, struct descriptor *wish) {
  hsa_queue_t *handle = NULL;
  hsa_status_t status = newer_plain_create(agent, wish->bytes / (uint32_t)sizeof(union any_packet),
                                           wish->compute.type, wish->callback, wish->data,
                                           wish->compute.private_bytes, UINT32_MAX, &handle);
  if (status != HSA_STATUS_SUCCESS)
    return status;
  status = queue_set_priority(handle, (hsa_amd_queue_priority_t)wish->priority);
  if (status == HSA_STATUS_SUCCESS && wish->compute.mask_bits)
    status = queue_set_mask(handle, wish->compute.mask_bits, wish->compute.mask);
  if (status == HSA_STATUS_SUCCESS)
    wish->queue = handle;
  else
    queue_destroy(handle);
  return status;
}

static hsa_status_t create_one(hsa_agent_t agent, struct descriptor *wish) {
  wish->queue = NULL;
  if (!is_valid(wish))
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  if (wish->engine == ENGINE_AIE)
    return HSA_STATUS_ERROR_INVALID_QUEUE_CREATION;
  if (wish->engine == ENGINE_COMPUTE)
    return create_compute(agent, wish);
  /* Only a handle, whose size is in bytes: no engine is behind it. */
  struct queue *queue = queue_new(SDMA, agent, NULL);
  queue->shown.hsa_queue.size = wish->bytes;
  wish->queue = queue_publish(queue, &queue->shown.hsa_queue);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t described_create(hsa_agent_t agent, struct descriptor *descriptors, uint32_t count) {
  if (!descriptors || !count)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  hsa_status_t first_error = HSA_STATUS_SUCCESS;
  for (size_t at = 0; at < count; at++) {
    hsa_status_t status = create_one(agent, &descriptors[at]);
    if (first_error == HSA_STATUS_SUCCESS)
      first_error = status;
  }
  return first_error;
}
