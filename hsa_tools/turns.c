#include "hsa_tools/turns.h"

#include "hsa_tools/worker.h"

#include <sched.h>
#include <stdlib.h>

/* A kernel may be waiting, through memory, for one that is waiting for its turn. So after this long
 * they run together, uncounted. That halves each time, for programs that make a habit of it. */
#define FIRST_PATIENCE_NS (4ULL * NS_PER_SECOND)
enum { LEAST_PATIENCE_NS = 50 * NS_PER_MS };

enum stage { QUEUED, READY, RUNNING, OVER };
enum use { SPARE, OPEN, CLOSING };

struct turn {
  struct turn *next;
  struct turnstile *turnstile;
  uint32_t owners; /* its flight and its turnstile */
  enum stage stage;
  uint64_t since; /* when it reached that stage */
  bool counted;
  bool disturbed;
  bool overdue;
  size_t reading_count;
  struct reading readings[];
};

/* The program's threads only add to these lists. The rest is the worker's, so it needs no lock. */
struct turnstile {
  struct turnstile *next;
  struct meter *meter;
  enum use use;
  hsa_signal_t news;     /* counted down when the first turn becomes ready, and when it ends */
  hsa_signal_t gate;     /* open at 0; the packet that passes counts it down, which shuts it */
  struct turn *arrivals; /* newest first */
  struct turn *first;
  struct turn *last;
};

static struct turnstile *turnstiles;
static uint64_t patience_ns = FIRST_PATIENCE_NS;

static bool create_signal(hsa_signal_t *signal) {
  return REAL(hsa_amd_signal_create)(1, 0, NULL, HSA_AMD_SIGNAL_AMD_GPU_ONLY, signal) ==
         HSA_STATUS_SUCCESS;
}

static void destroy_signal(hsa_signal_t *signal) {
  if (signal->handle)
    REAL(hsa_signal_destroy)(*signal);
  signal->handle = 0;
}

static struct turnstile *take_spare(struct meter *meter) {
  for (struct turnstile *each = LOAD_ACQUIRE(turnstiles); each; each = each->next)
    if (each->meter == meter && COMPARE_EXCHANGE(each->use, &(enum use){SPARE}, OPEN))
      return each;
  struct turnstile *turnstile = calloc(1, sizeof *turnstile);
  if (turnstile) {
    *turnstile = (struct turnstile){.meter = meter, .use = OPEN};
    PUSH_ATOMICALLY(turnstiles, turnstile, next);
  }
  return turnstile;
}

struct turnstile *turnstile_open(const struct agent *agent) {
  struct meter *meter = meter_of(agent);
  if (!meter)
    return NULL;
  struct turnstile *turnstile = worker_wake() ? take_spare(meter) : NULL;
  if (turnstile && create_signal(&turnstile->news) && create_signal(&turnstile->gate))
    return turnstile;
  if (turnstile)
    turnstile_close(turnstile);
  recorder_note(GTAP_NOTE_COUNTER_UNAVAILABLE,
                "there was no thread or signal left, so a queue's kernels were not counted");
  return NULL;
}

void turnstile_close(struct turnstile *turnstile) {
  STORE_RELEASE(turnstile->use, CLOSING);
  worker_wake();
}

struct turn *turn_create(struct turnstile *turnstile, bool counted) {
  size_t readings = counted ? turnstile->meter->plan.count : 0;
  struct turn *turn = malloc(sizeof *turn + readings * sizeof *turn->readings);
  if (turn)
    *turn = (struct turn){.turnstile = turnstile, .owners = 2, .counted = counted};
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
  bool is_plain = packet_type(&dispatch) == HSA_PACKET_TYPE_KERNEL_DISPATCH;
  size_t count = turn_packet_count(turn);
  struct turnstile *turnstile = turn->turnstile;
  const struct probe_packets *counting = probe_packets(turnstile->meter->probe);
  *packets++ = barrier(is_plain ? (hsa_signal_t){0} : dispatch.cluster.dep_signal, turnstile->news);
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
  PUSH_ATOMICALLY(turnstile->arrivals, turn, next);
  worker_wake();
  return count;
}

bool turn_is_over(const struct turn *turn) {
  return LOAD_ACQUIRE(turn->stage) == OVER;
}

void turn_write_completed(const struct turn *turn, const struct command_record *record,
                          const struct device_times *times, uint64_t seen) {
  command_write_counted(record, times, seen, turn->readings, turn->reading_count);
}

void turn_release(struct turn *turn) {
  if (__atomic_sub_fetch(&turn->owners, 1, __ATOMIC_ACQ_REL) == 0)
    free(turn);
}

void turn_discard(struct turn *turn) {
  free(turn);
}

static void take_arrivals(struct turnstile *turnstile) {
  struct turn *newest = EXCHANGE(turnstile->arrivals, NULL);
  struct turn *oldest = NULL;
  for (struct turn *turn = newest, *earlier = NULL; turn; turn = earlier) {
    earlier = turn->next;
    turn->next = oldest;
    oldest = turn;
  }
  if (!newest)
    return;
  *(turnstile->first ? &turnstile->last->next : &turnstile->first) = oldest;
  turnstile->last = newest;
}

static void end_first_turn(struct turnstile *turnstile) {
  struct turn *turn = turnstile->first;
  turnstile->first = turn->next;
  STORE_RELEASE(turn->stage, OVER);
  turn_release(turn);
}

static void make_spare(struct turnstile *turnstile) {
  take_arrivals(turnstile);
  while (turnstile->first)
    end_first_turn(turnstile);
  destroy_signal(&turnstile->news);
  destroy_signal(&turnstile->gate);
  STORE_RELEASE(turnstile->use, SPARE);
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
  patience_ns = MAX(patience_ns / 2, LEAST_PATIENCE_NS);
}

/* Returns false if `next` must wait. Else marks the readings that starting it spoils. */
static bool make_way(const struct meter *meter, struct turn *next, uint64_t now) {
  bool clashes = false;
  bool any_overdue = false;
  uint64_t stuck_since = next->since;
  for (struct turnstile *each = LOAD_ACQUIRE(turnstiles); each; each = each->next) {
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
  for (struct turnstile *each = LOAD_ACQUIRE(turnstiles); each; each = each->next) {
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
  for (struct turnstile *each = LOAD_ACQUIRE(turnstiles); each; each = each->next) {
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
    worker_wake(); /* which keeps its naps short */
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

bool turns_advance(void) {
  uint64_t now = now_ns(CLOCK_MONOTONIC);
  for (struct turnstile *each = LOAD_ACQUIRE(turnstiles); each; each = each->next) {
    if (LOAD_ACQUIRE(each->use) == CLOSING)
      make_spare(each);
    take_arrivals(each);
    take_news(each, now);
  }
  bool any_left = false;
  for (struct turnstile *each = LOAD_ACQUIRE(turnstiles); each; each = each->next) {
    while (head_at(each, each->meter, READY) && admit_next(each->meter, now))
      continue;
    any_left |= each->first != NULL;
  }
  return any_left;
}

void turns_await_closing(void) {
  for (struct turnstile *each = LOAD_ACQUIRE(turnstiles); each; each = each->next)
    while (LOAD_ACQUIRE(each->use) == CLOSING && worker_wake())
      sched_yield();
}

/* The signals and buffers of queues that are still open are left to the departing runtime. */
void turns_stop(void) {
  bool all_idle = true;
  for (struct turnstile *turnstile; (turnstile = turnstiles); free(turnstile)) {
    turnstiles = turnstile->next;
    take_arrivals(turnstile);
    all_idle &= !turnstile->first;
    while (turnstile->first)
      end_first_turn(turnstile);
  }
  meters_stop(all_idle);
}
