#include "cli/collectors.h"

#include "base/files.h"
#include "cli/command.h"

#include <string.h>
#include <unistd.h>

const struct collector_spec collector_specs[API_COUNT] = {
    [API_OPENCL] = {"OpenCL", "libgputap_opencl.so", "clInitLayer", "OPENCL_LAYERS", "libOpenCL"},
    [API_HSA] = {"HSA", "libgputap_hsa.so", "OnLoad", "HSA_TOOLS_LIB", "libhsa-runtime64.so"},
    [API_CUDA] = {"CUDA", "libgputap_cupti.so", "InitializeInjection", "CUDA_INJECTION64_PATH",
                  "libcuda.so"},
};

char *collector_path(enum backend api) {
  OWNED char *self = realpath("/proc/self/exe", NULL);
  if (!self)
    return NULL;
  OWNED char *path = format_text("%.*s%s/%s", (int)(base_name(self) - self), self,
                                 GPUTAP_LIBRARY_DIRECTORY, collector_specs[api].file);
  return realpath(path, NULL);
}

static void assign(struct recording_environment *environment, const char *name, const char *value) {
  APPEND(environment->assignments, (struct assignment){name, must(strdup(value))});
}

/* Puts `entry` before what the variable lists already, less any other copy of that collector. */
static void assign_first(struct recording_environment *environment, const char *name,
                         const char *entry, const char *separator, enum backend api) {
  struct text list = {0};
  text_add(&list, "%s", entry);
  for (const char *at = getenv(name); at && *(at += strspn(at, separator));) {
    /* Only the list that spaces separate has quotes. */
    const char *close = *separator == ' ' && *at == '"' ? strchr(at + 1, '"') : NULL;
    OWNED char *item = must(strndup(at, close ? (size_t)(close + 1 - at) : strcspn(at, separator)));
    if (!strstr(base_name(item), collector_specs[api].file))
      text_add(&list, "%s%s", separator, item);
    at += strlen(item);
  }
  APPEND(environment->assignments, (struct assignment){name, text_take(&list)});
}

static void assign_if_free(struct recording_environment *environment, const char *name,
                           const char *path, bool replace) {
  const char *holder = getenv(name);
  if (holder && *holder && !replace && strcmp(base_name(holder), base_name(path)) != 0)
    APPEND(environment->taken, (struct assignment){name, must(strdup(holder))});
  else
    assign(environment, name, path);
}

static void add_collector(struct recording_environment *environment, enum backend api,
                          const char *path, bool replace) {
  const char *unusable = api == API_OPENCL ? strchr(path, ':')
                         : api == API_HSA  ? strpbrk(path, "\"\\")
                                           : NULL;
  if (unusable && !environment->error) {
    environment->error = format_text(
        "%s cannot load %s, because its path holds '%c': move gputap to another directory",
        collector_specs[api].title, path, *unusable);
  } else if (api == API_OPENCL) {
    /* ocl-icd cuts the variable after its first entry, and children inherit that. */
    assign_first(environment, "OPENCL_LAYERS", path, ":", api);
  } else if (api == API_HSA) {
    OWNED char *quoted = format_text(strchr(path, ' ') ? "\"%s\"" : "%s", path);
    assign_first(environment, "HSA_TOOLS_LIB", quoted, " ", api);
    /* From ROCm 6.1, a process with rocprofiler in it skips HSA_TOOLS_LIB without this. */
    assign(environment, "HSA_TOOLS_ROCPROFILER_V1_TOOLS", "1");
  } else {
    assign_if_free(environment, "CUDA_INJECTION64_PATH", path, replace);
    assign_if_free(environment, "NVTX_INJECTION64_PATH", path, replace);
  }
}

struct recording_environment recording_environment(const struct settings *settings,
                                                   const char *output, bool replace_injection) {
  struct recording_environment environment = {0};
  for (enum backend api = 0; api < API_COUNT; api++) {
    OWNED char *path = settings_want_api(settings, api) ? collector_path(api) : NULL;
    if (path)
      add_collector(&environment, api, path, replace_injection);
  }
  assign(&environment, option_specs[OPTION_OUTPUT].variable, output);
  for (enum option_id id = 0; id < OPTION_COUNT; id++)
    if (id != OPTION_OUTPUT && settings->values[id].text)
      assign(&environment, option_specs[id].variable, settings->values[id].text);
  return environment;
}

void recording_environment_mention_taken(const struct recording_environment *environment) {
  FOR_EACH (taken, environment->taken)
    say("%s names another tool, %s, and is left as it is; --replace-injection takes it over",
        taken->name, taken->value);
}

void recording_environment_free(struct recording_environment *environment) {
  FOR_EACH (assignment, environment->assignments)
    free(assignment->value);
  FOR_EACH (assignment, environment->taken)
    free(assignment->value);
  free(environment->assignments.items);
  free(environment->taken.items);
  free(environment->error);
}
