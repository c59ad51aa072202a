#include "options/local_settings.h"

#include "base/directories.h"
#include "base/files.h"
#include "base/macros.h"
#include "options/output_name.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define HOW_TO_TRUST "To use it as it is, name it with --config or " CONFIG_VARIABLE "."

/* Where a path leads beneath the current directory, whatever links it passes: the end of `real`, or
 * NULL if it leads out. Its last parts need not exist, and are then left out. */
static const char *place_inside(const char *path, char real[PATH_MAX]) {
  char here[PATH_MAX];
  char existing[PATH_MAX];
  struct stat status;
  if (!getcwd(here, sizeof here) ||
      snprintf(existing, sizeof existing, "%s/%s", *path == '/' ? "" : here, path) >= PATH_MAX)
    return NULL;
  for (char *slash; lstat(existing, &status) != 0 && (slash = strrchr(existing, '/'));) {
    if (strcmp(slash, "/..") == 0)
      return NULL;
    *slash = '\0';
  }
  size_t length = strlen(here) - ends_with(here, "/");
  bool is_inside = realpath(existing, real) && strncmp(real, here, length) == 0 &&
                   (real[length] == '/' || !real[length]);
  return is_inside ? real + length : NULL;
}

static bool stays_inside(const char *path) {
  char real[PATH_MAX];
  return place_inside(path, real);
}

/* Reading a pipe or a device could go on for ever. */
static bool is_special(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

bool local_settings_find(struct settings *settings) {
  struct stat directory;
  struct stat file;
  if (lstat(LOCAL_CONFIG, &file) != 0 || stat(".", &directory) != 0)
    return false;
  settings->local.path = absolute_path(LOCAL_CONFIG);
  if (is_planted(&directory, &file))
    settings->local.unread = "is another user's, in a directory where anyone could have planted it";
  else if (!stays_inside(LOCAL_CONFIG))
    settings->local.unread = "is a link that leads out of its directory";
  else if (is_special(LOCAL_CONFIG))
    settings->local.unread = "is not a regular file";
  return !settings->local.unread;
}

/* A variable's value in a directory's name would publish that value. */
static bool names_directory_inside(const char *pattern) {
  char *name = strstr(pattern, "%q{") ? NULL : output_name_expand(pattern);
  bool inside = name && stays_inside(name);
  free(name);
  return inside;
}

/* A list's lines go into the results, so it must be a file that is meant to be seen: not `.env`,
 * `.git/config` or one more private than the settings, which the user may have added themselves. */
static bool is_public_list(const char *path) {
  char real[PATH_MAX];
  struct stat status;
  struct stat settings;
  const char *place = place_inside(path, real);
  if (!place || stat(LOCAL_CONFIG, &settings) != 0)
    return false;
  if (stat(path, &status) != 0)
    return errno == ENOENT; /* which is reported as such */
  bool is_hidden = strstr(place, "/.");
  bool is_private = settings.st_mode & S_IROTH && !(status.st_mode & S_IROTH);
  return S_ISREG(status.st_mode) && !is_hidden && !is_private;
}

bool local_settings_allow(const struct settings *settings, enum option_id id, const char *text,
                          uint64_t number) {
  bool by_system = settings->values[id].by_system;
  uint64_t limit = settings->values[id].system_number;
  switch (id) {
  case OPTION_OUTPUT:
  case OPTION_SPOOL:
    return names_directory_inside(text);
  case OPTION_APIS:
    return !by_system || !(number & ~limit);
  case OPTION_KERNELS:
  case OPTION_EXCLUDE_KERNELS:
  case OPTION_CALLS:
  case OPTION_EXCLUDE_CALLS:
    return !by_system && (*text != '@' || is_public_list(text + 1));
  case OPTION_CAPTURE_RANGE:
  case OPTION_RANKS:
    return !by_system;
  case OPTION_DEVICE_ONLY:
  case OPTION_DELAY:
  case OPTION_LAUNCH_SKIP:
  case OPTION_PAUSED:
  case OPTION_PASSTHROUGH:
    return number >= limit;
  case OPTION_CHATTY_CALLS:
  case OPTION_INNER_CALLS:
  case OPTION_STACKS:
  case OPTION_CODE:
  case OPTION_READABLE_BY:
    return number <= limit;
  case OPTION_DURATION:
  case OPTION_LAUNCH_COUNT:
  case OPTION_MAX_SIZE:
  case OPTION_MAX_TOTAL_SIZE:
    return !by_system || number <= limit;
  case OPTION_WRITES:
    return number != WRITES_MAPPED;
  case OPTION_COUNTER_PASS:
  case OPTION_KEEP:
  case OPTION_CLOCK:
  case OPTION_LOG:
    return true;
  default:
    return false;
  }
}

static const char *path_of(const struct settings *settings) {
  return settings->local.path ? settings->local.path : LOCAL_CONFIG;
}

enum { KEYS_SIZE = 384 };

static const char *list_keys(uint64_t keys, char list[KEYS_SIZE]) {
  size_t used = 0;
  for (enum option_id id = 0; id < OPTION_COUNT && used < KEYS_SIZE; id++)
    if (keys >> id & 1)
      used += (size_t)snprintf(list + used, KEYS_SIZE - used, "%s%s", used ? ", " : "",
                               option_specs[id].name);
  return list;
}

bool local_settings_describe_used(const struct settings *settings, char text[LOCAL_TEXT_SIZE]) {
  char keys[KEYS_SIZE];
  if (!settings->local.used)
    return false;
  snprintf(text, LOCAL_TEXT_SIZE, "Settings from %.400s: %s.", path_of(settings),
           list_keys(settings->local.used, keys));
  return true;
}

bool local_settings_describe_ignored(const struct settings *settings, char text[LOCAL_TEXT_SIZE]) {
  char keys[KEYS_SIZE];
  if (settings->local.unread)
    snprintf(text, LOCAL_TEXT_SIZE, "%.400s: %s, and was not read. " HOW_TO_TRUST,
             path_of(settings), settings->local.unread);
  else if (settings->local.ignored)
    snprintf(text, LOCAL_TEXT_SIZE,
             "%.400s: ignored %s. A file that you did not name may only narrow what is recorded, "
             "and name paths beneath its own directory. " HOW_TO_TRUST,
             path_of(settings), list_keys(settings->local.ignored, keys));
  return settings->local.unread || settings->local.ignored;
}
