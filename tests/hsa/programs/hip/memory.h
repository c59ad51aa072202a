/* Kinds of memory. Each scenario takes COUNT and MIB, holds that many blocks at once, runs a kernel
 * for each, and prints "memory KIND BYTES" for each block that it asks for. */
#pragma once

#include "lanes.h"

#include <vector>

/* `obtain` returns a block, and `release` gets it back once the stream is idle. */
template <typename Obtain, typename Release>
static void use_blocks(const char *kind, char **arguments, Obtain obtain, Release release) {
  Lane lane(0);
  size_t bytes = number(arguments[1]) * MIB;
  std::vector<void *> blocks(number(arguments[0]));
  for (void *&block : blocks) {
    block = obtain(bytes, lane.stream);
    printf("memory %s %zu\n", kind, bytes);
    lane.launch();
  }
  lane.finish("order");
  for (void *block : blocks)
    release(block, bytes, lane.stream);
  lane.wait();
}

static void free_block(void *block, size_t, hipStream_t) {
  HIP(hipFree, block);
}

SCENARIO(plain_memory) {
  auto obtain = [](size_t bytes, hipStream_t) {
    void *block;
    HIP(hipMalloc, &block, bytes);
    return block;
  };
  use_blocks("plain", arguments, obtain, free_block);
}

SCENARIO(pooled_memory) {
  require(hipDeviceAttributeMemoryPoolsSupported, "memory pools");
  auto obtain = [](size_t bytes, hipStream_t stream) {
    void *block;
    HIP(hipMallocAsync, &block, bytes, stream);
    return block;
  };
  auto release = [](void *block, size_t, hipStream_t stream) { HIP(hipFreeAsync, block, stream); };
  use_blocks("pooled", arguments, obtain, release);
}

/* Without the driver's help HIP gives pinned memory instead, which cannot be prefetched. */
SCENARIO(managed_memory) {
  int migrates = 0;
  HIP(hipDeviceGetAttribute, &migrates, hipDeviceAttributeManagedMemory, 0);
  auto obtain = [=](size_t bytes, hipStream_t stream) {
    void *block;
    HIP(hipMallocManaged, &block, bytes, hipMemAttachGlobal);
    memset(block, 1, KIB);
    if (migrates)
      HIP(hipMemPrefetchAsync, block, bytes, 0, stream);
    return block;
  };
  use_blocks("managed", arguments, obtain, free_block);
}

SCENARIO(virtual_memory) {
#if HIP_VERSION_MAJOR >= 6
  require(hipDeviceAttributeVirtualMemoryManagementSupported, "virtual memory");
  std::vector<hipMemGenericAllocationHandle_t> handles;
  auto obtain = [&](size_t bytes, hipStream_t) {
    hipMemAllocationProp properties = {};
    properties.type = hipMemAllocationTypePinned;
    properties.location = {hipMemLocationTypeDevice, 0};
    hipMemAccessDesc access = {properties.location, hipMemAccessFlagsProtReadWrite};
    void *block;
    handles.emplace_back();
    HIP(hipMemCreate, &handles.back(), bytes, &properties, 0);
    HIP(hipMemAddressReserve, &block, bytes, 0, nullptr, 0);
    HIP(hipMemMap, block, bytes, 0, handles.back(), 0);
    HIP(hipMemSetAccess, block, bytes, &access, 1);
    return block;
  };
  size_t released = 0;
  auto release = [&](void *block, size_t bytes, hipStream_t) {
    HIP(hipMemUnmap, block, bytes);
    HIP(hipMemRelease, handles[released++]);
    HIP(hipMemAddressFree, block, bytes);
  };
  use_blocks("virtual", arguments, obtain, release);
#else
  unsupported("virtual memory");
#endif
}
