#include "cupti_bridge/buffers.h"

#include "base/map.h"
#include "cupti_bridge/activities.h"
#include "cupti_bridge/calls.h"
#include "cupti_bridge/library.h"
#include "recorder/file/saving.h"
#include "recorder/lock.h"
#include "recorder/recorder.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Small, because one unfinished record holds its whole buffer back, and a kill loses that. */
enum { BUFFER_BYTES = 128 << 10, MOST_BUFFERS = 256, MOST_SPARES = 8 };

static struct guest_lock pool_lock;
static struct map lent;
static uint8_t *spares[MOST_SPARES];
static size_t spare_count;

static struct guest_lock reading_lock;
static bool exiting;
static uint64_t dropped;

static uint8_t *lend(void) {
  /* Older releases can crash when refused, so there the bound has to give. */
  bool may_refuse = cupti_version >= CUPTI_THAT_TAKES_NO_BUFFER;
  if (!guest_lock(&pool_lock))
    return may_refuse ? NULL : malloc(BUFFER_BYTES);
  bool refused = may_refuse && lent.count >= MOST_BUFFERS;
  uint8_t *buffer = refused ? NULL : spare_count ? spares[--spare_count] : malloc(BUFFER_BYTES);
  if (buffer)
    map_put(&lent, (uintptr_t)buffer, buffer);
  guest_unlock(&pool_lock);
  return buffer;
}

void buffers_give(uint8_t **buffer, size_t *size, size_t *most_records) {
  struct guest_visit visit = guest_enter();
  *buffer = lend();
  *size = *buffer ? BUFFER_BYTES : 0;
  *most_records = 0;
  guest_leave(visit);
}

/* A buffer that another profiler lent to CUPTI is not ours to free. */
static void recycle(uint8_t *buffer) {
  if (!guest_lock(&pool_lock))
    return;
  bool ours = map_take(&lent, (uintptr_t)buffer);
  if (ours && spare_count < MOST_SPARES)
    spares[spare_count++] = buffer;
  else if (ours)
    free(buffer);
  guest_unlock(&pool_lock);
}

/* CUPTI's count starts again from 0 at each reading. */
static void count_dropped(void) {
  size_t count = 0;
  struct chunk_writer *writer =
      cupti.ActivityGetNumDroppedRecords(NULL, 0, &count) == 0 && count ? recorder_writer() : NULL;
  if (writer) {
    FETCH_ADD(dropped, count);
    storage_count_dropped(count, 0); /* CUPTI does not say when they began */
  }
}

static bool read_all(uint8_t *buffer, size_t used) {
  if (!guest_lock(&reading_lock))
    return false;
  void *record = NULL;
  int status = STATUS_NO_MORE_RECORDS;
  /* Only CUPTI knows the size of its own release's records. */
  while (used && (status = cupti.ActivityGetNextRecord(buffer, used, &record)) == 0)
    activity_take(record, LOAD_RELAXED(exiting));
  guest_unlock(&reading_lock);
  return status == STATUS_NO_MORE_RECORDS;
}

void buffers_take_back(void *context, uint32_t stream, uint8_t *buffer, size_t size, size_t used) {
  (void)context;
  (void)stream;
  (void)size;
  struct guest_visit visit = guest_enter();
  if (!read_all(buffer, used))
    recorder_count_dropped(0);
  recycle(buffer);
  saving_flush_essentials();
  guest_leave(visit);
}

void buffers_flush(void) {
  cupti.ActivityFlushAll(0);
  count_dropped();
}

void buffers_flush_at_exit(void) {
  uint64_t launched = calls_launch_count();
  STORE_RELAXED(exiting, true);
  cupti.ActivityFlushAll(FLUSH_FORCED);
  count_dropped();
  if (!guest_lock(&reading_lock))
    return;
  uint64_t accounted = activities_launches_seen() + LOAD_RELAXED(dropped);
  guest_unlock(&reading_lock);
  if (accounted < launched) {
    char text[64];
    snprintf(text, sizeof text, "%" PRIu64 " of %" PRIu64, launched - accounted, launched);
    recorder_note(GTAP_NOTE_TAKEN_OVER, text);
  }
}
