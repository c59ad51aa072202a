#include "recorder/lane.h"

#include "recorder/clock.h"
#include "recorder/errors.h"
#include "recorder/recorder.h"
#include "recorder/saving.h"
#include "recorder/storage_locks.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifndef MADV_WIPEONFORK
#define MADV_WIPEONFORK 18
#endif

enum {
  METADATA_CHUNK = 48 << 10,
  /* A chunk is this fraction of what its lane has written, which bounds the unused tail. */
  GROWTH_DIVISOR = 2,
  /* Room for the thread and loss records that open a chunk. */
  OPENING_BYTES = 160,
  RETRY_INTERVAL_NS = 20 * NS_PER_MS,
  MOST_INTERRUPTED = 64,
};

static struct lane *all_lanes;
static struct lane *idle_lanes;
static struct lane *interrupted_lanes[MOST_INTERRUPTED];
static size_t interruptions;

static void commit(struct lane *lane, uint8_t *end, struct span span) {
  struct gtap_chunk *chunk = lane->chunk;
  chunk->earliest = MIN(chunk->earliest, span.start);
  chunk->latest = MAX(chunk->latest, span.start + span.duration);
  lane_commit(lane, chunk, end);
}

static void append_fields(struct lane *lane, uint32_t type, struct span span,
                          const struct field *fields, size_t count) {
  commit(lane, encode_fields(&lane->codec, lane->cursor, type, span, fields, count), span);
}

static void announce_thread(struct lane *lane) {
  char name[17] = "";
  prctl(PR_GET_NAME, name);
  struct field fields[THREAD_FIELDS] = {
      [THREAD_ID] = number_field(lane->thread), [THREAD_NAME] = text_field(name)};
  append_fields(lane, GTAP_THREAD, (struct span){.start = clock_ticks()}, fields, COUNT_OF(fields));
  lane->chunk->thread = lane->thread;
}

static void announce_losses(struct lane *lane) {
  struct field fields[LOSS_FIELDS] = {[LOSS_RECORDS] = number_field(lane->unreported_losses),
                                      [LOSS_ERROR] =
                                          number_field(LOAD_RELAXED(lane->header->storage_error))};
  append_fields(lane, GTAP_LOSS, (struct span){.start = clock_ticks()}, fields, COUNT_OF(fields));
  lane->unreported_losses = 0;
}

static size_t whole_blocks(size_t bytes) {
  return (bytes + STORAGE_BLOCK - 1) / STORAGE_BLOCK * STORAGE_BLOCK;
}

static struct gtap_chunk *add_chunk(const struct lane *lane, size_t needed,
                                    struct chunk_place *place) {
  size_t least = whole_blocks(sizeof(struct gtap_chunk) + OPENING_BYTES + needed);
  size_t wanted = lane->kind == GTAP_CHUNK_METADATA
                      ? METADATA_CHUNK
                      : whole_blocks(MIN(lane->bytes_so_far / GROWTH_DIVISOR, LARGEST_EVENT_CHUNK));
  return storage_add_chunk(place, lane->kind, least, wanted);
}

static void note_storage_failure(struct lane *lane, int error) {
  /* One record that is too large for a flight recorder's chunks must not cost the next ones. */
  if (error != ERROR_MAX_SIZE || !storage_overwrites())
    lane->retry_at_ns = now_ns(CLOCK_MONOTONIC) + RETRY_INTERVAL_NS;
  if (EXCHANGE(lane->header->storage_error, (uint32_t)error))
    return;
  /* A file that is gone cannot carry its own explanation. */
  if (guest_logs || error == ENOENT || error == ESTALE)
    guest_warn("cannot extend %s: %s; records are being lost", result_file_path(),
               storage_error_text(error));
}

static bool save(struct lane *lane, enum save_kind kind) {
  return lane->chunk == &lane->stand_in ||
         storage_save(lane->chunk, &lane->place, kind, LOAD_RELAXED(lane->is_waiting));
}

/* The call in progress moves along. */
static bool move_on(struct lane *lane, struct gtap_chunk *chunk, struct chunk_place place) {
  if (!storage_lock(LOCK_LANES))
    return false;
  struct gtap_chunk *old = lane->chunk;
  struct chunk_place old_place = lane->place;
  chunk->call_start = old->call_start;
  chunk->call_type = old->call_type;
  /* In this order, so that an interruption leaves no chunk with another's place. */
  STORE_RELEASE(lane->chunk, &lane->stand_in);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  lane->place = place;
  STORE_RELEASE(lane->chunk, chunk);
  storage_unlock(LOCK_LANES);
  lane->end = lane->cursor;
  old->call_type = 0;
  if (old != &lane->stand_in)
    storage_retire(old, old_place);
  return true;
}

/* Sets errno on failure. */
static struct gtap_chunk *replace_chunk(struct lane *lane, size_t needed) {
  struct chunk_place place = {0};
  /* Other threads look for unsaved records in the current chunk only. */
  if (!lane_save(lane))
    return NULL;
  /* Its own chunk may be the only one that a flight recorder can reuse. */
  if (storage_overwrites() && lane->kind == GTAP_CHUNK_EVENTS && lane->chunk != &lane->stand_in &&
      !move_on(lane, &lane->stand_in, place))
    return NULL;
  struct gtap_chunk *chunk = add_chunk(lane, needed, &place);
  if (chunk && !move_on(lane, chunk, place)) {
    KEEPING_ERRNO(storage_retire(chunk, place));
    return NULL;
  }
  return chunk;
}

static void open_chunk(struct lane *lane, struct gtap_chunk *chunk) {
  lane->cursor = (uint8_t *)(chunk + 1);
  lane->end = (uint8_t *)chunk + chunk->size;
  lane->bytes_so_far += chunk->size;
  lane->retry_at_ns = 0;
  codec_reset(&lane->codec, chunk->clock_ticks);
  if (lane->kind == GTAP_CHUNK_EVENTS) {
    storage_prefault(chunk);
    announce_thread(lane);
    if (lane->unreported_losses)
      announce_losses(lane);
  }
  saving_flush_if_due(chunk->clock_ticks);
}

static bool try_advance(struct lane *lane, size_t needed) {
  if (lane->retry_at_ns && now_ns(CLOCK_MONOTONIC) < lane->retry_at_ns)
    return false;
  struct guest_visit visit = guest_enter();
  struct gtap_chunk *chunk = replace_chunk(lane, needed);
  if (chunk)
    open_chunk(lane, chunk);
  else
    note_storage_failure(lane, errno);
  guest_leave(visit);
  return chunk;
}

/* For a busy lane whose writer will not return to it. It goes on in a new chunk. */
static void recover(struct lane *lane) {
  lane->end = lane->cursor;
  lane->bytes_so_far = 0;
  lane_set_busy(lane, false);
}

/* A signal handler stopped the work on a lane, and may yet return to it. So the thread gets another
 * lane, and this one is used again only much later. */
static void set_aside(struct lane *lane) {
  struct guest_visit visit = guest_enter();
  recorder_detach_thread();
  size_t place = FETCH_ADD(interruptions, 1) % MOST_INTERRUPTED;
  struct lane *oldest = EXCHANGE(interrupted_lanes[place], lane);
  if (oldest)
    lane_hand_back(oldest);
  guest_leave(visit);
}

static struct lane *replace_interrupted(struct lane *lane) {
  if (lane->kind == GTAP_CHUNK_METADATA) { /* its lock has been taken over */
    recover(lane);
    return lane;
  }
  if (lane == recorder_thread_lane)
    set_aside(lane);
  return recorder_lane();
}

/* lane_with_room, which leaves the lane busy. */
static inline struct lane *claim(struct lane *lane, size_t needed) {
  while (UNLIKELY(lane->is_busy))
    if (!(lane = replace_interrupted(lane)))
      return NULL;
  if (!lane->header) /* wiped: the process forked in the middle of this call */
    return NULL;
  lane_set_busy(lane, true);
  if (lane_room(lane) >= needed || try_advance(lane, needed))
    return lane;
  lane->unreported_losses++;
  FETCH_ADD(lane->header->dropped_records, 1);
  lane_set_busy(lane, false);
  return NULL;
}

struct lane *lane_with_room(struct lane *lane, size_t needed) {
  lane = claim(lane, needed);
  if (lane)
    lane_set_busy(lane, false);
  return lane;
}

void lane_write_numbers(struct lane *lane, uint32_t type, struct span span, const uint64_t *values,
                        size_t count) {
  lane = claim(lane, encode_bound(count));
  if (!lane)
    return;
  commit(lane, encode_numbers(&lane->codec, lane->cursor, type, span, values, count), span);
  lane_set_busy(lane, false);
}

void lane_write_fields(struct lane *lane, uint32_t type, struct span span,
                       const struct field *fields, size_t count) {
  lane = claim(lane, encode_fields_bound(fields, count));
  if (!lane)
    return;
  append_fields(lane, type, span, fields, count);
  lane_set_busy(lane, false);
}

struct lane *lane_create(enum gtap_chunk_kind kind) {
  struct lane *lane =
      mmap(NULL, sizeof *lane, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (lane == MAP_FAILED)
    return NULL;
  /* Stops a child from writing on even if it was forked behind the C library's back. */
  madvise(lane, sizeof *lane, MADV_WIPEONFORK);
  lane->chunk = &lane->stand_in;
  lane->header = result_header;
  lane->kind = kind;
  lane->needs_saving = !result_file_is_mapped();
  if (!storage_lock(LOCK_LANES)) {
    munmap(lane, sizeof *lane);
    return NULL;
  }
  lane->next = all_lanes;
  STORE_RELEASE(all_lanes, lane);
  storage_unlock(LOCK_LANES);
  return lane;
}

struct lane *lane_adopt(void) {
  if (!storage_lock(LOCK_LANES))
    return NULL;
  struct lane *lane = idle_lanes;
  if (lane)
    idle_lanes = lane->next_idle;
  storage_unlock(LOCK_LANES);
  if (!lane && !(lane = lane_create(GTAP_CHUNK_EVENTS)))
    return NULL;
  lane->thread = (uint32_t)syscall(SYS_gettid);
  if (lane_room(lane) >= OPENING_BYTES) {
    announce_thread(lane);
  } else {
    lane->end = lane->cursor; /* nothing more may go under the previous thread's name */
    try_advance(lane, 0);
  }
  return lane;
}

void lane_hand_back(struct lane *lane) {
  if (!lane->header)
    return;
  if (lane->is_busy)
    recover(lane);
  lane->chunk->call_type = 0;
  STORE_RELAXED(lane->is_waiting, false);
  if (!storage_lock(LOCK_LANES))
    return;
  lane->next_idle = idle_lanes;
  STORE_RELEASE(idle_lanes, lane);
  storage_unlock(LOCK_LANES);
}

bool lane_save(struct lane *lane) {
  if (!storage_lock(LOCK_LANES))
    return false;
  save(lane, SAVE_ESSENTIALS);
  storage_unlock(LOCK_LANES);
  return true;
}

bool lanes_save(enum save_kind kind) {
  if (!storage_lock(LOCK_LANES))
    return false;
  bool all_saved = true;
  for (struct lane *lane = all_lanes; lane; lane = lane->next) {
    if (kind == SAVE_LAST && lane->chunk != &lane->stand_in)
      storage_seal(lane->chunk);
    if (kind != SAVE_ESSENTIALS ||
        (LOAD_RELAXED(lane->has_essentials) && EXCHANGE(lane->has_essentials, false)))
      all_saved &= save(lane, kind);
  }
  storage_unlock(LOCK_LANES);
  return all_saved;
}

bool lanes_were_interrupted(void) {
  return LOAD_RELAXED(interruptions);
}

void lanes_forget(void) {
  all_lanes = idle_lanes = NULL;
  memset(interrupted_lanes, 0, sizeof interrupted_lanes);
}
