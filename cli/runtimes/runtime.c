#include "cli/runtimes/runtime.h"

#include "base/files.h"
#include "base/os/names.h"
#include "base/os/paths.h"
#include "base/os/processes.h"
#include "recorder/dormant.h"
#include "support/text.h"

#include <string.h>

static char *beside_executable(const char *relative) {
  OWNED char *self = os_executable_path();
  OWNED char *path =
      self ? format_text("%.*s%s", (int)(base_name(self) - self), self, relative) : NULL;
  return path ? os_real_path(path) : NULL;
}

char *dormant_name(const struct runtime_support *runtime) {
  const char *file = runtime->collector;
  return format_text("%.*s" DORMANT_SUFFIX, (int)(strlen(file) - strlen(OS_LIBRARY_SUFFIX)), file);
}

char *installed_library_path(const char *name) {
  OWNED char *relative = format_text(GPUTAP_LIBRARY_DIRECTORY "/%s", name);
  return beside_executable(relative);
}

char *collector_path(const struct runtime_support *runtime) {
  return installed_library_path(runtime->collector);
}

char *dormant_collector_path(const struct runtime_support *runtime) {
  OWNED char *name = dormant_name(runtime);
  return installed_library_path(name);
}

bool is_collector(const char *path, const struct runtime_support *runtime) {
  OWNED char *dormant = dormant_name(runtime);
  return strstr(base_name(path), runtime->collector) || strstr(base_name(path), dormant);
}

char *installation_prefix(void) {
  return beside_executable("..");
}

char *variable_entry(const struct runtime_variable *variable, const char *path) {
  if (variable->value)
    return format_text("%s", variable->value);
  OWNED char *loadable = os_loadable_path(path);
  path = loadable ? loadable : path;
  return format_text(variable_takes_quotes(variable) && strchr(path, ' ') ? "\"%s\"" : "%s", path);
}
