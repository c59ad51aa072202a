#include "cli/block/subject.h"

#include "cli/launch/linux/descendants.h"
#include "cli/launch/surroundings.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

void subject_look(uint32_t pid, struct watch *watch) {
  struct observers observers = {.watch = watch};
  stop_causes_begin(&observers.stop_causes);
  descendants_sample(&observers, (pid_t)pid, getpid());
  stop_causes_end(&observers.stop_causes, (struct process_ending){0});
  followed_free(&observers.followed);
  /* The system shows only the variables that a process started with. */
  FOR_EACH (sighting, watch->sightings) {
    if (sighting->pid != pid && !sighting->forked)
      continue;
    strings_free(&sighting->variables);
    sighting->variables = own_recording_variables();
    for (enum backend api = 0; api < API_COUNT; api++)
      sighting->uses[api].lost_variable = false;
  }
}

/* A job manager sends these to every process of the job. */
void subject_leave_signals(void) {
  static const int numbers[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGUSR1, SIGUSR2, SIGXFSZ};
  for (size_t at = 0; at < COUNT_OF(numbers); at++)
    signal(numbers[at], SIG_IGN);
}

/* Its forked children hold the pipe open, so that tells nothing of its end. */
bool subject_read_line(uint32_t pid, char *line, int size) {
  enum { LOOK_EVERY_MS = 50 };
  while (poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, LOOK_EVERY_MS) <= 0)
    if (getppid() != (pid_t)pid)
      return false;
  if (fgets(line, size, stdin))
    return true;
  /* A process closes its files a moment before it is gone. After an exec it stays. */
  for (int ms = 0; ms < 10 * LOOK_EVERY_MS && getppid() == (pid_t)pid; ms++)
    poll(NULL, 0, 1);
  return false;
}
