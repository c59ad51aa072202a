#include "merge/stream/read_ahead.h"

#include "base/os/threads.h"
#include "merge/read/reader.h"

enum {
  SLOTS = 256,
  BYTES_WORTH_A_WORKER = 512 << 10,
  /* Of chunks that are claimed and not yet handed over. Their events take ten times as much. Passes
   * that take every call are slower than one worker, so they need little in reserve. */
  BYTES_AHEAD_FOR_A_CORE = 1 << 20,
  MOST_BYTES_AHEAD = 6 << 20,
  BYTES_AHEAD_OF_EVERY_CALL = 512 << 10,
  MOST_WORKERS = MOST_BYTES_AHEAD / BYTES_WORTH_A_WORKER,
};

struct read_ahead {
  const struct plan *plan;
  const struct decode_request *request;
  size_t most_bytes;
  struct chunk_decoder *own_decoder;
  struct os_thread workers[MOST_WORKERS];
  size_t worker_count;

  struct os_mutex lock;
  struct os_condition chunk_is_ready;
  struct os_condition there_is_room;
  struct decoded_chunk slots[SLOTS]; /* one is ready once it has a list */
  size_t claimed;
  size_t handed;
  size_t bytes;
  bool ending;
};

static size_t bytes_of(const struct read_ahead *ahead, size_t at) {
  return chunk_promised_length(ahead->plan->items[at].chunk);
}

static bool can_claim(const struct read_ahead *ahead) {
  if (ahead->claimed == ahead->plan->count || ahead->claimed == ahead->handed + SLOTS)
    return false;
  return ahead->claimed == ahead->handed ||
         ahead->bytes + bytes_of(ahead, ahead->claimed) <= ahead->most_bytes;
}

/* Lets go of the lock meanwhile. */
static void decode_next(struct read_ahead *ahead, struct chunk_decoder *decoder) {
  size_t at = ahead->claimed++;
  ahead->bytes += bytes_of(ahead, at);
  if (can_claim(ahead))
    os_condition_wake_one(&ahead->there_is_room);
  os_mutex_unlock(&ahead->lock);
  struct decoded_chunk decoded = chunk_decode(decoder, ahead->request, &ahead->plan->items[at]);
  os_mutex_lock(&ahead->lock);
  ahead->slots[at % SLOTS] = decoded;
  if (at == ahead->handed)
    os_condition_wake_one(&ahead->chunk_is_ready);
}

static void work(void *context) {
  struct read_ahead *ahead = context;
  struct chunk_decoder *decoder = chunk_decoder_create();
  os_mutex_lock(&ahead->lock);
  while (!ahead->ending) {
    if (can_claim(ahead))
      decode_next(ahead, decoder);
    else
      os_condition_wait(&ahead->there_is_room, &ahead->lock);
  }
  os_mutex_unlock(&ahead->lock);
  chunk_decoder_free(decoder);
}

static size_t bytes_ahead(const struct decode_request *request, size_t cores) {
  if (request->calls == CALLS_SUMMED || request->long_ranges_only)
    return MIN(cores * BYTES_AHEAD_FOR_A_CORE, MOST_BYTES_AHEAD);
  return BYTES_AHEAD_OF_EVERY_CALL;
}

struct read_ahead *read_ahead_start(const struct plan *plan, const struct decode_request *request) {
  struct read_ahead *ahead = NEW(struct read_ahead);
  ahead->plan = plan;
  ahead->request = request;
  ahead->own_decoder = chunk_decoder_create();
  size_t all_bytes = 0;
  for (size_t at = 0; at < plan->count; at++)
    all_bytes += bytes_of(ahead, at);
  size_t cores = all_bytes < BYTES_WORTH_A_WORKER ? 1 : os_core_count();
  ahead->most_bytes = bytes_ahead(request, cores);
  /* The calling thread has a core too. */
  size_t useful = MIN(all_bytes, ahead->most_bytes) / BYTES_WORTH_A_WORKER;
  for (size_t wanted = MIN(cores - 1, useful); wanted; wanted--)
    ahead->worker_count += os_thread_start(&ahead->workers[ahead->worker_count], work, ahead);
  return ahead;
}

struct decoded_chunk read_ahead_next(struct read_ahead *ahead) {
  os_mutex_lock(&ahead->lock);
  struct decoded_chunk *slot = &ahead->slots[ahead->handed % SLOTS];
  while (!slot->list) {
    if (can_claim(ahead))
      decode_next(ahead, ahead->own_decoder);
    else
      os_condition_wait(&ahead->chunk_is_ready, &ahead->lock);
  }
  struct decoded_chunk decoded = *slot;
  *slot = (struct decoded_chunk){0};
  ahead->bytes -= bytes_of(ahead, ahead->handed++);
  os_condition_wake_one(&ahead->there_is_room);
  os_mutex_unlock(&ahead->lock);
  return decoded;
}

void read_ahead_end(struct read_ahead *ahead) {
  os_mutex_lock(&ahead->lock);
  ahead->ending = true;
  os_condition_wake_all(&ahead->there_is_room);
  os_mutex_unlock(&ahead->lock);
  for (size_t at = 0; at < ahead->worker_count; at++)
    os_thread_join(&ahead->workers[at]);
  for (size_t at = ahead->handed; at < ahead->claimed; at++) {
    event_list_free(ahead->slots[at % SLOTS].list);
    unpaired_free(&ahead->slots[at % SLOTS].unpaired);
  }
  chunk_decoder_free(ahead->own_decoder);
  free(ahead);
}
