/* The containers of a result file: headers and chunks. docs/format.md is the specification. */
#pragma once

#include "base/checksum.h"

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && sizeof(void *) == 8,
              "gputap needs a 64-bit little-endian machine");

#define GTAP_SUFFIX ".gtap"
/* An empty file, RUN@PID@ERRNO.unwritten, stands for a result file that had no room for a header.
 */
#define GTAP_UNWRITTEN_SUFFIX ".unwritten"
/* With this after ERRNO, the file exists, and could not be brought up to date. */
#define GTAP_BEHIND_MARK "@behind"
/* The run of files that were recorded with neither the launcher nor a job id. */
#define MANUAL_RUN "manual"
#define GTAP_LAUNCHER "launcher"

#define GTAP_FILE_MAGIC "\x89GTAP\r\n\x1a"
#define GTAP_MERGED_MAGIC "\x89GTAM\r\n\x1a"
#define GTAP_CHUNK_MAGIC "\x89GTC"

enum {
  GTAP_MAJOR = 1,
  GTAP_MINOR = 1,
  GTAP_ALIGNMENT = 8,
  GTAP_LARGEST_CHUNK = 16 << 20,
  GTAP_LIMIT_COUNTERS = 16,
};

/* How every file begins, in every version. */
struct gtap_signature {
  char magic[8];
  uint16_t major;
  uint16_t minor;
  uint32_t check;
};

enum gtap_clock_source { GTAP_CLOCK_SYSTEM, GTAP_CLOCK_COUNTER };
enum gtap_header_flag {
  GTAP_HEADER_FROZEN = 1,
  GTAP_HEADER_PLAIN_WRITES = 2,
  GTAP_HEADER_OVERWRITES = 4,
  GTAP_HEADER_REDUCED = 8,         /* totals stand in for its events */
  GTAP_HEADER_REDACTED = 16,       /* credentials were left out when it was written */
  GTAP_HEADER_SAVED_AT_WAITS = 32, /* with plain writes: what the program saw finish is there */
  GTAP_HEADER_WINDOWS = 64,        /* it was recorded there */
};

struct gtap_header {
  struct gtap_signature signature;
  uint8_t id[16];
  uint8_t boot_id[16];
  uint64_t pid_namespace;
  uint64_t process_start;
  uint32_t pid;
  uint32_t parent_pid;
  uint32_t flags;
  uint32_t clock_source;
  uint64_t base_ticks;
  uint64_t base_ns;
  uint64_t base_wall_ns;
  char collector[16];
  char run[80];
  char host[72];
  uint64_t wall_error_ns; /* the most that the wall clock can be off; 0 if unknown */
  uint64_t rank;          /* in the job that `run` names; only with a key */
  uint64_t rank_key;      /* of this start of the rank; 0 if no other job can have that name */
  uint64_t base_boot_ns;  /* since the machine started, sleep included; 0 if unknown */
  uint8_t fixed_reserve[16];

  /* From here on, fields change while the process runs. */
  uint64_t tick_length; /* nanoseconds, times 2^32 */
  uint64_t size;
  uint64_t chunks;
  uint64_t closed_ticks;
  uint32_t paused;
  uint32_t storage_error;
  uint64_t dropped_records;
  uint64_t filtered_commands;
  uint64_t overwritten_chunks;
  uint64_t overwritten_records;
  uint64_t overwritten_commands;
  uint64_t overwritten_until; /* no overwritten command was seen complete after this tick */
  uint32_t reduced_chunks;
  uint32_t chunks_lost_before_reducing;
  uint64_t first_drop_ticks; /* when the first and the last record was dropped; 0 if unknown */
  uint64_t last_drop_ticks;
  uint32_t threads;         /* that have recorded events; 0 if unknown */
  uint32_t outside_capture; /* 1 while the program's own markers keep it from recording */
  uint32_t is_waking;       /* 1 while clearing `paused` would not take effect at once */
  uint8_t live_reserve[4];
  uint32_t limits_passed[GTAP_LIMIT_COUNTERS]; /* in the order of format/limits.def */
};
static_assert(sizeof(struct gtap_header) == 512 && offsetof(struct gtap_header, tick_length) == 320,
              "the layout is fixed");

enum gtap_chunk_kind {
  GTAP_CHUNK_METADATA = 1,
  GTAP_CHUNK_EVENTS,
  GTAP_CHUNK_REDUCED,
  GTAP_CHUNK_SYMBOLS
};
enum gtap_codec { GTAP_CODEC_NONE, GTAP_CODEC_ZSTD, GTAP_CODEC_COLUMNS };

struct gtap_chunk {
  char magic[4];
  uint32_t check;
  uint32_t size; /* in the file, with this header */
  uint16_t kind;
  uint16_t codec;
  uint64_t sequence;
  uint64_t clock_ticks;
  uint64_t clock_ns;
  uint8_t fixed_reserve[24];

  /* From here on, fields change while the chunk is written. They fill one cache line. */
  uint32_t committed;
  uint32_t call_type; /* the record type of the call in progress, or 0 */
  uint64_t call_start;
  uint64_t earliest;
  uint64_t latest;
  uint64_t seal; /* a length, times 2^32, plus the CRC-32C of that many bytes */
  uint32_t thread;
  uint8_t live_reserve[20];
};
static_assert(sizeof(struct gtap_chunk) == 128 && offsetof(struct gtap_chunk, committed) == 64,
              "the layout is fixed");

struct gtap_merged_header {
  struct gtap_signature signature;
  uint64_t size;
  uint32_t part;  /* of a parallel merge */
  uint32_t parts; /* 0 if it is none */
  uint8_t reserve[32];
};
static_assert(sizeof(struct gtap_merged_header) == 64, "the layout is fixed");

static inline uint32_t gtap_signature_check(const struct gtap_signature *signature,
                                            size_t covered) {
  uint32_t crc = crc32c(0, signature, offsetof(struct gtap_signature, check));
  return crc32c(crc, (const char *)signature + sizeof *signature, covered - sizeof *signature);
}

static inline uint32_t gtap_header_check(const struct gtap_header *header) {
  return gtap_signature_check(&header->signature, header->flags & GTAP_HEADER_FROZEN
                                                      ? sizeof *header
                                                      : offsetof(struct gtap_header, tick_length));
}

/* The file's id goes in, so that no chunk is taken for part of another file. */
static inline uint32_t gtap_chunk_check(const struct gtap_chunk *chunk, const uint8_t id[16]) {
  size_t from = offsetof(struct gtap_chunk, size);
  size_t to = chunk->codec ? sizeof *chunk : offsetof(struct gtap_chunk, committed);
  return crc32c(crc32c(0, id, 16), (const char *)chunk + from, to - from);
}
