#include "hsa_tools/agents.h"

#include "base/map.h"

#include <stdio.h>
#include <stdlib.h>

enum { PLATFORM = 1, NAME_SIZE = 64 };

static struct map agents;
static struct map gpu_pools;
static size_t gpu_count;
static uint64_t last_id;

static bool ask(hsa_agent_t agent, int attribute, void *answer) {
  return REAL(hsa_agent_get_info)(agent, (hsa_agent_info_t)attribute, answer) == HSA_STATUS_SUCCESS;
}

uint64_t agent_number(hsa_agent_t agent, int attribute) {
  uint32_t number = 0;
  return ask(agent, attribute, &number) ? number : GTAP_UNKNOWN;
}

uint64_t agent_describe_queue(const struct agent *agent, const void *handle, uint64_t id,
                              uint64_t *expiry) {
  id = id ? id : FETCH_ADD(last_id, 1) + 1;
  struct field fields[QUEUE_FIELDS] = {
      [QUEUE_ID] = number_field(id),
      [QUEUE_HANDLE] = number_field(handle ? (uintptr_t)handle : GTAP_UNKNOWN),
      [QUEUE_DEVICE] = number_field(agent ? agent->id : GTAP_UNKNOWN),
      [QUEUE_OUT_OF_ORDER] = number_field(true),
  };
  if (expiry)
    recorder_describe_renewable(expiry, GTAP_QUEUE, fields, COUNT_OF(fields));
  else
    recorder_describe(GTAP_QUEUE, fields, COUNT_OF(fields));
  return id;
}

struct pool_search {
  struct agent *agent;
  uint64_t largest;
};

static hsa_status_t note_pool(hsa_amd_memory_pool_t pool, void *context) {
  struct pool_search *search = context;
  hsa_amd_segment_t segment = HSA_AMD_SEGMENT_GROUP;
  uint64_t size = 0;
  REAL(hsa_amd_memory_pool_get_info)(pool, HSA_AMD_MEMORY_POOL_INFO_SEGMENT, &segment);
  REAL(hsa_amd_memory_pool_get_info)(pool, HSA_AMD_MEMORY_POOL_INFO_SIZE, &size);
  if (segment == HSA_AMD_SEGMENT_GLOBAL && map_put(&gpu_pools, pool.handle, search->agent))
    search->largest = MAX(search->largest, size);
  return HSA_STATUS_SUCCESS;
}

static void describe(struct agent *agent) {
  char product[NAME_SIZE + 1] = "";
  char vendor[NAME_SIZE + 1] = "";
  char uuid[NAME_SIZE + 1] = "";
  ask(agent->handle, HSA_AMD_AGENT_INFO_PRODUCT_NAME, product);
  ask(agent->handle, HSA_AGENT_INFO_VENDOR_NAME, vendor);
  bool has_uuid = ask(agent->handle, HSA_AMD_AGENT_INFO_UUID, uuid) && !strstr(uuid, "-XX");
  uint64_t place =
      agent->is_gpu ? agent_number(agent->handle, HSA_AMD_AGENT_INFO_BDFID) : GTAP_UNKNOWN;
  uint64_t domain = agent_number(agent->handle, HSA_AMD_AGENT_INFO_DOMAIN);
  snprintf(agent->pci_address, sizeof agent->pci_address, "%04x:%02x:%02x.%x",
           domain == GTAP_UNKNOWN ? 0 : (unsigned)domain, (unsigned)(place >> 8 & 0xff),
           (unsigned)(place >> 3 & 0x1f), (unsigned)(place & 7));
  struct pool_search pools = {agent, 0};
  if (agent->is_gpu)
    REAL(hsa_amd_agent_iterate_memory_pools)(agent->handle, note_pool, &pools);
  struct field fields[DEVICE_FIELDS] = {
      [DEVICE_ID] = number_field(agent->id),
      [DEVICE_PLATFORM] = number_field(PLATFORM),
      [DEVICE_NAME] = text_field(*product ? product : agent->architecture),
      [DEVICE_VENDOR] = text_field(vendor),
      [DEVICE_TYPE] = text_field(agent->is_gpu ? "gpu" : "cpu"),
      [DEVICE_UUID] = text_field(has_uuid ? uuid : NULL),
      [DEVICE_PCI_ADDRESS] = text_field(place == GTAP_UNKNOWN ? NULL : agent->pci_address),
      [DEVICE_COMPUTE_UNITS] =
          number_field(agent_number(agent->handle, HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT)),
      [DEVICE_MEMORY] = number_field(pools.largest ? pools.largest : GTAP_UNKNOWN),
      [DEVICE_ARCHITECTURE] = text_field(agent->is_gpu ? agent->architecture : NULL),
  };
  recorder_describe(GTAP_DEVICE, fields, COUNT_OF(fields));
}

static hsa_status_t add_agent(hsa_agent_t handle, void *context) {
  (void)context;
  struct agent *agent = calloc(1, sizeof *agent);
  if (!agent || !map_put(&agents, handle.handle, agent)) {
    free(agent);
    return HSA_STATUS_SUCCESS;
  }
  agent->handle = handle;
  agent->id = FETCH_ADD(last_id, 1) + 1;
  agent->is_gpu = agent_number(handle, HSA_AGENT_INFO_DEVICE) == HSA_DEVICE_TYPE_GPU;
  gpu_count += agent->is_gpu;
  ask(handle, HSA_AGENT_INFO_NAME, agent->architecture);
  agent->architecture[sizeof agent->architecture - 1] = '\0';
  describe(agent);
  agent->copy_queue = agent_describe_queue(agent, NULL, 0, NULL);
  return HSA_STATUS_SUCCESS;
}

void agents_describe_all(void) {
  uint16_t major = 0;
  uint16_t minor = 0;
  char version[NAME_SIZE];
  REAL(hsa_system_get_info)(HSA_SYSTEM_INFO_VERSION_MAJOR, &major);
  REAL(hsa_system_get_info)(HSA_SYSTEM_INFO_VERSION_MINOR, &minor);
  snprintf(version, sizeof version, "HSA %u.%u", major, minor);
  struct field fields[PLATFORM_FIELDS] = {[PLATFORM_ID] = number_field(PLATFORM),
                                          [PLATFORM_NAME] = text_field("HSA"),
                                          [PLATFORM_VERSION] = text_field(version)};
  recorder_describe(GTAP_PLATFORM, fields, COUNT_OF(fields));
  REAL(hsa_iterate_agents)(add_agent, NULL);
}

void agents_forget(void) {
  map_free_with_values(&agents);
  map_free(&gpu_pools);
  gpu_count = 0;
}

const struct agent *agent_find(hsa_agent_t handle) {
  return map_get(&agents, handle.handle);
}

size_t agents_gpu_count(void) {
  return gpu_count;
}

uint64_t agents_gpu_of_pool(uint64_t pool) {
  const struct agent *agent = map_get(&gpu_pools, pool);
  return agent ? agent->id : 0;
}
