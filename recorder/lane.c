#include "recorder/lane.h"

#include "recorder/clock.h"
#include "recorder/errors.h"
#include "recorder/guest.h"
#include "recorder/recorder.h"
#include "recorder/saving.h"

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

/* Guards the lists, and each lane's change of chunk. Taken during a guest's visit only. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct lane *all_lanes;
static struct lane *idle_lanes;
static struct lane *interrupted_lanes[MOST_INTERRUPTED];

static void commit(struct lane *lane, uint8_t *end, struct span span) {
  struct gtap_chunk *chunk = lane->chunk;
  chunk->earliest = MIN(chunk->earliest, span.start);
  chunk->latest = MAX(chunk->latest, span.start + span.duration);
  lane_commit(lane, chunk, end);
}

static void append_fields(struct lane *lane, uint32_t type, struct span span,
                          const struct field *fields, size_t count) {
  commit(lane, encode_fields(&lane->codec, lane_begin(lane), type, span, fields, count), span);
}

void lane_write_numbers(struct lane *lane, uint32_t type, struct span span, const uint64_t *values,
                        size_t count) {
  lane = lane_with_room(lane, encode_bound(count));
  if (lane)
    commit(lane, encode_numbers(&lane->codec, lane_begin(lane), type, span, values, count), span);
}

void lane_write_fields(struct lane *lane, uint32_t type, struct span span,
                       const struct field *fields, size_t count) {
  lane = lane_with_room(lane, encode_fields_bound(fields, count));
  if (lane)
    append_fields(lane, type, span, fields, count);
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
static void move_on(struct lane *lane, struct gtap_chunk *chunk, struct chunk_place place) {
  struct gtap_chunk *old = lane->chunk;
  chunk->call_start = old->call_start;
  chunk->call_type = old->call_type;
  pthread_mutex_lock(&lock);
  /* Other threads rely on finding unsaved essentials in the current chunk. */
  if (LOAD_RELAXED(lane->has_essentials))
    save(lane, SAVE_ESSENTIALS);
  struct chunk_place old_place = lane->place;
  lane->chunk = chunk;
  lane->place = place;
  pthread_mutex_unlock(&lock);
  lane->end = lane->cursor;
  old->call_type = 0;
  if (old != &lane->stand_in)
    storage_retire(old, old_place);
}

static bool change_chunk(struct lane *lane, size_t needed) {
  struct chunk_place place = {0};
  /* Its own chunk may be the only one that a flight recorder can reuse. */
  if (storage_overwrites() && lane->kind == GTAP_CHUNK_EVENTS && lane->chunk != &lane->stand_in)
    move_on(lane, &lane->stand_in, place);
  struct gtap_chunk *chunk = add_chunk(lane, needed, &place);
  if (!chunk) {
    note_storage_failure(lane, errno);
    return false;
  }
  move_on(lane, chunk, place);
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
  return true;
}

static bool try_advance(struct lane *lane, size_t needed) {
  if (lane->retry_at_ns && now_ns(CLOCK_MONOTONIC) < lane->retry_at_ns)
    return false;
  struct guest_visit visit = guest_enter();
  bool changed = change_chunk(lane, needed);
  guest_leave(visit);
  return changed;
}

static uint8_t *committed_end(const struct lane *lane) {
  return (uint8_t *)(lane->chunk + 1) + lane->chunk->committed;
}

static bool was_interrupted(const struct lane *lane) {
  return lane->chunk != &lane->stand_in && lane->cursor != committed_end(lane);
}

/* A signal handler stopped the writing of a record, and may yet return to it. So the thread gets
 * another lane, and this one is used again only much later, from a new chunk on. */
static void set_aside(struct lane *lane) {
  static size_t next;
  struct guest_visit visit = guest_enter();
  recorder_detach_thread();
  pthread_mutex_lock(&lock);
  struct lane *oldest = interrupted_lanes[next];
  interrupted_lanes[next] = lane;
  next = (next + 1) % MOST_INTERRUPTED;
  pthread_mutex_unlock(&lock);
  if (oldest)
    lane_hand_back(oldest);
  guest_leave(visit);
}

struct lane *lane_advance(struct lane *lane, size_t needed) {
  if (!lane->header) /* wiped: the process forked in the middle of this call */
    return NULL;
  if (was_interrupted(lane)) {
    if (lane == recorder_thread_lane)
      set_aside(lane);
    lane = recorder_lane();
    if (!lane || lane_room(lane) >= needed)
      return lane;
  }
  if (try_advance(lane, needed))
    return lane;
  lane->unreported_losses++;
  FETCH_ADD(lane->header->dropped_records, 1);
  return NULL;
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
  pthread_mutex_lock(&lock);
  lane->next = all_lanes;
  all_lanes = lane;
  pthread_mutex_unlock(&lock);
  return lane;
}

struct lane *lane_adopt(void) {
  pthread_mutex_lock(&lock);
  struct lane *lane = idle_lanes;
  if (lane)
    idle_lanes = lane->next_idle;
  pthread_mutex_unlock(&lock);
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
  if (was_interrupted(lane))
    lane->cursor = lane->end = committed_end(lane);
  lane->chunk->call_type = 0;
  STORE_RELAXED(lane->is_waiting, false);
  pthread_mutex_lock(&lock);
  lane->next_idle = idle_lanes;
  idle_lanes = lane;
  pthread_mutex_unlock(&lock);
}

void lane_save(struct lane *lane) {
  pthread_mutex_lock(&lock);
  save(lane, SAVE_ESSENTIALS);
  pthread_mutex_unlock(&lock);
}

bool lanes_save(enum save_kind kind) {
  bool all_saved = true;
  pthread_mutex_lock(&lock);
  for (struct lane *lane = all_lanes; lane; lane = lane->next) {
    if (kind == SAVE_LAST && lane->chunk != &lane->stand_in)
      storage_seal(lane->chunk);
    if (kind != SAVE_ESSENTIALS ||
        (LOAD_RELAXED(lane->has_essentials) && EXCHANGE(lane->has_essentials, false)))
      all_saved &= save(lane, kind);
  }
  pthread_mutex_unlock(&lock);
  return all_saved;
}

void lanes_forget(void) {
  pthread_mutex_init(&lock, NULL);
  all_lanes = idle_lanes = NULL;
  memset(interrupted_lanes, 0, sizeof interrupted_lanes);
}
