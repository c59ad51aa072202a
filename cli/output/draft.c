#include "cli/output/draft.h"

#include "base/environment.h"
#include "base/files.h"
#include "cli/command.h"
#include "cli/output/inputs.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/xattr.h>
#include <unistd.h>

static const char *volatile draft;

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

int draft_create(const struct target *target, char **path) {
  *path = format_text("%.*s.gputap-XXXXXX", (int)(base_name(target->path) - target->path),
                      target->path);
  int descriptor = mkostemp(*path, O_CLOEXEC);
  /* A file can be writable in a directory that is not. */
  if (descriptor < 0 && target->exists && (errno == EACCES || errno == EROFS)) {
    free(*path);
    *path = format_text("%s/gputap-XXXXXX", variable_or("TMPDIR", "/var/tmp"));
    descriptor = mkostemp(*path, O_CLOEXEC);
  }
  if (descriptor >= 0) {
    draft = *path;
    guard_against_signals();
  }
  return descriptor;
}

static int rename_draft(int descriptor, const struct target *target, mode_t mode) {
  struct stat status;
  if (fstat(descriptor, &status) != 0)
    return errno;
  mode = inputs_limit_mode(mode, status.st_gid);
  fchmod(descriptor, mode);
  if (fstat(descriptor, &status) == 0 && status.st_mode & ~mode & (S_IRGRP | S_IROTH))
    say("%s is on a file system that ignores permissions, so others may read it", target->path);
  if (rename(draft, target->path) != 0)
    return errno;
  draft = NULL;
  return 0;
}

/* Room is reserved first, so that a full disk leaves the old content. */
static int copy_into(int file, int descriptor, const struct stat *old) {
  off_t size = lseek(descriptor, 0, SEEK_END);
  mode_t mode = inputs_limit_mode(old->st_mode & 0777, old->st_gid);
  if ((size && fallocate(file, FALLOC_FL_KEEP_SIZE, 0, size) != 0 && errno != EOPNOTSUPP) ||
      (mode != (old->st_mode & 0777) && fchmod(file, mode) != 0))
    return errno;
  for (off_t done = 0; done < size;)
    if (sendfile(file, descriptor, &done, (size_t)(size - done)) <= 0)
      return errno;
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

int draft_publish(int descriptor, const struct target *target) {
  const struct stat *old = &target->status;
  mode_t mask = umask(0);
  umask(mask);
  if (!target->exists)
    return rename_draft(descriptor, target, 0666 & ~mask);
  if (fsync(descriptor) != 0 && errno != EINVAL)
    return errno;
  /* The shell's `>` keeps a file's other names, owner, group and access list. */
  bool may_rename = old->st_nlink == 1 && old->st_uid == geteuid() &&
                    getxattr(target->path, "system.posix_acl_access", NULL, 0) <= 0 &&
                    fchown(descriptor, old->st_uid, old->st_gid) == 0;
  if (may_rename && !rename_draft(descriptor, target, old->st_mode & 0777))
    return 0;
  return overwrite(descriptor, target);
}

void draft_discard(void) {
  if (draft)
    unlink(draft);
  draft = NULL;
}
