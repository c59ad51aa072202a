#include "recorder/guest.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { EXIT_LOCK_ATTEMPTS = 100 };

bool guest_logs;

bool guest_lock_at_exit(pthread_mutex_t *lock) {
  for (int attempt = 0; attempt < EXIT_LOCK_ATTEMPTS; attempt++) {
    if (pthread_mutex_trylock(lock) == 0)
      return true;
    nanosleep(&(struct timespec){.tv_nsec = NS_PER_MS}, NULL);
  }
  return false;
}

bool guest_write(int descriptor, const char *bytes, size_t length) {
  sigset_t caused;
  sigset_t before;
  sigemptyset(&caused);
  sigaddset(&caused, SIGPIPE);
  sigaddset(&caused, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &caused, &before);
  for (ssize_t wrote; length && (wrote = TEMP_FAILURE_RETRY(write(descriptor, bytes, length))) > 0;
       bytes += wrote)
    length -= (size_t)wrote;
  if (length && (errno == EPIPE || errno == EFBIG))
    KEEPING_ERRNO(sigtimedwait(&caused, NULL, &(struct timespec){0}));
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return !length;
}

void guest_warn(const char *format, ...) {
  struct guest_visit visit = guest_enter();
  char line[1024];
  size_t length = (size_t)snprintf(line, sizeof line, "gputap[%d]: ", getpid());
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line + length, sizeof line - length, format, arguments);
  va_end(arguments);
  for (; line[length]; length++)
    if ((unsigned char)line[length] < ' ' || line[length] == '\x7f')
      line[length] = '?';
  line[length++] = '\n';
  guest_write(STDERR_FILENO, line, length);
  guest_leave(visit);
}
