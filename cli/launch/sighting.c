#include "cli/launch/sighting.h"

#include "base/files.h"

#include <inttypes.h>

bool sighting_has_other_driver(const struct sighting *sighting, enum backend api) {
  for (enum backend other = 0; other < API_COUNT; other++)
    if (other != api && sighting->uses[other].driver)
      return true;
  return false;
}

char *sighting_name(const struct sighting *sighting) {
  const char *name = sighting->arguments.items[0];
  return sighting->pid ? format_text("process %" PRIu32 " (%s)", sighting->pid, base_name(name))
                       : format_text("%s", name);
}

void sighting_free(struct sighting *sighting) {
  strings_free(&sighting->arguments);
  free(sighting->executable);
  free((void *)sighting->libraries.items);
}
