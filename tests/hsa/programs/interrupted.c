#include "tests/hsa/programs/rig.h"

#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>

static sigjmp_buf back;

static void jump_back(int signal_number) {
  (void)signal_number;
  siglongjmp(back, 1); // NOLINT(bugprone-signal-handler,cert-sig30-c)
}

/* Jumps out of its waits so many times while a kernel is held up. That kernel must still finish,
 * and so must more of them than the queue holds. */
SCENARIO(jumps_out_of_waits) {
  static struct gpu gpu;
  static hsa_signal_t gate;
  static hsa_signal_t open;
  static volatile long jumps;
  sigset_t alarm;
  sigemptyset(&alarm);
  sigaddset(&alarm, SIGALRM);
  sigprocmask(SIG_BLOCK, &alarm, NULL); /* for the runtime's threads */
  gpu = gpu_open(0, 64);
  gate = new_signal();
  open = new_signal();
  barrier(gpu.queue, gate, NO_SIGNAL);
  dispatch(gpu.queue, find_kernel(&gpu, "alpha.kd"), GRID, gpu.signal);
  sigprocmask(SIG_UNBLOCK, &alarm, NULL);
  signal(SIGALRM, jump_back);
  sigsetjmp(back, true);
  if (jumps++ < number(arguments[0])) {
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 100}, NULL);
    for (;;)
      hsa_signal_wait_relaxed(open, HSA_SIGNAL_CONDITION_EQ, 1, 0, HSA_WAIT_STATE_ACTIVE);
  }
  hsa_signal_store_screlease(gate, 0);
  await(gpu.signal);
  for (int at = 0; at < 100; at++) {
    dispatch(gpu.queue, find_kernel(&gpu, "alpha.kd"), GRID, gpu.signal);
    await(gpu.signal);
  }
  puts("went on");
}
