#include "cli/launch/sighting.h"

#include "base/files.h"

#include <inttypes.h>
#include <string.h>

bool sighting_has_other_driver(const struct sighting *sighting, enum backend api) {
  for (enum backend other = 0; other < API_COUNT; other++)
    if (other != api && sighting->uses[other].driver)
      return true;
  return false;
}

void sighting_add_result_file(struct sighting *sighting, const char *path) {
  FOR_EACH (known, sighting->result_files)
    if (strcmp(base_name(*known), base_name(path)) == 0)
      return;
  strings_add(&sighting->result_files, path);
}

const char *sighting_variable(const struct sighting *sighting, const char *name) {
  size_t length = strlen(name);
  FOR_EACH (entry, sighting->variables)
    if (starts_with(*entry, name) && (*entry)[length] == '=' && (*entry)[length + 1])
      return *entry + length + 1;
  return NULL;
}

char *sighting_name(const struct sighting *sighting) {
  const char *name = sighting->arguments.items[0];
  return sighting->pid ? format_text("process %" PRIu32 " (%s)", sighting->pid, base_name(name))
                       : format_text("%s", name);
}

void sighting_free(struct sighting *sighting) {
  strings_free(&sighting->arguments);
  free(sighting->executable);
  free(sighting->directory);
  strings_free(&sighting->variables);
  strings_free(&sighting->result_files);
  free((void *)sighting->libraries.items);
}
