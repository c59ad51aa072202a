#include "merge/write/containment.h"

#include "merge/read/reader.h"

#include <inttypes.h>

static uint64_t latest_tick(const struct source *source) {
  uint64_t latest = 0;
  FOR_EACH (chunk, source->chunks)
    latest = MAX(latest, chunk->header.latest);
  return latest;
}

/* Both have their chunks in order of sequence. */
static bool has_every_chunk(struct reader *reader, struct source *successor, struct source *old) {
  size_t at = 0;
  FOR_EACH (chunk, old->chunks) {
    reader_load(reader, chunk);
    size_t length = reader->payload.count;
    struct chunk *copies = successor->chunks.items;
    while (at < successor->chunks.count && copies[at].header.sequence < chunk->header.sequence)
      at++;
    bool found =
        at < successor->chunks.count && copies[at].header.sequence == chunk->header.sequence;
    if (found)
      reader_load(reader, &copies[at]);
    if (length > (found ? reader->payload.count : 0))
      return false;
  }
  return true;
}

static bool holds(struct reader *reader, struct source *successor, struct source *old) {
  if (old->header.flags & GTAP_HEADER_REDUCED)
    return latest_tick(successor) >= latest_tick(old) &&
           source_lost_chunks(successor) <= source_lost_chunks(old) &&
           successor->header.overwritten_chunks <= old->header.overwritten_chunks;
  return !(successor->header.flags & GTAP_HEADER_REDUCED) &&
         has_every_chunk(reader, successor, old);
}

static char *first_shortfall(struct profile *successor, struct profile *old) {
  struct reader *reader = reader_create();
  char *shortfall = NULL;
  for (size_t at = 0; !shortfall && at < old->sources.count; at++) {
    struct source *source = old->sources.items[at];
    struct source *copy =
        index_entry(&successor->source_index, source->id, sizeof source->id, sizeof *copy);
    if (!copy->path)
      shortfall = format_text("process %" PRIu32 " of the run %s", source->header.pid, source->run);
    else if (!holds(reader, copy, source))
      shortfall = format_text("events of process %" PRIu32, source->header.pid);
  }
  reader_destroy(reader);
  return shortfall;
}

static bool open_whole(struct profile *profile, const char *path) {
  return profile_open(profile, &(struct strings){(char *[]){(char *)path}, 1, 1}, "all");
}

char *containment_shortfall(const char *successor, const char *old) {
  struct profile profiles[2];
  open_whole(&profiles[0], successor);
  bool opened =
      open_whole(&profiles[1], old) && (profiles[1].sources.count || !profiles[1].flaws.count);
  char *shortfall = opened ? first_shortfall(&profiles[0], &profiles[1]) : NULL;
  if (!shortfall && (!opened || profiles[1].error))
    shortfall = format_text("results that this gputap cannot read");
  profile_close(&profiles[0]);
  profile_close(&profiles[1]);
  return shortfall;
}
