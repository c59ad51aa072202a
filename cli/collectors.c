#include "cli/collectors.h"

#include "base/files.h"
#include "cli/command.h"
#include "recorder/dormant.h"

#include <string.h>
#include <unistd.h>

const struct collector_spec collector_specs[API_COUNT] = {
    [API_OPENCL] = {"OpenCL", "libgputap_opencl.so", "clInitLayer", "OPENCL_LAYERS", "libOpenCL"},
    [API_HSA] = {"HSA", "libgputap_hsa.so", "OnLoad", "HSA_TOOLS_LIB", "libhsa-runtime64.so"},
    [API_CUDA] = {"CUDA", "libgputap_cupti.so", "InitializeInjection", "CUDA_INJECTION64_PATH",
                  "libcuda.so"},
};

static char *beside_executable(const char *relative) {
  OWNED char *self = realpath("/proc/self/exe", NULL);
  OWNED char *path =
      self ? format_text("%.*s%s", (int)(base_name(self) - self), self, relative) : NULL;
  return path ? realpath(path, NULL) : NULL;
}

static char *dormant_name(enum backend api) {
  const char *file = collector_specs[api].file;
  return format_text("%.*s" DORMANT_SUFFIX, (int)(strlen(file) - strlen(".so")), file);
}

static char *library_path(const char *name) {
  OWNED char *relative = format_text(GPUTAP_LIBRARY_DIRECTORY "/%s", name);
  return beside_executable(relative);
}

char *collector_path(enum backend api) {
  return library_path(collector_specs[api].file);
}

char *dormant_collector_path(enum backend api) {
  OWNED char *name = dormant_name(api);
  return library_path(name);
}

bool is_collector(const char *path, enum backend api) {
  OWNED char *dormant = dormant_name(api);
  return strstr(base_name(path), collector_specs[api].file) || strstr(base_name(path), dormant);
}

char *installation_prefix(void) {
  return beside_executable("..");
}

static void assign(struct recording_environment *environment, const char *name, const char *value) {
  APPEND(environment->assignments, (struct assignment){name, must(strdup(value))});
}

/* Puts `entry` before what the variable lists already, less any other copy of that collector. */
static void assign_first(struct recording_environment *environment, const char *name,
                         const char *entry, const char *separator, enum backend api) {
  struct text list = {0};
  text_add(&list, "%s", entry);
  for (const char *at = environment->inherits ? getenv(name) : NULL;
       at && *(at += strspn(at, separator));) {
    /* Only the list that spaces separate has quotes. */
    const char *close = *separator == ' ' && *at == '"' ? strchr(at + 1, '"') : NULL;
    OWNED char *item = must(strndup(at, close ? (size_t)(close + 1 - at) : strcspn(at, separator)));
    if (!is_collector(item, api))
      text_add(&list, "%s%s", separator, item);
    at += strlen(item);
  }
  APPEND(environment->assignments, (struct assignment){name, text_take(&list)});
}

static void assign_if_free(struct recording_environment *environment, const char *name,
                           const char *path, bool replace) {
  const char *holder = environment->inherits ? getenv(name) : NULL;
  if (holder && *holder && !replace && !is_collector(holder, API_CUDA))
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
    const char *list = environment->assignments.items[environment->assignments.count - 1].value;
    if (strchr(list, ':'))
      assign(environment, OTHER_LAYERS_VARIABLE, strchr(list, ':') + 1);
  } else if (api == API_HSA) {
    OWNED char *quoted = format_text(strchr(path, ' ') ? "\"%s\"" : "%s", path);
    assign_first(environment, "HSA_TOOLS_LIB", quoted, " ", api);
    assign(environment, HSA_OLD_TOOLS_VARIABLE, "1");
  } else {
    assign_if_free(environment, "CUDA_INJECTION64_PATH", path, replace);
    assign_if_free(environment, NVTX_VARIABLE, path, replace);
  }
}

struct recording_environment recording_environment(const struct settings *settings,
                                                   const char *output, bool replace_injection,
                                                   const char *mounted_at) {
  struct recording_environment environment = {.inherits = !mounted_at};
  OWNED char *prefix = installation_prefix();
  for (enum backend api = 0; api < API_COUNT; api++) {
    OWNED char *path = settings_want_api(settings, api) ? collector_path(api) : NULL;
    OWNED char *inside =
        path && mounted_at && prefix && starts_with(path, prefix)
            ? format_text("%s%s", mounted_at, path + strlen(prefix) - ends_with(prefix, "/"))
            : NULL;
    if (path)
      add_collector(&environment, api, inside ? inside : path, replace_injection);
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
