#include "cli/launch/watch.h"

#include "base/files.h"
#include "cli/runtimes/table.h"

#include <string.h>

enum { MOST_SIGHTINGS = 1000 };

void watch_add_library(struct watch *watch, struct sighting *sighting, const char *path) {
  path = intern(&watch->paths, path);
  APPEND(sighting->libraries, path);
  FOR_EACH_RUNTIME (runtime) {
    struct runtime_use *use = &sighting->uses[runtime->api];
    if (runtime->is_driver && runtime->is_driver(path) && !use->driver)
      use->driver = path;
    if (!use->library && library_is_one_of(runtime->library_files, path))
      use->library = path;
    use->has_collector |= strcmp(base_name(path), runtime->collector) == 0;
  }
}

/* Libraries and mappings go again as a process ends. */
static void keep_signs_of_work(struct sighting *sighting, const struct sighting *earlier) {
  FOR_EACH (path, earlier->result_files)
    sighting_add_result_file(sighting, *path);
  for (enum backend api = 0; api < API_COUNT; api++) {
    struct runtime_use *use = &sighting->uses[api];
    use->driver = use->driver ? use->driver : earlier->uses[api].driver;
    use->has_device_node |= earlier->uses[api].has_device_node;
  }
}

static bool worked_unrecorded(const struct sighting *sighting) {
  bool has_started = false;
  for (enum backend api = 0; api < API_COUNT; api++)
    has_started |= sighting->uses[api].driver || sighting->uses[api].has_device_node;
  return has_started && !sighting->result_files.count;
}

/* The oldest of those that are least likely to need a diagnosis. */
static void forget_one(struct sightings *sightings) {
  size_t at = 0;
  while (at + 1 < sightings->count && worked_unrecorded(&sightings->items[at]))
    at++;
  sighting_free(&sightings->items[at]);
  memmove(&sightings->items[at], &sightings->items[at + 1],
          (--sightings->count - at) * sizeof *sightings->items);
}

void watch_keep(struct watch *watch, struct sighting *sighting) {
  FOR_EACH (known, watch->sightings) {
    if (known->pid == sighting->pid) {
      keep_signs_of_work(sighting, known);
      sighting_free(known);
      *known = *sighting;
      return;
    }
  }
  if (watch->sightings.count == MOST_SIGHTINGS)
    forget_one(&watch->sightings);
  APPEND(watch->sightings, *sighting);
}

void watch_free(struct watch *watch) {
  FOR_EACH (sighting, watch->sightings)
    sighting_free(sighting);
  free(watch->sightings.items);
  map_free_with_values(&watch->sizes);
  index_free(&watch->paths);
}
