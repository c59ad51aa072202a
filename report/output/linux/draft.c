#include "report/output/draft.h"

#include "base/environment.h"
#include "base/files.h"
#include "base/os/paths.h"
#include "base/os/streams.h"
#include "report/output/inputs.h"
#include "support/invocation.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *volatile draft;
static struct watched_stream watched;

static void remove_draft_and_die(int signal_number) {
  if (draft)
    unlink(draft);
  raise(signal_number);
}

static void guard_against_signals(void) {
  static const int fatal[] = {SIGINT, SIGTERM, SIGHUP};
  signal(SIGXFSZ, SIG_IGN);
  for (size_t at = 0; at < COUNT_OF(fatal); at++) {
    struct sigaction action;
    if (sigaction(fatal[at], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
      sigaction(
          fatal[at],
          &(struct sigaction){.sa_handler = remove_draft_and_die, .sa_flags = (int)SA_RESETHAND},
          NULL);
  }
}

static int create_draft(const struct target *target, char **path) {
  *path = format_text("%.*s.gputap-XXXXXX", (int)(base_name(target->path) - target->path),
                      target->path);
  int descriptor = mkostemp(*path, O_CLOEXEC);
  /* A file can be writable in a directory that is not. */
  if (descriptor < 0 && target->exists && (errno == EACCES || errno == EROFS)) {
    free(*path);
    *path = format_text("%s/gputap-XXXXXX", variable_or("TMPDIR", OS_TEMPORARY_FILES));
    descriptor = mkostemp(*path, O_CLOEXEC);
  }
  if (descriptor >= 0) {
    draft = *path;
    guard_against_signals();
  }
  return descriptor;
}

FILE *draft_open(const struct target *target, char **path) {
  int descriptor = -1;
  if (target->own_descriptor >= 0)
    descriptor = fcntl(target->own_descriptor, F_DUPFD_CLOEXEC, 0);
  else if (target->is_descriptor || (target->exists && !target->status.is_regular))
    descriptor = open(target->path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY);
  else
    descriptor = create_draft(target, path);
  return descriptor < 0 ? NULL : os_watch_stream(&watched, descriptor);
}

static int rename_draft(int descriptor, const struct target *target, mode_t mode) {
  struct file_status status;
  if (!os_file_status(descriptor, &status))
    return errno;
  mode = inputs_limit_mode(mode, status.group);
  fchmod(descriptor, mode);
  if (os_file_status(descriptor, &status) &&
      status.permissions & ~mode & (GROUP_READS | OTHERS_READ))
    say("%s is on a file system that ignores permissions, so others may read it", target->path);
  if (rename(draft, target->path) != 0)
    return errno;
  draft = NULL;
  return 0;
}

/* Room is reserved first, so that a full disk leaves the old content. */
static int copy_into(int file, int descriptor, const struct file_status *old) {
  off_t size = lseek(descriptor, 0, SEEK_END);
  mode_t mode = inputs_limit_mode(old->permissions, old->group);
  if (size < 0 ||
      (size && fallocate(file, FALLOC_FL_KEEP_SIZE, 0, size) != 0 && errno != EOPNOTSUPP) ||
      (mode != old->permissions && fchmod(file, mode) != 0))
    return errno;
  for (off_t done = 0; done < size;) {
    ssize_t sent = sendfile(file, descriptor, &done, (size_t)(size - done));
    if (sent <= 0)
      return sent ? errno : EIO;
  }
  return ftruncate(file, size) == 0 ? 0 : errno;
}

static int overwrite(int descriptor, const struct target *target) {
  sigset_t all;
  sigset_t before;
  int file = open(target->path, O_WRONLY | O_NOFOLLOW | O_CLOEXEC);
  if (file < 0)
    return errno;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &before);
  int error = copy_into(file, descriptor, &target->status);
  sigprocmask(SIG_SETMASK, &before, NULL);
  return close(file) != 0 && !error ? errno : error;
}

static int publish(int descriptor, const struct target *target) {
  const struct file_status *old = &target->status;
  mode_t mask = umask(0);
  umask(mask);
  if (!target->exists)
    return rename_draft(descriptor, target, 0666 & ~mask);
  if (fsync(descriptor) != 0 && errno != EINVAL)
    return errno;
  /* The shell's `>` keeps a file's other names, owner, group and access list. */
  bool may_rename = old->names == 1 && old->owner == geteuid() &&
                    !os_has_access_list(target->path) &&
                    fchown(descriptor, old->owner, old->group) == 0;
  if (may_rename && !rename_draft(descriptor, target, old->permissions))
    return 0;
  return overwrite(descriptor, target);
}

int draft_commit(FILE *stream, const struct target *target) {
  /* A network file system may tell of a full disk only when a descriptor is closed. */
  int copy = draft ? fcntl(watched.descriptor, F_DUPFD_CLOEXEC, 0) : -1;
  int not_copied = draft && copy < 0 ? errno : 0;
  int error = os_close_watched(stream, &watched);
  error = error ? error : not_copied;
  if (!error && draft)
    error = publish(copy, target);
  if (copy >= 0)
    close(copy);
  return error;
}

void draft_discard(void) {
  if (draft)
    unlink(draft);
  draft = NULL;
}
