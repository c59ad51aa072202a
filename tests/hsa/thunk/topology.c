/* Node 0 is the CPU, and the others are GPUs. */
#include "tests/hsa/thunk/thunk.h"

#define BANK_BYTES (4ULL << 30)

HSAKMT_STATUS hsaKmtGetVersion(HsaVersionInfo *version) {
  /* With an older interface the runtime drops the GPU, and then aborts. */
  *version = (HsaVersionInfo){1, 6};
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtAcquireSystemProperties(HsaSystemProperties *system) {
  *system = (HsaSystemProperties){.NumNodes = 1 + gpu_count()};
  return HSAKMT_STATUS_SUCCESS;
}

static void describe_gpu(HSAuint32 node, HsaNodeProperties *gpu) {
  unsigned architecture = setting("STUB_GFX", "906", 16);
  *gpu = (HsaNodeProperties){
      .NumFComputeCores = 240,
      .NumSIMDPerCU = 4,
      .MaxWavesPerSIMD = 10,
      .WaveFrontSize = 64,
      .NumShaderBanks = 4,
      .NumArrays = 1,
      .NumCUPerArray = 15,
      .MaxSlotsScratchCU = 32,
      .LDSSizeInKB = 64,
      .NumMemoryBanks = 3,
      .NumCaches = 2,
      .NumIOLinks = 1,
      .NumSdmaEngines = 2,
      .NumCpQueues = 24,
      .VendorId = 0x1002,
      .DeviceId = 0x66af,
      .MaxEngineClockMhzFCompute = 1800,
      .UniqueID = 0x1000 + node,
      .DrmRenderMinor = -1,
      .LocationId = 0x3a01 + (node << 8), /* the first is where the OpenCL stand-in says it is */
      .EngineId.ui32 = {.Major = architecture >> 8 & 0xf,
                        .Minor = architecture >> 4 & 0xf,
                        .Stepping = architecture & 0xf,
                        .uCode = 450},
      .Capability.ui32.DoorbellType = 2, /* a plain 64-bit store */
  };
#ifdef THUNK_HAS_XCC
  gpu->NumXcc = 1;
#endif
}

HSAKMT_STATUS hsaKmtGetNodeProperties(HSAuint32 node, HsaNodeProperties *properties) {
  const char *name = node ? "Stand-in GPU" : "Stand-in CPU";
  if (node)
    describe_gpu(node, properties);
  else
    *properties = (HsaNodeProperties){.NumCPUCores = 2,
                                      .NumCaches = 1,
                                      .NumMemoryBanks = 1,
                                      .NumIOLinks = gpu_count(),
                                      .MaxEngineClockMhzCCompute = 2000};
  for (size_t at = 0; name[at]; at++)
    properties->MarketingName[at] = (HSAuint16)name[at];
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtGetNodeMemoryProperties(HSAuint32 node, HSAuint32 count,
                                            HsaMemoryProperties *banks) {
  const HsaMemoryProperties of_cpu = {.HeapType = HSA_HEAPTYPE_SYSTEM, .SizeInBytes = BANK_BYTES};
  const HsaMemoryProperties of_gpu[] = {
      {.HeapType = HSA_HEAPTYPE_FRAME_BUFFER_PUBLIC,
       .SizeInBytes = BANK_BYTES,
       .Width = 4096,
       .MemoryClockMax = 1000},
      {.HeapType = HSA_HEAPTYPE_GPU_LDS, .SizeInBytes = 64 << 10, .VirtualBaseAddress = 1ULL << 48},
      {.HeapType = HSA_HEAPTYPE_GPU_SCRATCH,
       .SizeInBytes = BANK_BYTES,
       .VirtualBaseAddress = 2ULL << 48},
  };
  memcpy(banks, node ? of_gpu : &of_cpu, count * sizeof *banks);
  return HSAKMT_STATUS_SUCCESS;
}

/* HIP needs a data cache on the CPU too. */
HSAKMT_STATUS hsaKmtGetNodeCacheProperties(HSAuint32 node, HSAuint32 processor, HSAuint32 count,
                                           HsaCacheProperties *caches) {
  for (HSAuint32 level = 1; level <= count; level++)
    caches[level - 1] =
        (HsaCacheProperties){.CacheLevel = level,
                             .CacheSize = 16 * level,
                             .CacheLineSize = 64,
                             .CacheType.ui32 = {.Data = 1, .CPU = node == 0, .HSACU = node != 0}};
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtGetNodeIoLinkProperties(HSAuint32 node, HSAuint32 count,
                                            HsaIoLinkProperties *links) {
  for (HSAuint32 at = 0; at < count; at++)
    links[at] = (HsaIoLinkProperties){.IoLinkType = HSA_IOLINKTYPE_PCIEXPRESS,
                                      .NodeFrom = node,
                                      .NodeTo = node ? 0 : at + 1,
                                      .Weight = 20};
  return HSAKMT_STATUS_SUCCESS;
}

/* All from one reading, so that the runtime's conversion of ticks is exact. */
HSAKMT_STATUS hsaKmtGetClockCounters(HSAuint32 node, HsaClockCounters *counters) {
  uint64_t ticks = gpu_ticks();
  uint64_t ns = (ticks - TICK_ORIGIN) * NS_PER_TICK;
  *counters = (HsaClockCounters){ticks, ns, ns, NS_PER_SECOND};
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtGetXNACKMode(HSAint32 *enabled) {
  *enabled = 0;
  return HSAKMT_STATUS_SUCCESS;
}

#ifdef THUNK_HAS_XCC
#include <amdgpu.h>

HSAKMT_STATUS hsaKmtGetRuntimeCapabilities(HSAuint32 *capabilities) {
  *capabilities = 0;
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtAvailableMemory(HSAuint32 node, HSAuint64 *bytes) {
  *bytes = BANK_BYTES;
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtGetAMDGPUDeviceHandle(HSAuint32 node, HsaAMDGPUDeviceHandle *handle) {
  *handle = at_address(node);
  return HSAKMT_STATUS_SUCCESS;
}

EXPORTED int amdgpu_query_gpu_info(amdgpu_device_handle device, struct amdgpu_gpu_info *info) {
  *info = (struct amdgpu_gpu_info){.gpu_counter_freq = NS_PER_MS / NS_PER_TICK};
  return 0;
}
#endif
