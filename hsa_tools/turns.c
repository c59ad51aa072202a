#include "hsa_tools/turns.h"

#include "hsa_tools/flights.h"
#include "recorder/guest.h"

#include <stdlib.h>

/* A kernel may be waiting, through memory, for one that is waiting for its turn. So after this long
 * they run together, uncounted. That halves each time, for programs that make a habit of it. */
#define FIRST_PATIENCE_NS (4ULL * NS_PER_SECOND)
enum { WATCH_STEP_NS = 50 * NS_PER_MS };

enum stage { QUEUED, READY, RUNNING, OVER };

struct turn {
  struct turn *next;
  struct turnstile *turnstile;
  enum stage stage;
  uint64_t since; /* when it reached that stage */
  bool counted;
  bool disturbed;
  bool overdue;
  size_t reading_count;
  struct reading readings[];
};

struct turnstile {
  struct turnstile *next;
  struct meter *meter; /* NULL while it is spare */
  hsa_signal_t news;   /* counted down when the first turn becomes ready, and when it ends */
  hsa_signal_t gate;   /* open at 0; the packet that passes counts it down, which shuts it */
  struct turn *first;
  struct turn *last;
};

/* Taken after the lock of the flights. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct turnstile *turnstiles;
static uint64_t patience_ns = FIRST_PATIENCE_NS;
static bool is_contended;
static bool is_watched;

static void forget_in_child(void) {
  lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}
AFTER_FORK(forget_in_child);

static struct guest_visit lock_turns(void) {
  struct guest_visit visit = guest_enter_blocking_signals();
  pthread_mutex_lock(&lock);
  return visit;
}

static void unlock_turns(struct guest_visit visit) {
  pthread_mutex_unlock(&lock);
  guest_leave(visit);
}

static bool on_news(hsa_signal_value_t value, void *context) {
  (void)value;
  (void)context;
  flights_collect();
  return LOAD_RELAXED(turnstiles);
}

static struct turnstile *new_turnstile(void) {
  struct turnstile *turnstile = calloc(1, sizeof *turnstile);
  if (!turnstile)
    return NULL;
  if (REAL(hsa_amd_signal_create)(1, 0, NULL, 0, &turnstile->news) == HSA_STATUS_SUCCESS &&
      REAL(hsa_amd_signal_create)(1, 0, NULL, HSA_AMD_SIGNAL_AMD_GPU_ONLY, &turnstile->gate) ==
          HSA_STATUS_SUCCESS &&
      REAL(hsa_amd_signal_async_handler)(turnstile->news, HSA_SIGNAL_CONDITION_LT, 1, on_news,
                                         NULL) == HSA_STATUS_SUCCESS)
    return turnstile;
  if (turnstile->news.handle)
    REAL(hsa_signal_destroy)(turnstile->news);
  if (turnstile->gate.handle)
    REAL(hsa_signal_destroy)(turnstile->gate);
  free(turnstile);
  return NULL;
}

/* A handler cannot be taken off a signal, so turnstiles are used again. */
struct turnstile *turnstile_open(const struct agent *agent) {
  struct meter *meter = meter_of(agent);
  if (!meter)
    return NULL;
  struct guest_visit visit = lock_turns();
  struct turnstile *turnstile = turnstiles;
  while (turnstile && turnstile->meter)
    turnstile = turnstile->next;
  if (!turnstile && (turnstile = new_turnstile())) {
    turnstile->next = turnstiles;
    STORE_RELAXED(turnstiles, turnstile);
  }
  if (turnstile)
    turnstile->meter = meter;
  unlock_turns(visit);
  if (!turnstile)
    recorder_note(GTAP_NOTE_COUNTER_UNAVAILABLE,
                  "the runtime had no signals left, so a queue's kernels were not counted");
  return turnstile;
}

/* From then on the turn is its flight's, which may free it at once. */
static void end_first_turn(struct turnstile *turnstile) {
  struct turn *turn = turnstile->first;
  turnstile->first = turn->next;
  STORE_RELEASE(turn->stage, OVER);
}

void turnstile_close(struct turnstile *turnstile) {
  struct guest_visit visit = lock_turns();
  while (turnstile->first)
    end_first_turn(turnstile);
  REAL(hsa_signal_store_relaxed)(turnstile->news, 1);
  REAL(hsa_signal_store_relaxed)(turnstile->gate, 1);
  turnstile->meter = NULL;
  unlock_turns(visit);
}

struct turn *turn_create(struct turnstile *turnstile, bool counted) {
  size_t readings = counted ? turnstile->meter->plan.count : 0;
  struct turn *turn = malloc(sizeof *turn + readings * sizeof *turn->readings);
  if (turn)
    *turn = (struct turn){.turnstile = turnstile, .counted = counted};
  return turn;
}

size_t turn_packet_count(const struct turn *turn) {
  return 4 + (turn->counted ? probe_packets(turn->turnstile->meter->probe)->finish_count : 0);
}

static union packet barrier(hsa_signal_t after, hsa_signal_t done) {
  return (union packet){.barrier = {.header = HSA_PACKET_TYPE_BARRIER_AND | AFTER_EARLIER_PACKETS,
                                    .dep_signal = {after},
                                    .completion_signal = done}};
}

size_t turn_join(struct turn *turn, union packet packets[MOST_PACKETS_PER_TURN]) {
  const union packet dispatch = packets[0];
  size_t count = turn_packet_count(turn);
  struct turnstile *turnstile = turn->turnstile;
  const struct probe_packets *counting = probe_packets(turnstile->meter->probe);
  *packets++ = barrier((hsa_signal_t){0}, turnstile->news);
  *packets++ = barrier(turnstile->gate, turnstile->gate);
  if (turn->counted)
    *packets++ = counting->start;
  *packets = dispatch;
  packets->dispatch.header |= AFTER_EARLIER_PACKETS;
  for (size_t at = 0; turn->counted && at < counting->finish_count; at++)
    *++packets = counting->finish[at];
  if (!turn->counted)
    *++packets = barrier((hsa_signal_t){0}, (hsa_signal_t){0});
  packets->barrier.completion_signal = turnstile->news;
  struct guest_visit visit = lock_turns();
  *(turnstile->first ? &turnstile->last->next : &turnstile->first) = turn;
  turnstile->last = turn;
  unlock_turns(visit);
  return count;
}

bool turn_is_over(const struct turn *turn) {
  return LOAD_ACQUIRE(turn->stage) == OVER;
}

void turn_write_completed(const struct turn *turn, const struct command_record *record,
                          const struct device_times *times, uint64_t seen) {
  command_write_counted(record, times, seen, turn->readings, turn->reading_count);
}

void turn_free(struct turn *turn) {
  free(turn);
}

static void *watch(void *unused) {
  for (bool going_on = true; going_on;) {
    nanosleep(&(struct timespec){.tv_nsec = WATCH_STEP_NS}, NULL);
    flights_collect();
    struct guest_visit visit = lock_turns();
    going_on = is_watched = is_contended;
    unlock_turns(visit);
  }
  return unused;
}

/* The runtime has no timers, so a thread keeps the time for as long as a kernel waits. It inherits
 * the signals that are blocked with the lock. */
static void start_watching(void) {
  pthread_t thread;
  is_watched = pthread_create(&thread, NULL, watch, NULL) == 0;
  if (is_watched)
    pthread_detach(thread);
}

/* The turn at the head of a queue of this GPU, if it is at that stage. */
static struct turn *head_at(const struct turnstile *turnstile, const struct meter *meter,
                            enum stage stage) {
  struct turn *turn = turnstile->meter == meter ? turnstile->first : NULL;
  return turn && turn->stage == stage ? turn : NULL;
}

static void lose_patience(void) {
  if (patience_ns == FIRST_PATIENCE_NS)
    recorder_note(GTAP_NOTE_COUNTER_UNAVAILABLE,
                  "a kernel ran for seconds while one on another queue waited for its turn, so in "
                  "case they needed each other they ran together, and were not counted");
  patience_ns = MAX(patience_ns / 2, WATCH_STEP_NS);
}

/* Returns false if `next` must wait. Else marks the readings that starting it spoils. */
static bool make_way(const struct meter *meter, struct turn *next, uint64_t now) {
  bool clashes = false;
  bool any_overdue = false;
  uint64_t stuck_since = next->since;
  for (struct turnstile *each = turnstiles; each; each = each->next) {
    const struct turn *running = head_at(each, meter, RUNNING);
    if (running) {
      clashes |= running->counted || next->counted;
      any_overdue |= running->overdue;
      stuck_since = MAX(stuck_since, running->since);
    }
  }
  if (!clashes)
    return true;
  if (!any_overdue && now - stuck_since < patience_ns)
    return false;
  if (!any_overdue)
    lose_patience();
  next->disturbed = true;
  for (struct turnstile *each = turnstiles; each; each = each->next) {
    struct turn *running = head_at(each, meter, RUNNING);
    if (running) {
      running->disturbed = true;
      running->overdue |= !any_overdue;
    }
  }
  return true;
}

/* Starts the turn that has waited longest, if it can. */
static bool admit_next(const struct meter *meter, uint64_t now) {
  struct turn *next = NULL;
  for (struct turnstile *each = turnstiles; each; each = each->next) {
    struct turn *ready = head_at(each, meter, READY);
    if (ready && (!next || ready->since < next->since))
      next = ready;
  }
  if (!next || !make_way(meter, next, now))
    return false;
  if (next->counted && !next->disturbed)
    probe_clear(meter->probe);
  STORE_RELAXED(next->stage, RUNNING);
  next->since = now;
  REAL(hsa_signal_store_screlease)(next->turnstile->gate, 0);
  return true;
}

static void take_news(struct turnstile *turnstile, uint64_t now) {
  for (struct turn *turn;
       (turn = turnstile->first) && REAL(hsa_signal_load_scacquire)(turnstile->news) < 1;) {
    REAL(hsa_signal_add_relaxed)(turnstile->news, 1);
    if (turn->stage == QUEUED) {
      STORE_RELAXED(turn->stage, READY);
      turn->since = now;
      continue;
    }
    if (turn->counted && !turn->disturbed)
      turn->reading_count = meter_read(turnstile->meter, turn->readings);
    end_first_turn(turnstile);
  }
}

void turns_advance(void) {
  if (!LOAD_RELAXED(turnstiles))
    return;
  struct guest_visit visit = lock_turns();
  uint64_t now = now_ns(CLOCK_MONOTONIC);
  for (struct turnstile *each = turnstiles; each; each = each->next)
    take_news(each, now);
  is_contended = false;
  for (struct turnstile *each = turnstiles; each; each = each->next) {
    while (head_at(each, each->meter, READY) && admit_next(each->meter, now))
      continue;
    is_contended |= head_at(each, each->meter, READY) != NULL;
  }
  if (is_contended && !is_watched)
    start_watching();
  unlock_turns(visit);
}

/* Kernels that are still in line, with their signals and buffers, are left to the departing
 * runtime. */
void turns_stop(void) {
  bool all_idle = true;
  struct guest_visit visit = lock_turns();
  for (struct turnstile *turnstile; (turnstile = turnstiles); free(turnstile)) {
    STORE_RELAXED(turnstiles, turnstile->next);
    all_idle &= !turnstile->first;
    if (!turnstile->first) {
      REAL(hsa_signal_destroy)(turnstile->news);
      REAL(hsa_signal_destroy)(turnstile->gate);
    }
  }
  is_contended = false;
  unlock_turns(visit);
  meters_stop(all_idle);
}
