#include "recorder/dormant.h"

#include "base/environment.h"
#include "base/files.h"
#include "base/os/libraries.h"
#include "options/settings.h"
#include "recorder/guest.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static bool selects_user(const char *users) {
  char id[16];
  snprintf(id, sizeof id, "%" PRIu32, os_user_id());
  if (option_patterns_match(users, id))
    return true;
  /* Looking a name up can load libraries and ask a server, so a list of numbers is spared that. */
  char *name = users[strspn(users, "0123456789, ")] ? os_user_name() : NULL;
  bool selected = name && option_patterns_match(users, name);
  free(name);
  return selected;
}

static bool selects_program(const char *programs) {
  if (option_patterns_match_program(programs, os_program_name(), OS_FAMILY))
    return true;
  char *executable = os_executable_path();
  bool selected =
      executable && (option_patterns_match_program(programs, executable, OS_FAMILY) ||
                     option_patterns_match_program(programs, base_name(executable), OS_FAMILY));
  free(executable);
  return selected;
}

static bool is_selected(void) {
  struct settings settings = {0};
  settings_load_system(&settings, SYSTEM_CONFIG);
  const char *programs = settings.values[OPTION_SYSTEM_PROGRAMS].text;
  const char *users = settings.values[OPTION_SYSTEM_USERS].text;
  bool selected = (programs && selects_program(programs)) || (users && selects_user(users));
  settings_free(&settings);
  /* Its probes of the drivers are nobody's work. */
  return selected && !option_patterns_match_program("gputap", os_program_name(), OS_FAMILY);
}

static void *collector;

static void decide(void) {
  if (os_is_privileged() ||
      !(variable_or(option_specs[OPTION_OUTPUT].variable, NULL) || is_selected()))
    return;
  const char *own = os_library_path_at((const void *)&collector);
  if (!own || !ends_with(own, DORMANT_SUFFIX))
    return;
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%.*s" OS_LIBRARY_SUFFIX, (int)(strlen(own) - strlen(DORMANT_SUFFIX)),
           own);
  if (!(collector = os_library_open(path)))
    guest_warn("%s [collector-not-loaded]", os_library_error());
}

any_function dormant_wake(const char *function, const void *caller) {
  static struct os_once once;
  KEEPING_ERRNO(os_call_once(&once, decide));
  if (!collector)
    return NULL;
  const void **woken_for = os_library_symbol(collector, "gputap_woken_for");
  if (woken_for && caller)
    STORE_RELAXED(*woken_for, caller);
  return os_library_function(collector, function);
}
