/* Requests to the kernel's perf. A stopped child stands for a thread that has no CPU. */
#include "base/os/threads.h"
#include "cli/launch/sampling/linux/descriptors.h"
#include "cli/launch/sampling/linux/perf.h"
#include "cli/launch/sampling/linux/refusals.h"
#include "tests/unit/unit.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_MS = 20000 };

static pid_t child;
static struct perf_probe *probe;

int refusal_of(__attribute__((unused)) enum guarded_call call) {
  return prctl(PR_GET_SECCOMP) ? EPERM : 0;
}

static int start_stopped_child(__attribute__((unused)) void **state) {
  if (!(child = fork())) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    raise(SIGSTOP);
    for (;;)
      continue;
  }
  return waitpid(child, NULL, WUNTRACED) != child;
}

static int end_child(__attribute__((unused)) void **state) {
  perf_close(probe);
  kill(child, SIGKILL);
  return waitpid(child, NULL, 0) != child;
}

static void ask_about_child(void) {
  probe = perf_open((uint32_t)child);
  if (!probe && (errno == EACCES || errno == EPERM))
    skip();
  assert_non_null(probe);
  perf_ask(probe);
}

TEST(a_request_stays_open_until_the_thread_runs) {
  ask_about_child();
  assert_true(perf_may_still_answer(probe));

  kill(child, SIGCONT);
  for (int ms = 0; ms < PATIENCE_MS && !perf_has_answer(probe); ms++)
    os_sleep(NS_PER_MS);
  assert_true(perf_has_answer(probe));
  assert_false(perf_may_still_answer(probe));
}

TEST(a_request_whose_count_stands_still_is_given_up) {
  struct perf_answer answer;
  ask_about_child();
  assert_true(perf_may_still_answer(probe));
  assert_false(perf_may_still_answer(probe));
  assert_false(perf_take(probe, &answer));

  perf_ask(probe);
  assert_true(perf_may_still_answer(probe));
}

#define WITH_CHILD(test) cmocka_unit_test_setup_teardown(test, start_stopped_child, end_child)

int main(void) {
  const struct CMUnitTest tests[] = {WITH_CHILD(a_request_stays_open_until_the_thread_runs),
                                     WITH_CHILD(a_request_whose_count_stands_still_is_given_up)};
  descriptors_prepare();
  return cmocka_run_group_tests(tests, NULL, NULL);
}
