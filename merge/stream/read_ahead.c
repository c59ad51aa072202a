#include "merge/stream/read_ahead.h"

#include <pthread.h>
#include <sched.h>

enum {
  /* A slot takes up to 6 MiB and a descriptor. */
  MOST_WORKERS = 16,
  SPARE_SLOTS = 2,
  BYTES_WORTH_A_WORKER = 1 << 20,
  /* Collectors write no larger chunk. One that is has to pass the limit on memory first. */
  LARGEST_READ_AHEAD = 1 << 20,
  WORKER_STACK = 1 << 20,
};

struct slot {
  struct loaded_chunk loaded;
  bool ready;
};

struct read_ahead {
  struct chunk *const *chunks;
  size_t count;
  bool digests;
  pthread_t workers[MOST_WORKERS];
  size_t worker_count;
  size_t slot_count;

  pthread_mutex_t lock;
  pthread_cond_t changed;
  struct slot slots[MOST_WORKERS + SPARE_SLOTS];
  size_t claimed;  /* chunks that a worker has taken */
  size_t handed;   /* those that the walk has been given */
  size_t released; /* those that it is done with */
};

static void load(const struct read_ahead *ahead, struct loaded_chunk *loaded, struct chunk *chunk) {
  reader_fetch(loaded->reader, chunk);
  loaded->digested = ahead->digests && digest_make(&loaded->digest, loaded->reader);
}

static bool is_left_to_the_walk(const struct read_ahead *ahead, const struct chunk *chunk) {
  return ahead->slot_count == 1 || chunk_promised_length(chunk) > LARGEST_READ_AHEAD;
}

static void *work(void *context) {
  struct read_ahead *ahead = context;
  pthread_mutex_lock(&ahead->lock);
  while (ahead->claimed < ahead->count) {
    if (ahead->claimed == ahead->released + ahead->slot_count) {
      pthread_cond_wait(&ahead->changed, &ahead->lock);
      continue;
    }
    struct slot *slot = &ahead->slots[ahead->claimed % ahead->slot_count];
    struct chunk *chunk = ahead->chunks[ahead->claimed++];
    pthread_mutex_unlock(&ahead->lock);
    if (!is_left_to_the_walk(ahead, chunk))
      load(ahead, &slot->loaded, chunk);
    pthread_mutex_lock(&ahead->lock);
    slot->ready = true;
    pthread_cond_broadcast(&ahead->changed);
  }
  pthread_mutex_unlock(&ahead->lock);
  return NULL;
}

static size_t workers_wanted(const struct read_ahead *ahead) {
  cpu_set_t allowed;
  size_t cores = sched_getaffinity(0, sizeof allowed, &allowed) ? 1 : (size_t)CPU_COUNT(&allowed);
  size_t bytes = 0;
  for (size_t at = 0; at < ahead->count; at++)
    bytes += chunk_promised_length(ahead->chunks[at]);
  return cores > 1 ? MIN(MIN(cores, MOST_WORKERS), bytes / BYTES_WORTH_A_WORKER) : 0;
}

struct read_ahead *read_ahead_start(struct chunk *const *chunks, size_t count, bool digests) {
  struct read_ahead *ahead = NEW(struct read_ahead);
  *ahead = (struct read_ahead){chunks, count, digests, .lock = PTHREAD_MUTEX_INITIALIZER,
                               .changed = PTHREAD_COND_INITIALIZER};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, WORKER_STACK);
  pthread_mutex_lock(&ahead->lock);
  for (size_t wanted = workers_wanted(ahead); wanted; wanted--)
    ahead->worker_count +=
        pthread_create(&ahead->workers[ahead->worker_count], &attributes, work, ahead) == 0;
  ahead->slot_count = ahead->worker_count ? ahead->worker_count + SPARE_SLOTS : 1;
  for (size_t at = 0; at < ahead->slot_count; at++)
    ahead->slots[at].loaded.reader = reader_create();
  pthread_mutex_unlock(&ahead->lock);
  pthread_attr_destroy(&attributes);
  return ahead;
}

struct loaded_chunk *read_ahead_next(struct read_ahead *ahead) {
  struct slot *slot = &ahead->slots[ahead->handed % ahead->slot_count];
  struct chunk *chunk = ahead->chunks[ahead->handed];
  pthread_mutex_lock(&ahead->lock);
  ahead->released = ahead->handed++;
  pthread_cond_broadcast(&ahead->changed);
  while (ahead->worker_count && !slot->ready)
    pthread_cond_wait(&ahead->changed, &ahead->lock);
  slot->ready = false;
  pthread_mutex_unlock(&ahead->lock);

  if (!reader_may_load(chunk)) {
    reader_pass_over(slot->loaded.reader, chunk);
    slot->loaded.digested = false;
  } else if (is_left_to_the_walk(ahead, chunk)) {
    load(ahead, &slot->loaded, chunk);
  }
  return &slot->loaded;
}

void read_ahead_end(struct read_ahead *ahead) {
  pthread_mutex_lock(&ahead->lock);
  ahead->count = ahead->claimed;
  pthread_cond_broadcast(&ahead->changed);
  pthread_mutex_unlock(&ahead->lock);
  for (size_t at = 0; at < ahead->worker_count; at++)
    pthread_join(ahead->workers[at], NULL);
  for (size_t at = 0; at < ahead->slot_count; at++) {
    reader_destroy(ahead->slots[at].loaded.reader);
    digest_free(&ahead->slots[at].loaded.digest);
  }
  free(ahead);
}
