/* The part of CUPTI that the bridge uses, declared here so that one binary, built without the
 * toolkit, serves every release. Records have only ever grown at their ends, and these are their
 * common beginnings. tests/cuda/check_layouts.c compares them with a release's real headers. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* As cuptiGetVersion gives them. */
enum {
  OLDEST_CHECKED_CUPTI = 15,     /* CUDA 11.2 */
  NEWEST_CHECKED_CUPTI = 130599, /* CUDA 13.5 */
  CUPTI_THAT_TAKES_NO_BUFFER = 27,
};

enum { STATUS_NO_MORE_RECORDS = 12, STATUS_SUBSCRIBER_EXISTS = 39 };
enum { DOMAIN_DRIVER = 1, DOMAIN_RUNTIME = 2, DOMAIN_RESOURCE = 3, DOMAIN_STATE = 6 };
enum {
  RESOURCE_CONTEXT_ENDING = 2,
  RESOURCE_MODULE_LOADED = 6,
  STATE_FATAL_ERROR = 1,
  SITE_ENTER = 0,
  FLUSH_FORCED = 1
};
/* Kind 3 is for kernels too, and would run them one at a time. */
enum { KIND_COPY = 1, KIND_FILL = 2, KIND_KERNEL = 10, KIND_PEER_COPY = 22, KIND_MEMORY = 49 };
enum {
  MEMORY_ALLOCATED = 1,
  MEMORY_PAGEABLE = 1,
  MEMORY_PINNED = 2,
  MEMORY_MANAGED = 5,
  MEMORY_MANAGED_STATIC = 7
};

struct api_callback {
  uint32_t site;
  const char *function_name;
  const void *parameters;
  const void *result;
  const char *symbol_name;
  void *context;
  uint32_t context_id;
  uint64_t *scratch;
  uint32_t correlation;
};

struct resource_callback {
  void *context;
  void *stream;
  const void *descriptor;
};

struct module_descriptor {
  uint32_t id;
  size_t length;
  const char *cubin;
};

struct kernel_activity {
  uint32_t kind;
  uint16_t unused;
  uint16_t registers;
  uint32_t cache_settings[2];
  uint64_t start;
  uint64_t end;
  uint64_t completed;
  uint32_t device;
  uint32_t context;
  uint32_t stream;
  uint32_t grid[3];
  uint32_t block[3];
  uint32_t static_shared;
  uint32_t dynamic_shared;
  uint32_t local_per_thread;
  uint32_t local_total;
  uint32_t correlation;
  int64_t grid_id;
  const char *name;
  uint64_t unused_times[3];
  uint8_t launch_type;
  uint8_t has_carveout;
  uint8_t carveout;
};

/* Copies, peer copies and fills. */
struct transfer_activity {
  uint32_t kind;
  uint8_t direction; /* not in a fill */
  uint8_t source_memory;
  uint8_t target_memory;
  uint8_t unused;
  uint64_t bytes;
  uint64_t start;
  uint64_t end;
  uint32_t device;
  uint32_t context;
  uint32_t stream;
  uint32_t correlation; /* not in a peer copy */
  uint32_t peers[3];
  uint32_t peer_correlation;
};

struct memory_activity {
  uint32_t kind;
  uint32_t operation;
  uint32_t memory_kind;
  uint32_t correlation;
  uint64_t address;
  uint64_t bytes;
  uint64_t timestamp;
  uint64_t program_counter;
  uint32_t process;
  uint32_t device;
};

typedef void subscriber_callback(void *user_data, uint32_t domain, uint32_t id, const void *data);
typedef void buffer_request(uint8_t **buffer, size_t *size, size_t *most_records);
typedef void buffer_delivery(void *context, uint32_t stream, uint8_t *buffer, size_t size,
                             size_t used);

struct cupti {
  int (*GetVersion)(uint32_t *version);
  int (*GetTimestamp)(uint64_t *ns);
  int (*GetDeviceId)(void *context, uint32_t *device);
  int (*ComputeCapabilitySupported)(int major, int minor, int *supported);
  int (*Subscribe)(void **subscriber, subscriber_callback *callback, void *user_data);
  int (*Unsubscribe)(void *subscriber);
  int (*EnableDomain)(uint32_t enable, void *subscriber, uint32_t domain);
  int (*EnableCallback)(uint32_t enable, void *subscriber, uint32_t domain, uint32_t id);
  int (*ActivityRegisterCallbacks)(buffer_request *request, buffer_delivery *delivery);
  int (*ActivityEnable)(uint32_t kind);
  int (*ActivityFlushAll)(uint32_t flags);
  int (*ActivityGetNextRecord)(uint8_t *buffer, size_t used, void **record);
  int (*ActivityGetNumDroppedRecords)(void *context, uint32_t stream, size_t *count);
};
