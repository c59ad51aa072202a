#include "merge/read/limits.h"

#include "support/units.h"

enum {
  MIB = 1 << 20,
  EXPANSION_ALLOWED_ANYWAY = 4 * MIB,
  MEMORY_PER_INPUT_BYTE = 100,
  MEMORY_ALLOWED_ANYWAY = 128 * MIB,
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

void limits_count_bytes(const struct source *source, size_t bytes) {
  struct profile *profile = source->profile;
  uint64_t allowed = MEMORY_ALLOWED_ANYWAY + MEMORY_PER_INPUT_BYTE * profile->input_bytes;
  profile->table_bytes += bytes;
  if (profile->table_bytes > allowed)
    limits_refuse(source, allowed / MIB, "MiB of memory for input of this size");
}
