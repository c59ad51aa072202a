/* NVTX's extended payloads: blocks of memory, laid out as a schema says that the program has
 * registered. They are decoded at once, since the memory is the program's. */
#pragma once

#include "cupti_bridge/nvtx_abi.h"
#include "recorder/ranges.h"
#include "recorder/scratch_text.h"

/* Both return the id for what they register, or 0. */
uint64_t payloads_register_schema(const char *domain, const struct nvtx_schema *schema);
uint64_t payloads_register_enum(const char *domain, const struct nvtx_enum *enumeration);

struct decoded_payloads {
  struct scratch_text *members;
  /* Entries can stand for these too. Without `message`, those for it count as members. */
  struct scratch_text *message;
  struct range_attributes *attributes;
};

void payloads_decode(const char *domain, const struct nvtx_payload *payloads, size_t count,
                     struct decoded_payloads into);
