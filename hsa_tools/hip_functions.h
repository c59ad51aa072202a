/* What generate.py makes of hip.api. */
#pragma once

#include "recorder/collector.h"

enum hip_role {
  HIP_BLOCKS = 1 << 0,
  HIP_COPIES = 1 << 1,  /* between its first two pointers */
  HIP_MANAGED = 1 << 2, /* allocates that many bytes of managed memory */
  HIP_FREES = 1 << 3,   /* its first argument, which may be managed memory */
  HIP_NO_STATUS = 1 << 4,
  HIP_PINS = 1 << 5, /* host memory, for as long as the program likes */
  HIP_ENDS_STREAMS = 1 << 6,
};

enum hip_type { HIP_POINTER, HIP_OUT, HIP_U64, HIP_U32, HIP_I32, HIP_U16, HIP_U8 };
enum { MOST_HIP_FIELDS = 12 };

struct hip_function {
  struct api_function described; /* its name is a pattern */
  uint8_t roles;
  uint8_t field_count;
  struct hip_field {
    uint8_t offset; /* in the arguments that HIP gives the callback */
    uint8_t type;
  } fields[MOST_HIP_FIELDS];
};

/* The first whose pattern matches counts, and the last matches every name. */
extern const struct hip_function hip_functions[];
