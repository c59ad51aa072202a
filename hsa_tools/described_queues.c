#include "hsa_tools/described_queues.h"

#include "hsa_tools/kept_queues.h"
#include "hsa_tools/newer_abi.h"
#include "hsa_tools/tables.h"
#include "hsa_tools/unseen.h"

enum { MASK_WORD_BITS = 32 };

typedef hsa_status_t create_function(hsa_agent_t, struct queue_descriptor *, uint32_t);

/* Anything else is the runtime's to make or to refuse. */
static bool is_valid_compute(const struct queue_descriptor *descriptor) {
  static const struct queue_descriptor zeros;
  return descriptor->engine == ENGINE_COMPUTE && descriptor->flags <= QUEUE_PLACEMENT_FLAGS &&
         descriptor->bytes % sizeof(union packet) == 0 &&
         descriptor->priority <= HSA_AMD_QUEUE_PRIORITY_HIGH &&
         descriptor->mask_bits % MASK_WORD_BITS == 0 &&
         (descriptor->mask || !descriptor->mask_bits) &&
         memcmp(descriptor->reserved, zeros.reserved, sizeof zeros.reserved) == 0 &&
         memcmp(descriptor->reserved_in_header, zeros.reserved_in_header,
                sizeof zeros.reserved_in_header) == 0;
}

static hsa_status_t apply_priority_and_mask(const struct queue_descriptor *descriptor) {
  hsa_status_t status = HSA_STATUS_SUCCESS;
  if (descriptor->priority != HSA_AMD_QUEUE_PRIORITY_NORMAL)
    status = REAL(hsa_amd_queue_set_priority)(descriptor->queue,
                                              (hsa_amd_queue_priority_t)descriptor->priority);
  if (status == HSA_STATUS_SUCCESS && descriptor->mask_bits)
    status =
        REAL(hsa_amd_queue_cu_set_mask)(descriptor->queue, descriptor->mask_bits, descriptor->mask);
  return status_field(status) ? status : HSA_STATUS_SUCCESS;
}

/* The flags say only where the ring lies, and an intercept queue's is in the host's memory. */
static hsa_status_t open_in_its_place(hsa_agent_t agent, struct queue_descriptor *descriptor) {
  const struct queue_request request = {agent,
                                        descriptor->bytes / (uint32_t)sizeof(union packet),
                                        descriptor->type,
                                        descriptor->callback,
                                        descriptor->data,
                                        descriptor->private_bytes,
                                        UINT32_MAX};
  if (descriptor->type == HSA_QUEUE_TYPE_COOPERATIVE)
    return kept_queues_take_cooperative(&request, &descriptor->queue);
  hsa_status_t status = queue_open(&request, &descriptor->queue);
  if (status == HSA_STATUS_SUCCESS && (status = apply_priority_and_mask(descriptor)))
    queue_destroy(descriptor->queue);
  return status;
}

static hsa_status_t create_one(hsa_agent_t agent, struct queue_descriptor *descriptor) {
  create_function *create = REAL_AS(create_function, hsa_amd_queue_create);
  if (!is_valid_compute(descriptor))
    return create(agent, descriptor, 1);
  if (tables_had_tool_in(FUNCTION_hsa_amd_queue_create) &&
      descriptor->type != HSA_QUEUE_TYPE_COOPERATIVE) {
    hsa_status_t status = create(agent, descriptor, 1);
    if (status != HSA_STATUS_SUCCESS || queue_share(agent, descriptor->queue))
      return status;
    REAL(hsa_queue_destroy)(descriptor->queue);
  }
  hsa_status_t refusal = open_in_its_place(agent, descriptor);
  if (refusal == HSA_STATUS_SUCCESS)
    return refusal;
  descriptor->queue = NULL;
  hsa_status_t status = create(agent, descriptor, 1);
  if (status == HSA_STATUS_SUCCESS)
    unseen_refused_queue(refusal);
  return status;
}

/* It may succeed in part, and returns the first error. A descriptor of another version may have
 * another size, so such a list is passed on whole. */
static hsa_status_t create_all(hsa_agent_t agent, struct queue_descriptor *descriptors,
                               uint32_t count) {
  if (!descriptors || !count || descriptors->version > QUEUE_DESCRIPTOR_VERSION)
    return REAL_AS(create_function, hsa_amd_queue_create)(agent, descriptors, count);
  hsa_status_t first_error = HSA_STATUS_SUCCESS;
  for (struct queue_descriptor *each = descriptors; each < descriptors + count; each++) {
    hsa_status_t status = each->version == QUEUE_DESCRIPTOR_VERSION
                              ? create_one(agent, each)
                              : REAL_AS(create_function, hsa_amd_queue_create)(agent, each, 1);
    first_error = first_error ? first_error : status;
  }
  return first_error;
}

const struct hook described_queue_hooks[] = {
    HOOK(hsa_amd_queue_create, create_all),
    {0},
};
