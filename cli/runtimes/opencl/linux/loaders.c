#include "cli/runtimes/opencl/linux/loaders.h"

#include "base/files.h"
#include "base/map.h"
#include "base/os/paths.h"
#include "cli/runtimes/opencl/investigation.h"
#include "cli/runtimes/opencl/linux/library.h"
#include "cli/runtimes/opencl/linux/setup.h"
#include "support/quoting.h"

/* A file with code that some process had mapped. */
struct mapped_library {
  char *path;
  struct opencl_library opencl;
  bool is_searched; /* thoroughly */
};

/* Compares file names up to their suffix, since links lead to other version numbers. */
static bool is_same_library(const char *name, const char *registered) {
  const char *suffix = strstr(registered = base_name(registered), OS_LIBRARY_SUFFIX);
  return suffix &&
         strncmp(name, registered, (size_t)(suffix - registered) + strlen(OS_LIBRARY_SUFFIX)) == 0;
}

static bool is_named_as_loader(const struct mapped_library *library) {
  return starts_with(base_name(library->path), OPENCL_LOADER_PREFIX);
}

/* Each file is inspected once, when it is first seen: it may be gone by the end of the run. */
static struct mapped_library *library_at(const char *path) {
  static struct map libraries;
  static struct registrations registrations;
  uint64_t key = map_hash(0, path, strlen(path));
  struct mapped_library *library = map_get(&libraries, key);
  if (library)
    return library;
  if (!registrations.directory)
    registrations = registered_drivers(NULL);
  library = NEW(struct mapped_library);
  *library = (struct mapped_library){.path = must(strdup(path)),
                                     .opencl = opencl_library_inspect(path, false)};
  /* Nothing is held against a loader that cannot be read. */
  if (is_named_as_loader(library) && !library->opencl.is_loader)
    library->opencl.has_layers = !os_may(MAY_READ, path) || loader_supports_layers(path);
  FOR_EACH (driver, registrations.drivers)
    library->opencl.is_driver |= is_same_library(base_name(path), driver->library);
  return must(map_put(&libraries, key, library) ? library : NULL);
}

bool opencl_is_driver(const char *path) {
  return library_at(path)->opencl.is_driver;
}

/* Searching every library would be slow, and distributions build no loader into theirs. */
static void look_for_hidden_loader(struct mapped_library *library) {
  const char *path = library->path;
  bool is_packaged = starts_with(path, "/usr/bin/") ||
                     (starts_with(path, "/usr/lib") && !strstr(path, "-packages/"));
  if (!library->is_searched && !is_packaged && !library->opencl.is_driver &&
      !library->opencl.is_loader && !is_named_as_loader(library) && os_may(MAY_READ, path))
    library->opencl = opencl_library_inspect(library->path, true);
  library->is_searched = true;
}

struct loaders {
  const struct mapped_library *without_layers;
  bool any_with_layers;
  bool any_caller; /* that a preloaded loader would serve */
  bool program_calls;
};

static struct loaders loaders_of(const struct sighting *sighting) {
  struct loaders loaders = {0};
  FOR_EACH (entry, sighting->libraries) {
    struct mapped_library *library = library_at(*entry);
    if (sighting->uses[API_OPENCL].driver)
      look_for_hidden_loader(library);
    const struct opencl_library *part = &library->opencl;
    bool is_loader = part->is_loader || is_named_as_loader(library);
    if (is_loader && part->has_layers)
      loaders.any_with_layers = true;
    else if (is_loader && !loaders.without_layers)
      loaders.without_layers = library;
    bool calls = part->links_to_opencl && !part->is_driver && !is_named_as_loader(library);
    loaders.any_caller |= calls;
    loaders.program_calls |=
        calls && sighting->executable && strcmp(library->path, sighting->executable) == 0;
  }
  return loaders;
}

static char *remedy_by_replacing(const struct investigation *investigation, const char *loader) {
  OWNED char *capable = investigation->chosen_loader ? must(strdup(investigation->chosen_loader))
                                                     : capable_system_loader();
  OWNED char *new = shell_word(capable ? capable : "CAPABLE_LOADER");
  OWNED char *old = shell_word(loader);
  return format_text("The program opens it by its path, so --opencl-loader cannot replace it. Keep "
                     "a copy of that file, and put a capable one in its place: `ln -sf %s %s`.",
                     new, old);
}

static char *remedy_for(const struct investigation *investigation, const struct loaders *loaders) {
  const struct mapped_library *loader = loaders->without_layers;
  bool is_file = loader && is_named_as_loader(loader);
  bool is_linked = is_file || !loader ? loaders->any_caller : loader->opencl.links_to_opencl;
  if (!investigation->chosen_loader &&
      (is_linked ||
       (is_file && starts_with(base_name(loader->path), OPENCL_LOADER_PREFIX OS_LIBRARY_SUFFIX))))
    return loader_remedy();
  if (is_file)
    return remedy_by_replacing(investigation, loader->path);
  return format_text("No option reaches these calls. Build it to call the shared loader "
                     "(-lOpenCL), which loads gputap.");
}

/* A loader that comes first for the dynamic linker takes the calls that are meant for others. */
static bool is_overridden(const struct sighting *sighting, const struct loaders *loaders) {
  const struct mapped_library *loader = loaders->without_layers;
  return (sighting->uses[API_OPENCL].is_preloaded || loaders->program_calls) &&
         (is_named_as_loader(loader) ? loaders->any_caller : loader->opencl.links_to_opencl);
}

bool explain_loaders(const struct investigation *investigation, const struct sighting *sighting,
                     const char *who, bool has_layer) {
  struct loaders loaders = loaders_of(sighting);
  const struct mapped_library *loader = loaders.without_layers;
  const struct runtime_use *use = &sighting->uses[API_OPENCL];
  const char *driver = use->driver;
  /* One that --opencl-loader put there is no sign that the program uses it. */
  bool is_loader_idle = investigation->chosen_loader && !loaders.any_caller &&
                        !use->lost_variable && !use->has_collector;
  bool may_use_layers = loaders.any_with_layers && !is_loader_idle;
  if (has_layer ? !loader || !driver || is_overridden(sighting, &loaders)
                : !loader && (may_use_layers || !driver))
    return false;
  OWNED char *remedy =
      loader && sighting->has_other_mounts && !os_exists(loader->path)
          ? format_text(
                "That file is in the program's container. Install ocl-icd 2.3.1 or later there.")
          : remedy_for(investigation, &loaders);
  struct diagnoses *diagnoses = investigation->diagnoses;
  if (!loader)
    return DIAGNOSE(diagnoses, LOADER_BYPASSED, who, driver, remedy);
  struct diagnosis *diagnosis = DIAGNOSE(
      diagnoses, has_layer ? SECOND_LOADER_WITHOUT_LAYERS : LOADER_WITHOUT_LAYERS, who,
      loader->path, remedy, is_named_as_loader(loader) ? "" : "has a built-in OpenCL loader that ");
  if (driver && !has_layer)
    diagnosis_add_evidence(diagnosis, "it had loaded the driver %s", driver);
  return true;
}
