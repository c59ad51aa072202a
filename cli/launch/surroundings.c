#include "cli/launch/surroundings.h"

#include "base/files.h"
#include "base/os/directories.h"
#include "base/os/environment.h"

#include <string.h>

bool bears_on_recording(const char *entry) {
  static const char *const prefixes[] = {"PATH=",          "LD_LIBRARY_PATH=",
                                         "OCL_ICD_",       "OPENCL_VENDOR_PATH=",
                                         "POCL_",          "RUSTICL_",
                                         "GPU_",           "HSA_",
                                         "HIP_",           "ROCR_",
                                         "CUDA_",          "ZE_",
                                         "GPUTAP_OUTPUT=", "GPUTAP_APIS=",
                                         "GPUTAP_RUN_ID="};
  for (size_t at = 0; at < COUNT_OF(prefixes); at++)
    if (starts_with(entry, prefixes[at]) && strchr(entry, '='))
      return true;
  return false;
}

struct strings own_recording_variables(void) {
  struct strings variables = {0};
  for (char *const *entry = os_variables(); entry && *entry; entry++)
    if (bears_on_recording(*entry))
      strings_add(&variables, *entry);
  return variables;
}

struct strings recording_variables_of(const struct strings *environment) {
  struct strings variables = {0};
  FOR_EACH (entry, *environment)
    if (bears_on_recording(*entry))
      strings_add(&variables, *entry);
  return variables;
}

bool names_collector(const struct strings *environment, const struct runtime_support *runtime) {
  FOR_EACH (entry, *environment)
    if (starts_with(*entry, runtime->variables[0].name) && strstr(*entry, runtime->collector))
      return true;
  return false;
}

static void assign_all(const struct strings *variables, bool unset) {
  FOR_EACH (entry, *variables) {
    OWNED char *name = must(strndup(*entry, strcspn(*entry, "=")));
    os_set_variable(name, unset ? NULL : *entry + strlen(name) + 1);
  }
}

static void replace_variables(const struct strings *wanted) {
  struct strings present = own_recording_variables();
  assign_all(&present, true);
  assign_all(wanted, false);
  strings_free(&present);
}

struct surroundings surroundings_enter(const struct sighting *sighting) {
  struct surroundings own = {.variables = own_recording_variables()};
  if (!can_stand_in_for(sighting))
    return own;
  replace_variables(&sighting->variables);
  OWNED char *here = sighting->directory ? os_current_directory() : NULL;
  /* The first change shows that there is a way back. */
  if (here && os_change_directory(here) && os_change_directory(sighting->directory))
    own.directory = must(strdup(here));
  return own;
}

void surroundings_restore(struct surroundings *own) {
  replace_variables(&own->variables);
  if (own->directory)
    os_change_directory(own->directory);
  strings_free(&own->variables);
  free(own->directory);
}
