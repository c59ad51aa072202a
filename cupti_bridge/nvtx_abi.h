/* The part of NVTX's injection interface that the bridge uses. It is the same in versions 2 and 3.
 */
#pragma once

#include "recorder/libraries.h"

#include <stddef.h>
#include <stdint.h>
#include <wchar.h>

enum { NVTX_CALLBACKS_TABLE = 1, NVTX_CORE = 1, NVTX_DOMAINS = 5 };
enum { MESSAGE_TEXT = 1, MESSAGE_WIDE = 2, MESSAGE_REGISTERED = 3 };
enum { COLOR_ARGB = 1 };
enum { PAYLOAD_U64 = 1, PAYLOAD_I64, PAYLOAD_DOUBLE, PAYLOAD_U32, PAYLOAD_I32, PAYLOAD_FLOAT };
#define PAYLOAD_EXTENDED 0xdfbd0009U

struct nvtx_payload {
  uint64_t schema;
  size_t size; /* SIZE_MAX if the schema is to tell */
  const void *bytes;
};

struct nvtx_attributes {
  uint16_t version;
  uint16_t size;
  uint32_t category;
  int32_t color_type;
  uint32_t color;
  uint32_t payload_type;
  int32_t payload_count; /* of extended ones */
  union {
    uint64_t payload;
    const struct nvtx_payload *payloads;
  };
  int32_t message_type;
  const void *message;
};

struct nvtx_callbacks {
  size_t size;
  /* The table holds a pointer to each function's slot. */
  int (*module_table)(int module, any_function ***table, unsigned *size);
};

/* The extension for payloads, which version 3 adds. */

enum { NVTX_PAYLOAD_MODULE = 2, OLDEST_PAYLOAD_ABI = 0x0103 };

struct nvtx_segment {
  size_t id;
  size_t count;
  any_function *slots;
};

struct nvtx_module {
  uint16_t version;
  uint16_t size;
  uint16_t id;
  uint16_t abi;
  size_t segment_count;
  struct nvtx_segment *segments;
};

enum { ENTRY_ADDRESS = 23, ENTRY_BFLOAT = 50, ENTRY_CATEGORY = 68, ENTRY_COLOR = 69 };
enum {
  ENTRY_POINTER = 1 << 1,
  ENTRY_OFFSETS = 3 << 2,
  ENTRY_ARRAY = 7 << 4,
  ARRAY_ZERO_TERMINATED = 2 << 4,
  ARRAY_LENGTH_IN_ENTRY = 3 << 4,
  ENTRY_HIDDEN = 1 << 9,
  ENTRY_ROLE = 3 << 10,
  ENTRY_MESSAGE = 1 << 10,
};

struct nvtx_entry {
  uint64_t flags;
  uint64_t type;
  const char *name;
  const char *description;
  uint64_t detail; /* a length, or the index of the entry that has it */
  uint64_t offset; /* 0 if it follows the entry before it */
  const void *semantics;
  const void *reserved;
};

enum { SCHEMA_DYNAMIC = 2 };
enum { SCHEMA_REFERENCED = 1022, SCHEMA_RAW = 1023, FIRST_STATIC_ID = 1 << 24 };
#define FIRST_DYNAMIC_ID (UINT64_C(1) << 32)
enum {
  SCHEMA_HAS_ENTRIES = 1 << 4,
  SCHEMA_HAS_COUNT = 1 << 5,
  SCHEMA_HAS_SIZE = 1 << 6,
  SCHEMA_HAS_PACKING = 1 << 7,
  SCHEMA_HAS_ID = 1 << 8,
};

struct nvtx_schema {
  uint64_t given;
  const char *name;
  uint64_t type;
  uint64_t flags;
  const struct nvtx_entry *entries;
  size_t count;
  size_t size;
  size_t packing;
  uint64_t id;
};

enum { ENUM_HAS_ENTRIES = 1 << 2, ENUM_HAS_SIZE = 1 << 4, ENUM_HAS_ID = 1 << 5 };

struct nvtx_enum {
  uint64_t given;
  const char *name;
  const struct nvtx_enum_entry {
    const char *name;
    uint64_t value;
    int8_t is_flag;
  } * entries;
  size_t count;
  size_t size;
  uint64_t id;
};
