#include "options/local_settings.h"

#include "base/files.h"
#include "base/macros.h"
#include "base/os/directories.h"
#include "base/os/paths.h"
#include "options/output_name.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HOW_TO_TRUST "To use it as it is, name it with --config or " CONFIG_VARIABLE "."

/* The real path of as much of `path` as exists, as a new string. NULL if the rest could lead up. */
static char *real_start_of(const char *path) {
  char *existing = os_absolute_path(path);
  struct file_status status;
  bool leads_up = false;
  for (char *slash;
       existing && !os_link_status(existing, &status) && (slash = strrchr(existing, '/'));) {
    leads_up |= strcmp(slash, "/..") == 0;
    *slash = '\0';
  }
  char *real = existing && !leads_up ? os_real_path(existing) : NULL;
  free(existing);
  return real;
}

enum local_place { PLACE_OUTSIDE, PLACE_INSIDE, PLACE_HIDDEN_INSIDE };

/* Windows would log in to a server that a stranger's file names, only to look. */
static bool is_on_other_host(const char *path, const char *here) {
  char *absolute = os_absolute_path(path);
  size_t length = strlen(here);
  bool is_beneath = absolute && starts_with(absolute, here) && strchr("/", absolute[length]);
  bool is_elsewhere = absolute && os_names_a_host(absolute) && !is_beneath;
  free(absolute);
  return is_elsewhere;
}

/* Where a path leads from the current directory, whatever links it passes. */
static enum local_place place_of(const char *path) {
  char *here = os_current_directory();
  char *real = here && !is_on_other_host(path, here) ? real_start_of(path) : NULL;
  size_t length = real ? strlen(here) - ends_with(here, "/") : 0;
  enum local_place place = PLACE_OUTSIDE;
  if (real && strncmp(real, here, length) == 0 && (real[length] == '/' || !real[length]))
    place = strstr(real + length, "/.") ? PLACE_HIDDEN_INSIDE : PLACE_INSIDE;
  free(here);
  free(real);
  return place;
}

static bool stays_inside(const char *path) {
  return place_of(path) != PLACE_OUTSIDE;
}

/* Reading a pipe or a device could go on for ever. */
static bool is_special(const char *path) {
  struct file_status status;
  return os_path_status(path, &status) && !status.is_regular && !status.is_directory;
}

bool local_settings_find(struct settings *settings) {
  struct file_status directory;
  struct file_status file;
  if (!os_link_status(LOCAL_CONFIG, &file) || !os_path_status(".", &directory))
    return false;
  settings->local.path = os_absolute_path(LOCAL_CONFIG);
  if (os_is_planted(&directory, &file))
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
  struct file_status status;
  struct file_status settings;
  enum local_place place = place_of(path);
  if (place == PLACE_OUTSIDE || !os_path_status(LOCAL_CONFIG, &settings))
    return false;
  if (!os_path_status(path, &status))
    return errno == ENOENT; /* which is reported as such */
  bool is_hidden = place == PLACE_HIDDEN_INSIDE;
  bool is_private = settings.permissions & OTHERS_READ && !(status.permissions & OTHERS_READ);
  return status.is_regular && !is_hidden && !is_private;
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
  case OPTION_NO_LINES:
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
  case OPTION_SAMPLE:
    return number <= (by_system ? limit : DEFAULT_SAMPLE_RATE);
  case OPTION_WRITES:
    return number != WRITES_MAPPED;
  case OPTION_OWN_CODE:
    return *text != '@';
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
