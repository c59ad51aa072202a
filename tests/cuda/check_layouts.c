/* Compiles only if the bridge's declarations agree with the real headers on the include path.
 * The test that builds it names each release's structs in "structs.h". */
#include <cupti_activity.h>
#include <cupti_callbacks.h>
#include <cupti_version.h>

#include "cupti_bridge/cupti_abi.h"

#include <assert.h>

#define SAME(ours, our_field, theirs, their_field)                                                 \
  static_assert(offsetof(struct ours, our_field) == offsetof(theirs, their_field) &&               \
                    sizeof(((struct ours *)0)->our_field) == sizeof(((theirs *)0)->their_field),   \
                #theirs "." #their_field)
#define EQUAL(ours, theirs) static_assert((long)(ours) == (long)(theirs), #theirs)

#define CHECK_WORK(ours, theirs)                                                                   \
  SAME(ours, start, theirs, start);                                                                \
  SAME(ours, end, theirs, end);                                                                    \
  SAME(ours, device, theirs, deviceId);                                                            \
  SAME(ours, stream, theirs, streamId)

#define CHECK_KERNEL(theirs)                                                                       \
  CHECK_WORK(kernel_activity, theirs);                                                             \
  SAME(kernel_activity, registers, theirs, registersPerThread);                                    \
  SAME(kernel_activity, grid[0], theirs, gridX);                                                   \
  SAME(kernel_activity, grid[2], theirs, gridZ);                                                   \
  SAME(kernel_activity, block[0], theirs, blockX);                                                 \
  SAME(kernel_activity, block[2], theirs, blockZ);                                                 \
  SAME(kernel_activity, static_shared, theirs, staticSharedMemory);                                \
  SAME(kernel_activity, dynamic_shared, theirs, dynamicSharedMemory);                              \
  SAME(kernel_activity, local_per_thread, theirs, localMemoryPerThread);                           \
  SAME(kernel_activity, correlation, theirs, correlationId);                                       \
  SAME(kernel_activity, name, theirs, name)

#define CHECK_MEMSET(theirs)                                                                       \
  CHECK_WORK(transfer_activity, theirs);                                                           \
  SAME(transfer_activity, bytes, theirs, bytes);                                                   \
  SAME(transfer_activity, correlation, theirs, correlationId)

#define CHECK_MEMCPY(theirs)                                                                       \
  CHECK_MEMSET(theirs);                                                                            \
  SAME(transfer_activity, direction, theirs, copyKind)

#define CHECK_MEMCPYPTOP(theirs)                                                                   \
  CHECK_WORK(transfer_activity, theirs);                                                           \
  SAME(transfer_activity, bytes, theirs, bytes);                                                   \
  SAME(transfer_activity, peer_correlation, theirs, correlationId)

#define CHECK_MEMORY(theirs)                                                                       \
  SAME(memory_activity, operation, theirs, memoryOperationType);                                   \
  SAME(memory_activity, memory_kind, theirs, memoryKind);                                          \
  SAME(memory_activity, address, theirs, address);                                                 \
  SAME(memory_activity, bytes, theirs, bytes);                                                     \
  SAME(memory_activity, timestamp, theirs, timestamp)

#if __has_include("structs.h")
#include "structs.h"
#endif

SAME(api_callback, site, CUpti_CallbackData, callbackSite);
SAME(api_callback, function_name, CUpti_CallbackData, functionName);
SAME(api_callback, result, CUpti_CallbackData, functionReturnValue);
SAME(api_callback, symbol_name, CUpti_CallbackData, symbolName);
SAME(api_callback, correlation, CUpti_CallbackData, correlationId);
EQUAL(KIND_COPY, CUPTI_ACTIVITY_KIND_MEMCPY);
EQUAL(KIND_FILL, CUPTI_ACTIVITY_KIND_MEMSET);
EQUAL(KIND_KERNEL, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
EQUAL(KIND_PEER_COPY, CUPTI_ACTIVITY_KIND_MEMCPY2);
EQUAL(KIND_MEMORY, CUPTI_ACTIVITY_KIND_MEMORY2);
EQUAL(MEMORY_ALLOCATED, CUPTI_ACTIVITY_MEMORY_OPERATION_TYPE_ALLOCATION);
EQUAL(MEMORY_PINNED, CUPTI_ACTIVITY_MEMORY_KIND_PINNED);
EQUAL(MEMORY_MANAGED, CUPTI_ACTIVITY_MEMORY_KIND_MANAGED);
EQUAL(DOMAIN_DRIVER, CUPTI_CB_DOMAIN_DRIVER_API);
EQUAL(DOMAIN_RUNTIME, CUPTI_CB_DOMAIN_RUNTIME_API);
EQUAL(DOMAIN_RESOURCE, CUPTI_CB_DOMAIN_RESOURCE);
EQUAL(RESOURCE_CONTEXT_ENDING, CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING);
EQUAL(FLUSH_FORCED, CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
EQUAL(STATUS_NO_MORE_RECORDS, CUPTI_ERROR_MAX_LIMIT_REACHED);
EQUAL(STATUS_SUBSCRIBER_EXISTS, CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED);
static_assert(CUPTI_API_VERSION >= OLDEST_CHECKED_CUPTI &&
                  CUPTI_API_VERSION <= NEWEST_CHECKED_CUPTI,
              "the bridge would refuse it");
