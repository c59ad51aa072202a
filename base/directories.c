#include "base/directories.h"

#include "base/environment.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

enum { MOST_LINKS = 40, ANCHOR_FLAGS = O_PATH | O_CLOEXEC | O_NOFOLLOW };

/* Root also trusts the user for whom sudo runs it. */
static bool is_own(uid_t owner) {
  return owner == geteuid() ||
         (!geteuid() && owner == strtoul(variable_or("SUDO_UID", "0"), NULL, 10));
}

bool is_planted(const struct stat *directory, const struct stat *entry) {
  return directory->st_mode & S_IWOTH && entry->st_uid && entry->st_uid != directory->st_uid &&
         !is_own(entry->st_uid);
}

struct descent {
  int directory;
  mode_t shared_mode;
  unsigned links;
  char rest[PATH_MAX];
};

static int move_to(struct descent *descent, int directory) {
  int error = directory < 0 ? errno : 0;
  close(descent->directory);
  descent->directory = directory;
  return error;
}

/* Puts the link's target before the rest of the path. */
static int follow(struct descent *descent, int link) {
  char target[PATH_MAX];
  ssize_t length = readlinkat(link, "", target, sizeof target);
  if (length < 0 || ++descent->links > MOST_LINKS)
    return length < 0 ? errno : ELOOP;
  size_t rest = strlen(descent->rest) + 1;
  if ((size_t)length + rest > sizeof descent->rest)
    return ENAMETOOLONG;
  memmove(descent->rest + length, descent->rest, rest);
  memcpy(descent->rest, target, (size_t)length);
  return *target == '/' ? move_to(descent, open("/", ANCHOR_FLAGS)) : 0;
}

/* Judges the entry by its descriptor, so that it cannot be swapped after the check. */
static int step_into(struct descent *descent, const char *name) {
  struct stat parent;
  struct stat status;
  if (fstat(descent->directory, &parent) != 0)
    return errno;
  int entry = openat(descent->directory, name, ANCHOR_FLAGS);
  mode_t mode = parent.st_mode & S_IWOTH ? descent->shared_mode : 0777;
  if (entry < 0 && errno == ENOENT && descent->shared_mode != MAKE_NO_DIRECTORY &&
      (mkdirat(descent->directory, name, mode) == 0 || errno == EEXIST))
    entry = openat(descent->directory, name, ANCHOR_FLAGS);
  if (entry < 0)
    return errno;
  int error = ENOTDIR;
  if (fstat(entry, &status) != 0)
    error = errno;
  else if (strcmp(name, "..") != 0 && is_planted(&parent, &status))
    error = ERROR_PLANTED;
  else if (S_ISDIR(status.st_mode))
    return move_to(descent, entry);
  else if (S_ISLNK(status.st_mode))
    error = follow(descent, entry);
  close(entry);
  return error;
}

static int take_step(struct descent *descent) {
  char name[NAME_MAX + 1];
  const char *start = descent->rest + strspn(descent->rest, "/");
  size_t length = strcspn(start, "/");
  if (length > NAME_MAX)
    return ENAMETOOLONG;
  *(char *)mempcpy(name, start, length) = '\0';
  memmove(descent->rest, start + length, strlen(start + length) + 1);
  return length ? step_into(descent, name) : 0;
}

int open_trusted_directory(const char *path, mode_t shared_mode) {
  struct descent descent = {.shared_mode = shared_mode};
  if (strlen(path) >= sizeof descent.rest) {
    errno = ENAMETOOLONG;
    return -1;
  }
  memcpy(descent.rest, path, strlen(path));
  descent.directory = open(*path == '/' ? "/" : ".", ANCHOR_FLAGS);
  int error = descent.directory < 0 ? errno : 0;
  while (!error && *descent.rest)
    error = take_step(&descent);
  if (error)
    move_to(&descent, -1);
  errno = error;
  return descent.directory;
}

bool make_directories(const char *path) {
  int directory = open_trusted_directory(path, 0700);
  return directory >= 0 && close(directory) == 0;
}
