#include "base/os/directories.h"

#include "base/os/environment.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40, ANCHOR_FLAGS = O_PATH | O_CLOEXEC | O_NOFOLLOW };

char *os_current_directory(void) {
  return getcwd(NULL, 0);
}

bool os_change_directory(const char *path) {
  return chdir(path) == 0;
}

bool os_list_directory(const char *path, void (*visit)(const char *name, void *context),
                       void *context) {
  DIR *directory = opendir(path);
  if (!directory)
    return false;
  for (const struct dirent *entry; (entry = readdir(directory));)
    visit(entry->d_name, context);
  closedir(directory);
  return true;
}

bool os_make_directory(const char *path) {
  return mkdir(path, 0777) == 0;
}

bool os_make_unique_directory(char *path) {
  return mkdtemp(path);
}

bool os_remove_directory(const char *path) {
  return rmdir(path) == 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status;
  (void)kind;
  (void)place;
  return remove(path);
}

void os_remove_tree(const char *path) {
  nftw(path, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

/* Root also trusts the user for whom sudo runs it. */
static bool is_own(uid_t owner) {
  const char *sudo = os_variable("SUDO_UID");
  return owner == geteuid() || (!geteuid() && sudo && owner == strtoul(sudo, NULL, 10));
}

bool os_is_planted(const struct file_status *directory, const struct file_status *entry) {
  return directory->permissions & OTHERS_WRITE && entry->owner &&
         entry->owner != directory->owner && !is_own(entry->owner);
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
  struct file_status parent;
  struct file_status status;
  if (!os_file_status(descent->directory, &parent))
    return errno;
  int entry = openat(descent->directory, name, ANCHOR_FLAGS);
  mode_t mode = parent.permissions & OTHERS_WRITE ? descent->shared_mode : 0777;
  if (entry < 0 && errno == ENOENT && descent->shared_mode != MAKE_NO_DIRECTORY &&
      (mkdirat(descent->directory, name, mode) == 0 || errno == EEXIST))
    entry = openat(descent->directory, name, ANCHOR_FLAGS);
  if (entry < 0)
    return errno;
  int error = ENOTDIR;
  if (!os_file_status(entry, &status))
    error = errno;
  else if (strcmp(name, "..") != 0 && os_is_planted(&parent, &status))
    error = ERROR_PLANTED;
  else if (status.is_directory)
    return move_to(descent, entry);
  else if (status.is_link)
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

int os_open_trusted_directory(const char *path, unsigned permissions) {
  struct descent descent = {.shared_mode = permissions};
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
