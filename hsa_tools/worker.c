#include "hsa_tools/worker.h"

#include "base/os/clocks.h"
#include "recorder/guest.h"

#include <linux/futex.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* It polls, and sleeps in between for a share of the time for which nothing has happened. */
enum { SHORTEST_NAP_NS = 5000, LONGEST_NAP_NS = NS_PER_MS, NAP_DIVISOR = 16, SLACK_NS = 1000 };

enum worker_state { STOPPED, RUNNING, STOPPING };

static bool (*do_job)(void);
static uint32_t state;
static uint32_t wakings;
static bool is_asleep;

static void forget_in_child(void) {
  state = STOPPED;
}
AFTER_FORK(forget_in_child);

static void sleep_unless_woken(uint32_t seen, const struct timespec *limit) {
  __atomic_store_n(&is_asleep, true, __ATOMIC_SEQ_CST);
  syscall(SYS_futex, &wakings, FUTEX_WAIT_PRIVATE, seen, limit);
  STORE_RELAXED(is_asleep, false);
}

static void *work(void *unused) {
  guest_enter(); /* for good, so that the program's signals go to its own threads */
  prctl(PR_SET_NAME, "gputap-hsa");
  prctl(PR_SET_TIMERSLACK, SLACK_NS);
  uint32_t seen = 0;
  uint64_t woken_at = 0;
  for (;;) {
    uint64_t now = os_steady_ns();
    uint32_t earlier = seen;
    seen = LOAD_ACQUIRE(wakings);
    if (LOAD_ACQUIRE(state) != RUNNING)
      break;
    woken_at = seen != earlier ? now : woken_at;
    bool is_needed = do_job();
    uint64_t nap = MIN(SHORTEST_NAP_NS + (now - woken_at) / NAP_DIVISOR, LONGEST_NAP_NS);
    sleep_unless_woken(seen, is_needed ? &(struct timespec){.tv_nsec = (long)nap} : NULL);
  }
  STORE_RELEASE(state, STOPPED);
  return unused;
}

static void interrupt_sleep(void) {
  __atomic_fetch_add(&wakings, 1, __ATOMIC_SEQ_CST);
  if (__atomic_load_n(&is_asleep, __ATOMIC_SEQ_CST) && EXCHANGE(is_asleep, false))
    KEEPING_ERRNO(syscall(SYS_futex, &wakings, FUTEX_WAKE_PRIVATE, 1));
}

static void start(void) {
  pthread_t thread;
  if (pthread_create(&thread, NULL, work, NULL) == 0)
    pthread_detach(thread);
  else
    STORE_RELEASE(state, STOPPED);
}

void worker_set_job(bool (*job)(void)) {
  do_job = job;
}

bool worker_wake(void) {
  if (LOAD_RELAXED(state) == STOPPED && COMPARE_EXCHANGE(state, &(uint32_t){STOPPED}, RUNNING))
    KEEPING_ERRNO(start());
  interrupt_sleep();
  return LOAD_RELAXED(state) == RUNNING;
}

void worker_stop(void) {
  if (!COMPARE_EXCHANGE(state, &(uint32_t){RUNNING}, STOPPING))
    return;
  interrupt_sleep();
  while (LOAD_ACQUIRE(state) != STOPPED)
    nanosleep(&(struct timespec){.tv_nsec = SHORTEST_NAP_NS}, NULL);
}
