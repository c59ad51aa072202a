/* The part of NVTX's injection interface that the bridge uses. It is the same in versions 2 and 3.
 */
#pragma once

#include "recorder/libraries.h"

#include <stddef.h>
#include <stdint.h>
#include <wchar.h>

enum { NVTX_CALLBACKS_TABLE = 1, NVTX_CORE = 1, NVTX_DOMAINS = 5 };
enum { MESSAGE_TEXT = 1, MESSAGE_WIDE = 2, MESSAGE_REGISTERED = 3 };

struct nvtx_attributes {
  uint16_t version;
  uint16_t size;
  uint32_t category;
  int32_t color_type;
  uint32_t color;
  int32_t payload_type;
  int32_t reserved;
  uint64_t payload;
  int32_t message_type;
  const void *message;
};

struct nvtx_callbacks {
  size_t size;
  /* The table holds a pointer to each function's slot. */
  int (*module_table)(int module, any_function ***table, unsigned *size);
};
