#include "cli/pause_flags.h"

#include "base/os/clocks.h"
#include "base/os/files.h"
#include "base/os/threads.h"
#include "support/invocation.h"

#include <errno.h>

bool pause_flag_set(const struct source *source, uint32_t paused) {
  int descriptor = os_open_in(OS_CURRENT_DIRECTORY, source->path, OPEN_TO_UPDATE);
  bool done = descriptor >= 0 &&
              os_write_at(descriptor, &paused, sizeof paused, offsetof(struct gtap_header, paused));
  int error = errno;
  if (descriptor >= 0 && !os_close(descriptor) && done) {
    done = false;
    error = errno;
  }
  if (!done)
    say("cannot change %s: %s", source->path, strerror(error));
  return done;
}

static bool is_waking(const struct source *source) {
  uint32_t flag = 0;
  int descriptor = os_open_in(OS_CURRENT_DIRECTORY, source->path, OPEN_TO_UPDATE);
  if (descriptor >= 0) {
    os_read_at(descriptor, &flag, sizeof flag, offsetof(struct gtap_header, is_waking));
    os_close(descriptor);
  }
  return flag;
}

/* A process may be stopped, and never answer. */
void pause_flags_wait_until_awake(const struct profile *profile) {
  uint64_t deadline = os_steady_ns() + UINT64_C(3) * NS_PER_SECOND;
  FOR_EACH (source, profile->sources)
    while (may_be_live(*source) && is_waking(*source) && os_steady_ns() < deadline)
      os_sleep(NS_PER_MS);
}
