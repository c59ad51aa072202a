/* Somebody else's tool, which hooks hsa_queue_create and prints what it saw. STUB_OTHER_TOOL says
 * what the hook calls:
 *   intercepts   the intercept functions that the table held at OnLoad; packets pass unchanged
 *   wraps        the function that it replaced
 *   bypasses     the runtime's own function, which cuts earlier tools out */
#include "base/environment.h"
#include "tests/hsa/newer/newer.h"

#include <stdio.h>
#include <string.h>

EXPORTED bool OnLoad(const struct root *root, uint64_t version, uint64_t failed_count,
                     const char *const *failed_names);
EXPORTED void OnUnload(void);

static __typeof__(hsa_queue_create) *create_below;
static __typeof__(intercept_register) *register_below;
static unsigned queues, dispatches, markers;

static void on_marker(const struct marker *marker, hsa_queue_t *hardware, uint64_t index) {
  (void)marker;
  if (hsa_queue_load_write_index_relaxed(hardware) == index)
    FETCH_ADD(markers, 1);
}

static void on_packets(const void *packets, uint64_t count, uint64_t index, void *data,
                       packet_writer *writer) {
  (void)data;
  for (size_t at = 0; at < count; at++)
    if ((((const union any_packet *)packets)[at].header & 0xff) == HSA_PACKET_TYPE_KERNEL_DISPATCH)
      FETCH_ADD(dispatches, 1);
  if (!index)
    writer(&(union any_packet){.marker = {.format = FORMAT_MARKER, .callback = on_marker}}, 1);
  writer(packets, count);
}

static hsa_status_t create(hsa_agent_t agent, uint32_t size, hsa_queue_type32_t type,
                           queue_callback *callback, void *data, uint32_t private_bytes,
                           uint32_t group_bytes, hsa_queue_t **queue) {
  FETCH_ADD(queues, 1);
  hsa_status_t status =
      create_below(agent, size, type, callback, data, private_bytes, group_bytes, queue);
  return status == HSA_STATUS_SUCCESS && register_below ? register_below(*queue, on_packets, NULL)
                                                        : status;
}

bool OnLoad(const struct root *root, uint64_t version, uint64_t failed_count,
            const char *const *failed_names) {
  (void)version;
  (void)failed_count;
  (void)failed_names;
  const char *way = variable_or("STUB_OTHER_TOOL", "intercepts");
  any_function *slot = &root->core->slots[CORE_hsa_queue_create];
  create_below = strcmp(way, "wraps") == 0 ? (__typeof__(create_below))*slot : newer_plain_create;
  if (strcmp(way, "intercepts") == 0) {
    create_below = (__typeof__(create_below))root->amd->slots[AMD_intercept_create];
    register_below = (__typeof__(register_below))root->amd->slots[AMD_intercept_register];
  }
  *slot = (any_function)create;
  return true;
}

void OnUnload(void) {
  printf("tool %u %u %u\n", LOAD_RELAXED(queues), LOAD_RELAXED(dispatches), LOAD_RELAXED(markers));
}
