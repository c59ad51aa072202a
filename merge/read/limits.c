#include "merge/read/limits.h"

#include "base/files.h"
#include "support/units.h"

#include <unistd.h>

enum {
  MIB = 1 << 20,
  EXPANSION_ALLOWED_ANYWAY = 4 * MIB,
  MEMORY_PER_INPUT_BYTE = 100,
  MEMORY_ALLOWED_ANYWAY = 128 * MIB,
  BYTES_BETWEEN_MEMORY_CHECKS = 256 << 10,
};

static const struct {
  uint32_t most;
  const char *what;
} record_limits[GTAP_FIRST_CALL] = {
    [GTAP_KERNEL] = {500000, "kernels in one process"},
    [GTAP_THREAD] = {500000, "named threads in one process"},
    [GTAP_DEVICE] = {4096, "devices in one process"},
    [GTAP_COUNTER_NAME] = {4096, "counters in one process"},
    [GTAP_CONSTANT] = {65536, "constants in one API"},
    [GTAP_ROW] = {1000000, "rows of totals for one process"},
    [GTAP_EXAMPLE] = {1000000, "examples in the totals of one process"},
};

void limits_refuse(const struct source *source, uint64_t limit, const char *what) {
  struct profile *profile = source->profile;
  if (profile->error)
    return;
  OWNED char *problem = format_text("is past gputap's limit of %s %s", as_count(limit).text, what);
  /* Also a flaw, for those that show what was read up to here. */
  APPEND(profile->flaws, (struct flaw){source->path, intern(&profile->strings, problem)});
  profile->error = format_text("%s %s", source->path, problem);
}

void limits_count_chunk(uint64_t *expanded, const struct chunk *chunk, uint64_t file_size) {
  *expanded += chunk->header.codec ? chunk->header.committed : 0;
  if (*expanded > EXPANSION_ALLOWED_ANYWAY + MOST_EXPANSION * file_size)
    limits_refuse(chunk->source, MOST_EXPANSION, "times its size when decompressed");
}

void limits_count_record(const struct source *source, uint32_t counts[GTAP_FIRST_CALL],
                         uint32_t type) {
  if (type < GTAP_FIRST_CALL && record_limits[type].most &&
      ++counts[type] > record_limits[type].most)
    limits_refuse(source, record_limits[type].most, record_limits[type].what);
}

/* Resident, and no part of a file. 0 without /proc. */
static uint64_t memory_in_use(void) {
  OWNED char *pages = read_file("/proc/self/statm", 256, NULL);
  char *at = pages ? strchr(pages, ' ') : NULL;
  uint64_t resident = at ? strtoull(at, &at, 10) : 0;
  uint64_t shared = at ? strtoull(at, NULL, 10) : 0;
  return (resident - MIN(shared, resident)) * (uint64_t)sysconf(_SC_PAGESIZE);
}

void limits_start(struct profile *profile) {
  profile->allowance = (struct allowance){.memory_before = memory_in_use()};
}

/* Measured, because every reader keeps different things: names, rows, commands in flight. */
void limits_check_memory(const struct source *source, size_t bytes) {
  struct allowance *allowance = &source->profile->allowance;
  allowance->unchecked_bytes += bytes;
  if (allowance->unchecked_bytes < BYTES_BETWEEN_MEMORY_CHECKS)
    return;
  allowance->unchecked_bytes = 0;
  uint64_t allowed = MEMORY_ALLOWED_ANYWAY + MEMORY_PER_INPUT_BYTE * allowance->input_bytes;
  if (memory_in_use() > allowance->memory_before + allowed)
    limits_refuse(source, allowed / MIB, "MiB of memory for input of this size");
}
