#include "recorder/dormant.h"

#include "base/environment.h"
#include "base/files.h"
#include "options/settings.h"
#include "recorder/guest.h"

#include <dlfcn.h>
#include <limits.h>
#include <pwd.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

static bool selects_user(const char *users) {
  char text[4096];
  struct passwd entry;
  struct passwd *user = NULL;
  snprintf(text, sizeof text, "%u", getuid());
  if (option_patterns_match(users, text))
    return true;
  /* Looking a name up can load libraries and ask a server, so a list of numbers is spared that. */
  return users[strspn(users, "0123456789, ")] &&
         getpwuid_r(getuid(), &entry, text, sizeof text, &user) == 0 && user &&
         option_patterns_match(users, user->pw_name);
}

static bool selects_program(const char *programs) {
  char executable[PATH_MAX] = "";
  return option_patterns_match(programs, program_invocation_short_name) ||
         (readlink("/proc/self/exe", executable, sizeof executable - 1) > 0 &&
          (option_patterns_match(programs, executable) ||
           option_patterns_match(programs, base_name(executable))));
}

static bool is_selected(void) {
  struct settings settings = {0};
  settings_load_system(&settings, SYSTEM_CONFIG);
  const char *programs = settings.values[OPTION_SYSTEM_PROGRAMS].text;
  const char *users = settings.values[OPTION_SYSTEM_USERS].text;
  bool selected = (programs && selects_program(programs)) || (users && selects_user(users));
  settings_free(&settings);
  /* Its probes of the drivers are nobody's work. */
  return selected && strcmp(program_invocation_short_name, "gputap") != 0;
}

static void *collector;

static void decide(void) {
  Dl_info own;
  if (getauxval(AT_SECURE) ||
      !(variable_or(option_specs[OPTION_OUTPUT].variable, NULL) || is_selected()) ||
      !dladdr((const void *)&collector, &own) || !ends_with(own.dli_fname, DORMANT_SUFFIX))
    return;
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%.*s.so", (int)(strlen(own.dli_fname) - strlen(DORMANT_SUFFIX)),
           own.dli_fname);
  if (!(collector = dlopen(path, RTLD_LAZY)))
    guest_warn("%s [collector-not-loaded]", dlerror());
}

any_function dormant_wake(const char *function, const void *caller) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  KEEPING_ERRNO(pthread_once(&once, decide));
  if (!collector)
    return NULL;
  const void **woken_for = dlsym(collector, "gputap_woken_for");
  if (woken_for && caller)
    STORE_RELAXED(*woken_for, caller);
  return function_at(dlsym(collector, function));
}
