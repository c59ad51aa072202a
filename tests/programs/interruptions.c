/* Programs whose threads are taken away in the middle of a call. Each goes on using OpenCL. */
#include "tests/programs/rig.h"

#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>
#include <sys/wait.h>

static struct rig rig;
static bool takes_locks;
static sigjmp_buf back;
static pthread_t main_thread;

/* The stand-in driver takes no lock in these. The layer takes its own for the second. */
/* NOLINTBEGIN(bugprone-signal-handler,cert-sig30-c): that is what is tested */
static void call_once(void) {
  clSetKernelArg(rig.alpha, 1, sizeof(cl_int), &(cl_int){1});
  if (takes_locks)
    clRetainMemObject(rig.buffer);
}
/* NOLINTEND(bugprone-signal-handler,cert-sig30-c) */

static void call_until(void (*handler)(int), long microseconds) {
  signal(SIGALRM, handler);
  setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = microseconds}, NULL);
  for (;;)
    call_once();
}

/* Like a driver's thread, it blocks no signal. */
static void *idle(void *started) {
  sem_post(started);
  for (;;)
    pause();
  return NULL;
}

static void check_thread(void) {
  if (pthread_self() != main_thread)
    abort();
}

static int count_descriptors(void) {
  int count = 0;
  for (int descriptor = 0; descriptor < 1024; descriptor++)
    count += fcntl(descriptor, F_GETFD) >= 0;
  return count;
}

static void start(char **arguments) {
  static sem_t started;
  main_thread = pthread_self();
  sem_init(&started, 0, 0);
  pthread_create(&(pthread_t){0}, NULL, idle, &started);
  sem_wait(&started); /* a thread that starts takes any signal that is pending */
  rig = rig_on(0, 0);
  takes_locks = strcmp(arguments[0], "locks") == 0;
}

static void run_a_kernel(void) {
  launch(rig.queue, rig.beta, NULL, NULL);
  OK(clFinish(rig.queue));
}

static void *run_on_thread(void *unused) {
  run_a_kernel();
  return unused;
}

static void go_on(void) {
  pthread_t thread;
  run_a_kernel();
  pthread_create(&thread, NULL, run_on_thread, NULL);
  pthread_join(thread, NULL);
  pid_t child = fork();
  call_once();
  if (!child)
    _exit(EXIT_SUCCESS);
  int status = -1;
  waitpid(child, &status, 0);
  OK(status);
  puts("went on");
}

static void exit_now(int signal_number) {
  (void)signal_number;
  check_thread();     // NOLINT(bugprone-signal-handler,cert-sig30-c)
  exit(EXIT_SUCCESS); // NOLINT(bugprone-signal-handler,cert-sig30-c)
}

/* handler_exits calls|locks MICROSECONDS */
SCENARIO(handler_exits) {
  start(arguments);
  atexit(go_on);
  call_until(exit_now, number(arguments[1]));
}

static void jump_back(int signal_number) {
  (void)signal_number;
  check_thread();      // NOLINT(bugprone-signal-handler,cert-sig30-c)
  siglongjmp(back, 1); // NOLINT(bugprone-signal-handler,cert-sig30-c)
}

/* handler_jumps calls|locks TIMES */
SCENARIO(handler_jumps) {
  static volatile long jumps;
  start(arguments);
  sigsetjmp(back, true);
  if (jumps++ < number(arguments[1]))
    call_until(jump_back, 100);
  go_on();
  printf("descriptors %d\n", count_descriptors());
}

static volatile sig_atomic_t handled;

static void call_and_return(int signal_number) {
  (void)signal_number;
  check_thread(); // NOLINT(bugprone-signal-handler,cert-sig30-c)
  call_once();    // NOLINT(bugprone-signal-handler,cert-sig30-c)
  handled++;
}

/* handler_calls calls|locks TIMES. It prints how often it set an argument. */
SCENARIO(handler_calls) {
  start(arguments);
  signal(SIGALRM, call_and_return);
  long calls = 0;
  while (handled < number(arguments[1])) {
    sig_atomic_t before = handled;
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 50}, NULL);
    for (; handled == before; calls++)
      call_once();
  }
  printf("set %ld\n", calls + handled);
  go_on();
}

static void *call_until_cancelled(void *unused) {
  pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL); // NOLINT(cert-pos47-c)
  for (;;)
    call_once();
  return unused;
}

/* cancels calls|locks TIMES */
SCENARIO(cancels) {
  start(arguments);
  for (long left = number(arguments[1]); left > 0; left--) {
    pthread_t thread;
    pthread_create(&thread, NULL, call_until_cancelled, NULL);
    usleep(1000);
    pthread_cancel(thread);
    pthread_join(thread, NULL);
  }
  go_on();
}
