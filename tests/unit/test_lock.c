#include "base/os/clocks.h"
#include "recorder/lock.h"
#include "tests/unit/unit.h"

#include <pthread.h>

enum { THREADS = 40, HOLD_NS = 40 * NS_PER_MS, PATIENCE_S = 1 };

static struct guest_lock lock;
static unsigned turns;

static void *take_turn(void *unused) {
  if (guest_lock_within(&lock, PATIENCE_S)) {
    turns++;
    os_sleep(HOLD_NS);
    guest_unlock(&lock);
  }
  return unused;
}

TEST(a_long_line_of_waiters_is_no_abandoned_lock) {
  pthread_t threads[THREADS];
  for (size_t at = 0; at < THREADS; at++)
    assert_int_equal(pthread_create(&threads[at], NULL, take_turn, NULL), 0);
  for (size_t at = 0; at < THREADS; at++)
    pthread_join(threads[at], NULL);
  assert_int_equal(turns, THREADS);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_long_line_of_waiters_is_no_abandoned_lock)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
