#include "cupti_bridge/buffers.h"

#include "base/map.h"
#include "cupti_bridge/activities.h"
#include "cupti_bridge/calls.h"
#include "cupti_bridge/library.h"
#include "recorder/guest.h"
#include "recorder/recorder.h"
#include "recorder/saving.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Small, because one unfinished record holds its whole buffer back, and a kill loses that. */
enum { BUFFER_BYTES = 128 << 10, MOST_BUFFERS = 256, MOST_SPARES = 8 };

static pthread_mutex_t pool_lock = PTHREAD_MUTEX_INITIALIZER;
static struct map lent;
static uint8_t *spares[MOST_SPARES];
static size_t spare_count;

static pthread_mutex_t reading_lock = PTHREAD_MUTEX_INITIALIZER;
static bool exiting;
static uint64_t dropped;

void buffers_give(uint8_t **buffer, size_t *size, size_t *most_records) {
  struct guest_visit visit = guest_enter();
  pthread_mutex_lock(&pool_lock);
  /* Older releases can crash when refused, so there the bound has to give. */
  bool refused = lent.count >= MOST_BUFFERS && cupti_version >= CUPTI_THAT_TAKES_NO_BUFFER;
  *buffer = refused ? NULL : spare_count ? spares[--spare_count] : malloc(BUFFER_BYTES);
  if (*buffer)
    map_put(&lent, (uintptr_t)*buffer, *buffer);
  pthread_mutex_unlock(&pool_lock);
  *size = *buffer ? BUFFER_BYTES : 0;
  *most_records = 0;
  guest_leave(visit);
}

/* A buffer that another profiler lent to CUPTI is not ours to free. */
static void recycle(uint8_t *buffer) {
  pthread_mutex_lock(&pool_lock);
  bool ours = map_take(&lent, (uintptr_t)buffer);
  if (ours && spare_count < MOST_SPARES)
    spares[spare_count++] = buffer;
  else if (ours)
    free(buffer);
  pthread_mutex_unlock(&pool_lock);
}

/* CUPTI's count starts again from 0 at each reading. */
static void count_dropped(void) {
  size_t count = 0;
  struct lane *lane =
      cupti.ActivityGetNumDroppedRecords(NULL, 0, &count) == 0 && count ? recorder_lane() : NULL;
  if (lane) {
    FETCH_ADD(dropped, count);
    FETCH_ADD(lane->header->dropped_records, count);
  }
}

void buffers_take_back(void *context, uint32_t stream, uint8_t *buffer, size_t size, size_t used) {
  (void)context;
  (void)stream;
  (void)size;
  struct guest_visit visit = guest_enter();
  void *record = NULL;
  int status = STATUS_NO_MORE_RECORDS;
  pthread_mutex_lock(&reading_lock);
  /* Only CUPTI knows the size of its own release's records. */
  while (used && (status = cupti.ActivityGetNextRecord(buffer, used, &record)) == 0)
    activity_take(record, LOAD_RELAXED(exiting));
  pthread_mutex_unlock(&reading_lock);
  if (status != STATUS_NO_MORE_RECORDS)
    recorder_count_dropped();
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
  struct guest_visit visit = guest_enter();
  pthread_mutex_lock(&reading_lock);
  uint64_t accounted = activities_launches_seen() + LOAD_RELAXED(dropped);
  pthread_mutex_unlock(&reading_lock);
  guest_leave(visit);
  if (accounted < launched) {
    char text[64];
    snprintf(text, sizeof text, "%" PRIu64 " of %" PRIu64, launched - accounted, launched);
    recorder_note(GTAP_NOTE_TAKEN_OVER, text);
  }
}
