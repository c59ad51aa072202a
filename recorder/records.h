/* The records of a result file and their fields. docs/format.md is the specification.
 * Numbers are never reused or reordered: new types, fields and values go at the end. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A field whose value is not known. As a double it is a signalling NaN, so no program means it. */
#define GTAP_UNKNOWN 0xfff4677461703f3fU

enum gtap_record_type {
  /* In metadata chunks. */
  GTAP_PROCESS = 1,
  GTAP_ARGUMENT,
  GTAP_SETTING,
  GTAP_FUNCTION,
  GTAP_CONSTANT,
  GTAP_STRING,
  GTAP_PLATFORM,
  GTAP_DEVICE,
  GTAP_CONTEXT,
  GTAP_QUEUE,
  GTAP_MODULE,
  GTAP_KERNEL,
  GTAP_STACK,
  GTAP_CODE,
  GTAP_NOTE,
  GTAP_EXIT,
  GTAP_DIAGNOSIS,
  GTAP_LIBRARY,
  GTAP_COUNTER_NAME,
  /* In event chunks. */
  GTAP_THREAD = 32,
  GTAP_COMMAND,
  GTAP_COMPLETION,
  GTAP_BUILD,
  GTAP_ALLOCATION,
  GTAP_LOSS,
  GTAP_CLOCK,
  GTAP_RANGE,
  GTAP_COUNTER,
  /* In reduced chunks, after the metadata. merge/reduced.h has their fields. */
  GTAP_ROW,
  GTAP_BUCKET,
  GTAP_EXAMPLE,
  GTAP_BUSY,
  GTAP_COUNTS,
  /* A call of function number N has the type GTAP_FIRST_CALL + N. */
  GTAP_FIRST_CALL = 48,
};

enum {
  PROCESS_EXECUTABLE,
  PROCESS_DIRECTORY,
  PROCESS_RANK,
  PROCESS_RANKS,
  PROCESS_WRITER,
  PROCESS_LOCAL_RANKS,
  PROCESS_FIELDS
};
enum { ARGUMENT_TEXT, ARGUMENT_FIELDS };
enum { SETTING_NAME, SETTING_VALUE, SETTING_FIELDS };
enum {
  FUNCTION_NUMBER,
  FUNCTION_NAME,
  FUNCTION_PARAMETERS,
  FUNCTION_TRAITS,
  FUNCTION_OBJECT,
  FUNCTION_FIELDS
};
enum { CONSTANT_SET, CONSTANT_VALUE, CONSTANT_NAME, CONSTANT_FIELDS };
enum { PLATFORM_ID, PLATFORM_NAME, PLATFORM_VENDOR, PLATFORM_VERSION, PLATFORM_FIELDS };
enum {
  DEVICE_ID,
  DEVICE_PLATFORM,
  DEVICE_NAME,
  DEVICE_VENDOR,
  DEVICE_DRIVER,
  DEVICE_TYPE,
  DEVICE_UUID,
  DEVICE_PCI_ADDRESS,
  DEVICE_COMPUTE_UNITS,
  DEVICE_MEMORY,
  DEVICE_ARCHITECTURE,
  DEVICE_FIELDS
};
enum { CONTEXT_ID, CONTEXT_HANDLE, CONTEXT_FIELDS };
enum { QUEUE_ID, QUEUE_HANDLE, QUEUE_DEVICE, QUEUE_CONTEXT, QUEUE_OUT_OF_ORDER, QUEUE_FIELDS };
enum { MODULE_ID, MODULE_DEVICE, MODULE_ORIGIN, MODULE_BYTES, MODULE_FIELDS };
enum {
  KERNEL_ID,
  KERNEL_NAME,
  KERNEL_MODULE,
  KERNEL_REGISTERS,
  KERNEL_SCALAR_REGISTERS,
  KERNEL_WAVE_SIZE,
  KERNEL_ACCUMULATORS, /* of the vector registers */
  KERNEL_PAIRED_UNITS, /* a group may spread over two compute units */
  KERNEL_FIELDS
};
enum { LIBRARY_ID, LIBRARY_PATH, LIBRARY_BUILD_ID, LIBRARY_FIELDS };
enum { STACK_ID, STACK_FRAMES, STACK_FIELDS };
enum { CODE_ID, CODE_KIND, CODE_LENGTH, CODE_OFFSET, CODE_PIECE, CODE_KERNELS, CODE_FIELDS };
enum {
  COUNTER_NUMBER,
  COUNTER_NAME,
  COUNTER_UNIT,
  COUNTER_MEANING,
  COUNTER_BYTES_EACH,
  COUNTER_NAME_FIELDS
};
enum { NOTE_TOPIC, NOTE_TEXT, NOTE_FIELDS };
enum { EXIT_PID, EXIT_STATUS, EXIT_SIGNAL, EXIT_ORPHAN, EXIT_FIELDS };
enum { DIAGNOSIS_CODE, DIAGNOSIS_MESSAGE, DIAGNOSIS_REMEDY, DIAGNOSIS_EVIDENCE, DIAGNOSIS_FIELDS };

enum { THREAD_ID, THREAD_NAME, THREAD_FIELDS };
/* A completion repeats its command's fields, so it can be counted without the command. */
enum {
  COMMAND_ID,
  COMMAND_KERNEL,
  COMMAND_KIND,
  COMMAND_FUNCTION,
  COMMAND_BYTES,
  COMMAND_QUEUE,
  COMMAND_GLOBAL_SIZE,
  COMMAND_LOCAL_SIZE = COMMAND_GLOBAL_SIZE + 3,
  COMMAND_THREAD = COMMAND_LOCAL_SIZE + 3,
  COMMAND_BLOCKING,
  COMMAND_SHARED_BYTES,
  COMMAND_SCRATCH_BYTES,
  COMMAND_REGISTERS, /* where they are known by launch and not by kernel */
  COMMAND_STACK,
  COMMAND_PAGEABLE, /* the host's side of a copy is not pinned */
  COMMAND_CARVEOUT, /* the percentage of on-chip memory that was asked for as shared */
  COMMAND_FIELDS,
  /* The gap leaves room for fields that both records will share. */
  COMPLETION_STATUS = 22,
  COMPLETION_START,
  COMPLETION_DURATION,
  COMPLETION_SINCE_QUEUED,
  COMPLETION_SINCE_SUBMITTED,
  COMPLETION_FIELDS
};
enum {
  BUILD_FUNCTION,
  BUILD_HANDLE,
  BUILD_STATUS,
  BUILD_OPTIONS,
  BUILD_LOG,
  BUILD_PROGRAM,
  BUILD_FIELDS
};
enum {
  ALLOCATION_FREED,
  ALLOCATION_SPACE,
  ALLOCATION_HANDLE,
  ALLOCATION_BYTES,
  ALLOCATION_IN_USE,
  ALLOCATION_FIELDS
};
enum { LOSS_RECORDS, LOSS_ERROR, LOSS_FIELDS };
enum { RANGE_NAME, RANGE_KIND, RANGE_THREAD, RANGE_FIELDS };
/* These come just before their command's completion, in its chunk. */
enum { READING_COUNTER, READING_VALUE, READING_FIELDS };
enum { CALL_STATUS, CALL_FIRST_PARAMETER };

enum gtap_trait {
  GTAP_CREATES = 1 << 0,
  GTAP_RETAINS = 1 << 1,
  GTAP_RELEASES = 1 << 2,
  GTAP_ENQUEUES = 1 << 3,
  GTAP_WAITS = 1 << 4,
  GTAP_BUILDS = 1 << 5,
  GTAP_DEPRECATED = 1 << 6,
  GTAP_LAUNCHES = 1 << 7,
  GTAP_FINDS_DEVICES = 1 << 8,
  GTAP_FINDS_PLATFORMS = 1 << 9,
  GTAP_CHATTY = 1 << 10,
  GTAP_INNER = 1 << 11, /* called by another runtime, not by the program */
};

enum gtap_command_kind {
  GTAP_KIND_OTHER,
  GTAP_KIND_KERNEL,
  GTAP_KIND_HOST_TO_DEVICE,
  GTAP_KIND_DEVICE_TO_HOST,
  GTAP_KIND_DEVICE_TO_DEVICE,
  GTAP_KIND_HOST_TO_HOST,
  GTAP_KIND_PEER_TO_PEER,
  GTAP_KIND_FILL,
  GTAP_KIND_MAP,
  GTAP_KIND_UNMAP,
  GTAP_KIND_MIGRATE,
  GTAP_KIND_MARKER,
  GTAP_KIND_BARRIER,
  GTAP_KIND_COMMAND_BUFFER,
  GTAP_KIND_COPY, /* in a direction that is not known */
  GTAP_KIND_COUNT
};

enum gtap_code_kind {
  GTAP_CODE_SOURCE,
  GTAP_CODE_IL,
  GTAP_CODE_OPTIONS,
  GTAP_CODE_BINARY,
  GTAP_CODE_AMD_OBJECT,
  GTAP_CODE_CUBIN,
  GTAP_CODE_KIND_COUNT
};

/* What reports can derive from a counter. The last three are percentages of the peak. */
enum gtap_counter_meaning {
  GTAP_MEANS_NOTHING,
  GTAP_MEANS_READ,
  GTAP_MEANS_WRITTEN,
  GTAP_MEANS_OCCUPANCY,
  GTAP_MEANS_MEMORY_BUSY,
  GTAP_MEANS_COMPUTE_BUSY
};

enum gtap_range_kind { GTAP_RANGE_MARK, GTAP_RANGE_NESTED, GTAP_RANGE_FREE };
enum gtap_memory_space { GTAP_SPACE_DEVICE, GTAP_SPACE_SHARED, GTAP_SPACE_HOST, GTAP_SPACE_COUNT };

/* The set of constants that names a call's status. */
#define GTAP_STATUS_SET "status"

/* Topics of notes. */
#define GTAP_NOTE_RUNTIME "runtime"
#define GTAP_NOTE_BAD_SETTING "bad-setting"
#define GTAP_NOTE_LOCAL_SETTINGS "local-settings"
#define GTAP_NOTE_UNSEEN "unseen"
#define GTAP_NOTE_LATE_LOADER "late-loader"
#define GTAP_NOTE_LOADER_IN_TIME "loader-in-time"
#define GTAP_NOTE_UNSUPPORTED "unsupported"
#define GTAP_NOTE_PART "part"
#define GTAP_NOTE_MARKERS "markers"
#define GTAP_NOTE_NO_CUPTI "no-cupti"
#define GTAP_NOTE_BUSY "busy"
#define GTAP_NOTE_TAKEN_OVER "taken-over"
#define GTAP_NOTE_GPU_UNSUPPORTED "gpu-unsupported"
#define GTAP_NOTE_COUNTER_PASSES "counter-passes"
#define GTAP_NOTE_COUNTER_UNKNOWN "counter-unknown"
#define GTAP_NOTE_COUNTER_UNAVAILABLE "counter-unavailable"
#define GTAP_NOTE_COUNTER_PERMISSION "counter-permission"
#define GTAP_NOTE_QUEUE_LOST "queue-lost"
#define GTAP_NOTE_QUEUE_TAKEN "queue-taken"
#define GTAP_NOTE_WORK_UNKNOWN "work-unknown"
#define GTAP_NOTE_HIP_TOO_OLD "hip-too-old"
#define GTAP_NOTE_HIP_UNKNOWN "hip-unknown"
#define GTAP_NOTE_GPUS_HIDDEN "gpus-hidden"
#define GTAP_NOTE_HIP_TAKEN "hip-taken"
#define GTAP_NOTE_HIP_SUSPENDED "hip-suspended"
#define GTAP_NOTE_MARKERS_UNAVAILABLE "markers-unavailable"

static inline bool gtap_is_transfer(enum gtap_command_kind kind) {
  return (kind >= GTAP_KIND_HOST_TO_DEVICE && kind <= GTAP_KIND_MIGRATE) || kind == GTAP_KIND_COPY;
}

/* Signed numbers are stored with the sign in the lowest bit, which keeps small ones short. */
static inline uint64_t gtap_from_signed(int64_t number) {
  return ((uint64_t)number << 1) ^ (number < 0 ? UINT64_MAX : 0);
}

static inline int64_t gtap_to_signed(uint64_t stored) {
  return (int64_t)((stored >> 1) ^ (stored & 1 ? UINT64_MAX : 0));
}
