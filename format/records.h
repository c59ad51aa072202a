/* The numbers of the records in records.def, of their fields, and of the values in those.
 * Numbers are never reused or reordered: new values go at the end. */
#pragma once

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>

/* A field whose value is not known. As a double it is a signalling NaN, so no program means it. */
#define GTAP_UNKNOWN 0xfff4677461703f3fU

enum { GTAP_MOST_FIELDS = 32, GTAP_HANDLES_IN_RECORD = 8 };

/* How the reader treats a record. */
enum record_use {
  RECORD_METADATA,
  RECORD_EVENT, /* merge/stream/ has code for it */
  RECORD_PLAIN, /* an event that is shown as it stands */
  RECORD_REDUCED
};

enum gtap_record_type {
#define RECORD(type, number, name, use) type = (number),
#define FIELD(id, name, type)
#define FIELDS(id, name, type, count)
#define END(count)
#include "format/records.def"
  /* A call of function number N has the type GTAP_FIRST_CALL + N. */
  GTAP_FIRST_CALL = 48,
};

/* Each record's field numbers. */
#define RECORD(type, number, name, use) enum {
#define FIELD(id, name, type) id,
#define FIELDS(id, name, type, count) id, id##_LAST = (id) + (count)-1,
#define END(count)                                                                                 \
  count                                                                                            \
  }                                                                                                \
  ;                                                                                                \
  static_assert((int)(count) <= (int)GTAP_MOST_FIELDS, "a record has too many fields");
#include "format/records.def"

static_assert(
    (int)COMMAND_FIELDS <= (int)COMPLETION_STATUS,
    "a completion has no room for more of its command: add a record that names the command");

/* A transfer has no carveout. Its field says how many copies of a batch it stands for. */
enum { COMMAND_COPIES = COMMAND_CARVEOUT };

enum { CALL_STATUS, CALL_FIRST_PARAMETER };

enum gtap_pause_reason {
  GTAP_PAUSED_BY_USER,  /* --paused or `gputap pause` */
  GTAP_PAUSED_BY_TIME,  /* --delay or --duration */
  GTAP_PAUSED_BY_RANGE, /* --capture-range */
  GTAP_PAUSED_LAUNCHES, /* --launch-skip or --launch-count; calls are still recorded */
  /* In these two, the runtime told of no work on the device. */
  GTAP_PAUSED_BY_OTHER_TOOL,
  GTAP_PAUSED_BY_FAILURE,
};

enum gtap_leftover_state {
  GTAP_LEFTOVER_PRESENT,  /* the queue may hold such work */
  GTAP_LEFTOVER_AHEAD,    /* the same, until the command that is enqueued now starts */
  GTAP_LEFTOVER_OVER,     /* it holds none any more */
  GTAP_LEFTOVER_TIMED,    /* some queue held such work for the record's span */
  GTAP_LEFTOVER_OWN_WORK, /* none, but gputap holds the program up until its next command */
};

enum gtap_thread_state {
  GTAP_RUNNING,
  GTAP_WAITING_FOR_CPU,
  GTAP_SLEEPING, /* or blocked on a lock, another thread or a child */
  GTAP_IN_IO,    /* blocked on a disk, a pipe, a socket or a terminal */
  GTAP_WAITING_FOR_GIL,
  GTAP_STATE_COUNT
};

/* Why a sample has no stack. */
enum gtap_unseen {
  GTAP_UNSEEN_NOT_WANTED, /* lines were turned off */
  GTAP_UNSEEN_RACED,      /* the stack changed while it was read */
  GTAP_UNSEEN_NO_PERF,    /* native code ran, and perf was refused */
  GTAP_UNSEEN_IN_KERNEL,  /* the same, and perf had no recent sample of it */
  GTAP_UNSEEN_FORBIDDEN,  /* the process's memory may not be read */
  GTAP_UNSEEN_COUNT
};

/* Why a device's clock is below its maximum, in no vendor's terms. */
enum gtap_clock_reason {
  GTAP_CLOCK_IDLE,
  GTAP_CLOCK_SETTING, /* someone chose the clock */
  GTAP_CLOCK_TEMPERATURE,
  GTAP_CLOCK_POWER_SUPPLY, /* the machine told the device to draw less */
  GTAP_CLOCK_HARDWARE,     /* it protects itself, and may give one of the last two as well */
  GTAP_CLOCK_POWER_CAP,
  GTAP_CLOCK_OTHER,
  GTAP_CLOCK_REASON_COUNT
};
enum { MILLIWATTS_PER_WATT = 1000 };

enum gtap_row_table {
  TABLE_COMMANDS,
  TABLE_CALLS,
  TABLE_RANGES,
  TABLE_COLLECTIVES,
  TABLE_COMMUNICATORS,
  TABLE_LEGS
};
/* After `table` and `name`, a row of the last three has the communicator, and fields of its own. */
enum {
  COLLECTIVE_COMMUNICATOR = 2,
  COLLECTIVE_COUNT,
  COLLECTIVE_BYTES,
  COLLECTIVE_TIMED,
  COLLECTIVE_NS,
  COLLECTIVE_LINK_BYTES,
  COLLECTIVE_LINK_NS
};
enum { COMMUNICATOR_RANKS = 3, COMMUNICATOR_RANK, COMMUNICATOR_PARENT, COMMUNICATOR_KEY };
enum {
  LEG_QUEUE = 3,
  LEG_CALLS,
  LEG_DOUBLINGS,
  LEG_UNSURE,
  LEG_NS,
  LEG_TIMED,
  LEG_UNTIMED_PRINT,
  LEG_CALLS_PRINT
};
enum gtap_example_role {
  EXAMPLE_FAILURE,
  EXAMPLE_BUILD,
  EXAMPLE_LAST_CALL,
  EXAMPLE_OPEN_CALL,
  EXAMPLE_UNFINISHED,
  EXAMPLE_BAD_TIMESTAMPS,
  EXAMPLE_OPEN_RANGE
};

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
enum gtap_range_flag {
  GTAP_PAYLOAD_TYPE_BITS = 7, /* an enum gtap_payload_type */
  GTAP_HAS_COLOR = 8,
  GTAP_HAS_CATEGORY = 16,
  GTAP_THREAD_ENDED = 32, /* and left it open */
};
enum gtap_payload_type {
  GTAP_PAYLOAD_NONE,
  GTAP_PAYLOAD_UNSIGNED,
  GTAP_PAYLOAD_SIGNED,
  GTAP_PAYLOAD_DOUBLE,
  GTAP_PAYLOAD_FLOAT,
  GTAP_PAYLOAD_HEX,
  GTAP_PAYLOAD_TEXT /* only of a member */
};
/* In a payload's members, these follow each name and each value. */
#define GTAP_MEMBER_VALUE "\x1f"
#define GTAP_MEMBER_END "\x1e"

enum gtap_memory_space { GTAP_SPACE_DEVICE, GTAP_SPACE_SHARED, GTAP_SPACE_HOST, GTAP_SPACE_COUNT };

/* The set of constants that names a call's status. */
#define GTAP_STATUS_SET "status"

/* The texts of notes on the capture range. */
#define GTAP_CAPTURE_BY_CALL "by-call" /* it waits for a call, and not for a range */
#define GTAP_CAPTURE_COUNTED "counted" /* a range had its name, but was not yet the one */
#define GTAP_CAPTURE_BEGAN "began"
enum { GTAP_NEAR_RANGES = 3 };

/* Topics of notes. */
#define GTAP_NOTE_RUNTIME "runtime"
#define GTAP_NOTE_BAD_SETTING "bad-setting"
#define GTAP_NOTE_LOCAL_SETTINGS "local-settings"
#define GTAP_NOTE_UNSEEN "unseen"
#define GTAP_NOTE_LATE_LOADER "late-loader"
#define GTAP_NOTE_LOADER_IN_TIME "loader-in-time"
#define GTAP_NOTE_WRONG_CLOCK "wrong-clock"
#define GTAP_NOTE_UNSUPPORTED "unsupported"
#define GTAP_NOTE_PART "part"
#define GTAP_NOTE_MARKERS "markers"
#define GTAP_NOTE_UNKNOWN_PYTHON "unknown-python"
#define GTAP_NOTE_SAMPLING "sampling"
#define GTAP_NOTE_NO_PERF "no-perf"
#define GTAP_NOTE_NO_MEMORY_ACCESS "no-memory-access"
#define GTAP_NOTE_RANGES "ranges"
#define GTAP_NOTE_ANCESTORS "ancestors"
#define GTAP_NOTE_BLOCK "block"
#define GTAP_NOTE_WENT_ON "went-on"
#define GTAP_NOTE_CAPTURE "capture"
#define GTAP_NOTE_NEAR_RANGE "near-range"
#define GTAP_NOTE_LASTING_RANGE "lasting-range"
#define GTAP_NOTE_NO_CUPTI "no-cupti"
#define GTAP_NOTE_BUSY "busy"
#define GTAP_NOTE_TAKEN_OVER "taken-over"
#define GTAP_NOTE_OTHER_TOOL "other-tool"
#define GTAP_NOTE_SOLE_TOOL "sole-tool"
#define GTAP_NOTE_SWITCHED_OFF "switched-off"
#define GTAP_NOTE_TRACER_ERROR "tracer-error"
#define GTAP_NOTE_TRACER_WARNING "tracer-warning"
#define GTAP_NOTE_DEVICE_LAUNCHES "device-launches"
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

/* Of a transfer. Mapping and migrating may move nothing at all. */
static inline bool gtap_moves_every_byte(enum gtap_command_kind kind) {
  return kind <= GTAP_KIND_FILL;
}

static inline bool gtap_is_transfer(enum gtap_command_kind kind) {
  return (kind >= GTAP_KIND_HOST_TO_DEVICE && kind <= GTAP_KIND_MIGRATE) || kind == GTAP_KIND_COPY;
}

/* Whether it keeps a device busy, unlike a marker or a barrier. */
static inline bool gtap_is_work(enum gtap_command_kind kind) {
  return kind == GTAP_KIND_KERNEL || gtap_is_transfer(kind) || kind == GTAP_KIND_COMMAND_BUFFER;
}

/* Signed numbers are stored with the sign in the lowest bit, which keeps small ones short. */
static inline uint64_t gtap_from_signed(int64_t number) {
  return ((uint64_t)number << 1) ^ (number < 0 ? UINT64_MAX : 0);
}

static inline int64_t gtap_to_signed(uint64_t stored) {
  return (int64_t)((stored >> 1) ^ (stored & 1 ? UINT64_MAX : 0));
}
