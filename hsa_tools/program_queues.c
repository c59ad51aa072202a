#include "hsa_tools/program_queues.h"

#include "hsa_tools/kept_queues.h"
#include "hsa_tools/tables.h"
#include "hsa_tools/unseen.h"

static hsa_status_t create_queue(hsa_agent_t agent, uint32_t size, hsa_queue_type32_t type,
                                 void (*callback)(hsa_status_t, hsa_queue_t *, void *), void *data,
                                 uint32_t private_bytes, uint32_t group_bytes,
                                 hsa_queue_t **handle) {
  /* Destroying a queue waits for the runtime's thread, so a tool that only watches is asked
   * once. */
  static bool tool_gives_plain_queues;
  const struct queue_request request = {agent, size,          type,       callback,
                                        data,  private_bytes, group_bytes};
  if (!handle)
    return queue_open_plain(&request, handle);
  if (type != HSA_QUEUE_TYPE_COOPERATIVE && tables_had_tool_in(FUNCTION_hsa_queue_create) &&
      !LOAD_RELAXED(tool_gives_plain_queues)) {
    hsa_status_t status = queue_open_plain(&request, handle);
    if (status != HSA_STATUS_SUCCESS || queue_share(agent, *handle))
      return status;
    REAL(hsa_queue_destroy)(*handle);
    STORE_RELAXED(tool_gives_plain_queues, true);
  }
  hsa_status_t refusal = type == HSA_QUEUE_TYPE_COOPERATIVE
                             ? kept_queues_take_cooperative(&request, handle)
                             : queue_open(&request, handle);
  if (refusal == HSA_STATUS_SUCCESS)
    return refusal;
  hsa_status_t status = queue_open_plain(&request, handle);
  if (status == HSA_STATUS_SUCCESS)
    unseen_refused_queue(refusal);
  return status;
}

static hsa_status_t destroy_unless_kept(hsa_queue_t *handle) {
  return kept_queues_give_back(handle) ? HSA_STATUS_SUCCESS : queue_destroy(handle);
}

const struct hook program_queue_hooks[] = {
    HOOK(hsa_queue_create, create_queue),
    HOOK(hsa_queue_destroy, destroy_unless_kept),
    {0},
};
