/* Functions that only accept or refuse. They take no parameters here, so hsakmt.h stays out. */
#include "base/macros.h"

enum { SUCCESS = 0, NOT_SUPPORTED = 11 };

#define ANSWER(name, status)                                                                       \
  EXPORTED int hsaKmt##name(void);                                                                 \
  int hsaKmt##name(void) {                                                                         \
    return status;                                                                                 \
  }

/* clang-format off */
ANSWER(OpenKFD, SUCCESS)
ANSWER(CloseKFD, SUCCESS)
ANSWER(ReleaseSystemProperties, SUCCESS)
ANSWER(RuntimeDisable, SUCCESS)
ANSWER(GetTileConfig, SUCCESS)
ANSWER(SetMemoryPolicy, SUCCESS)
ANSWER(SetMemoryUserData, SUCCESS)
ANSWER(SetQueueCUMask, SUCCESS)
ANSWER(SetTrapHandler, SUCCESS)
ANSWER(UnmapMemoryToGPU, SUCCESS)
ANSWER(UpdateQueue, SUCCESS)

ANSWER(AllocQueueGWS, NOT_SUPPORTED)
ANSWER(ExportDMABufHandle, NOT_SUPPORTED)
ANSWER(OpenSMI, NOT_SUPPORTED)
ANSWER(RegisterGraphicsHandleToNodes, NOT_SUPPORTED)
ANSWER(RegisterSharedHandle, NOT_SUPPORTED)
ANSWER(RegisterSharedHandleToNodes, NOT_SUPPORTED)
ANSWER(ReplaceAsanHeaderPage, NOT_SUPPORTED)
ANSWER(RuntimeEnable, NOT_SUPPORTED)
ANSWER(SPMAcquire, NOT_SUPPORTED)
ANSWER(SPMRelease, NOT_SUPPORTED)
ANSWER(SPMSetDestBuffer, NOT_SUPPORTED)
ANSWER(SVMGetAttr, NOT_SUPPORTED)
ANSWER(SVMSetAttr, NOT_SUPPORTED)
ANSWER(SetXNACKMode, NOT_SUPPORTED)
ANSWER(ShareMemory, NOT_SUPPORTED)
/* clang-format on */
