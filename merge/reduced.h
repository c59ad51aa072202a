/* Totals-only results: a process's names and totals, in place of its events.
 * docs/format.md describes the records. Times are nanoseconds from the source's base, signed. */
#pragma once

#include "merge/packer.h"
#include "merge/totals.h"

enum reduced_table { TABLE_COMMANDS, TABLE_CALLS, TABLE_RANGES };
enum {
  ROW_TABLE,
  ROW_NAME,
  ROW_KIND,
  ROW_QUEUE,
  ROW_COUNT,
  ROW_TOTAL,
  ROW_MIN,
  ROW_MAX,
  ROW_BYTES,
  ROW_ERRORS,
  ROW_DEVICE_NS,
  ROW_SHAPE,
  ROW_RESOURCES = ROW_SHAPE + sizeof(struct shape) / sizeof(uint64_t),
  ROW_FIELDS = ROW_RESOURCES + sizeof(struct resources) / sizeof(uint64_t)
};
enum { BUCKET_NUMBER, BUCKET_COUNT, BUCKET_FIELDS };
enum { BUSY_QUEUE, BUSY_COMMANDS, BUSY_NS, BUSY_FIELDS };
enum {
  COUNTS_COMMANDS,
  COUNTS_LAUNCHES = COUNTS_COMMANDS + OUTCOME_COUNT,
  COUNTS_MISFITS = COUNTS_LAUNCHES + OUTCOME_COUNT,
  COUNTS_MATCHED,
  COUNTS_UNMATCHED,
  COUNTS_UNFINISHED_WORK,
  COUNTS_FIRST_START,
  COUNTS_LAST_END,
  COUNTS_ALLOCATIONS,
  COUNTS_ALLOCATED_BYTES,
  COUNTS_PEAK_BYTES,
  COUNTS_FIELDS = COUNTS_PEAK_BYTES + GTAP_SPACE_COUNT
};

/* An event that reports or diagnoses show by itself, and how many it stands for. */
enum example_role {
  EXAMPLE_FAILURE,
  EXAMPLE_BUILD,
  EXAMPLE_LAST_CALL,
  EXAMPLE_OPEN_CALL,
  EXAMPLE_UNFINISHED,
  EXAMPLE_BAD_TIMESTAMPS
};
enum {
  EXAMPLE_ROLE,
  EXAMPLE_FUNCTION,
  EXAMPLE_STATUS,
  EXAMPLE_THREAD,
  EXAMPLE_START,
  EXAMPLE_COUNT,
  EXAMPLE_TOTAL,
  EXAMPLE_TEXT, /* a build's options, or a kernel's name */
  EXAMPLE_LOG,
  EXAMPLE_KIND,
  EXAMPLE_QUEUE,
  EXAMPLE_BYTES,
  EXAMPLE_FIELDS
};

/* Writes all of the process's sources. */
void reduced_write(struct packer *packer, struct profile *profile, struct process *process);

/* Adds a reduced source to totals whose events have been counted. */
void reduced_read(struct totals *totals, struct profile *profile, struct source *source);
