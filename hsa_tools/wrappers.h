/* What generate.py makes of hsa.api, and what its wrappers use. */
#pragma once

#include "hsa_tools/callers.h"
#include "hsa_tools/generated/numbers.h"
#include "recorder/arguments.h"
#include "recorder/call.h"
#include "recorder/libraries.h"

enum hsa_table { TABLE_CORE, TABLE_AMD, TABLE_IMAGE, TABLE_COUNT };
/* The releases that moved slots of the AMD table. */
enum release { ROCM_5_2, ROCM_5_5, ROCM_5_6 };

struct table_slot {
  enum hsa_table table;
  enum release since;
  any_function wrapper; /* NULL if it is left alone */
};

/* In the result file, HSA's functions come again as other runtimes call them. Then come HIP's. */
enum { FIRST_INNER_FUNCTION = FUNCTION_COUNT, FIRST_HIP_FUNCTION = 2 * FUNCTION_COUNT };

/* FUNCTION_DOORBELL has no slot. It stands for the program putting a packet in a queue. */
extern const struct api_function hsa_functions[FUNCTION_COUNT];
extern const struct table_slot hsa_slots[FUNCTION_COUNT];

extern HIDDEN uint8_t interest[FUNCTION_COUNT];
/* What each wrapper calls: the runtime's function, or a hook round it. */
extern HIDDEN any_function targets[FUNCTION_COUNT];

extern const struct api_constant hsa_constants[];
extern const size_t hsa_constant_count;

/* Stopping an iteration early, and a mask that was trimmed, are no failures. */
static inline uint64_t status_field(uint32_t status) {
  enum { INFO_BREAK = 1, CU_MASK_REDUCED = 44 };
  return gtap_from_signed(status == INFO_BREAK || status == CU_MASK_REDUCED ? 0 : status);
}
