/* Where a loader finds its drivers. That differs from one build to the next, so its file is read.
 */
#include "base/environment.h"
#include "base/files.h"
#include "cli/runtimes/opencl/linux/setup.h"
#include "support/listing.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SYSTEM_VENDORS "/etc/OpenCL/vendors"

enum { LARGEST_LOADER = 64 << 20, LARGEST_ICD_FILE = 4096 };

struct loader_file {
  const char *path; /* NULL stands for one that reads every variable */
  char *image;
  size_t length;
};

static const char *find_text(const struct loader_file *loader, const char *text) {
  return loader->image ? memmem(loader->image, loader->length, text, strlen(text)) : NULL;
}

static bool reads(const struct loader_file *loader, const char *variable) {
  return !loader->path || find_text(loader, variable);
}

static const char *value_for(const struct loader_file *loader, const char *variable) {
  return reads(loader, variable) ? variable_or(variable, NULL) : NULL;
}

/* conda, Nix and builds with a prefix each have their own. NULL if it names none. */
static const char *built_in_directory(const struct loader_file *loader) {
  if (!loader->path)
    return SYSTEM_VENDORS;
  const char *start = find_text(loader, "/OpenCL/vendors");
  while (start && start > loader->image && (unsigned char)start[-1] >= ' ')
    start--;
  return start && *start == '/' ? start : NULL;
}

/* PyOpenCL's wheel has a loader that also reads .libs in PYOPENCL_HOME, which its import sets. */
static char *pyopencl_home(const char *loader) {
  const char *libraries = loader ? strstr(loader, "/pyopencl/.libs/") : NULL;
  return libraries ? format_text("%.*s/pyopencl", (int)(libraries - loader), loader) : NULL;
}

void loader_prepare(const char *loader) {
  OWNED char *home = pyopencl_home(loader);
  if (home)
    setenv("PYOPENCL_HOME", home, 1);
}

static void add_driver(struct registrations *registrations, const char *origin, const char *library,
                       size_t length) {
  APPEND(registrations->drivers,
         (struct registration){must(strdup(origin)), must(strndup(library, length))});
}

/* Only the line feed is dropped: loaders take a carriage return for part of the name. */
static void add_icd_file(struct registrations *registrations, const char *path) {
  OWNED char *text = read_file(path, LARGEST_ICD_FILE, NULL);
  add_driver(registrations, path, text ? text : "", text ? strcspn(text, "\n") : 0);
}

static void add_directory(struct registrations *registrations, const char *directory) {
  struct text pattern = {0};
  for (const char *at = directory; *at; at++)
    text_add(&pattern, "%s%c", strchr("*?[\\", *at) ? "\\" : "", *at);
  text_add(&pattern, "%s*.icd", ends_with(directory, "/") ? "" : "/");
  struct strings files = {0};
  list_paths(pattern.bytes, &files);
  FOR_EACH (path, files)
    add_icd_file(registrations, *path);
  strings_free(&files);
  free(pattern.bytes);
}

static bool is_directory(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static void add_vendors(struct registrations *registrations, const struct loader_file *loader) {
  const char *chosen = value_for(loader, "OCL_ICD_VENDORS");
  const char *directory = value_for(loader, "OPENCL_VENDOR_PATH");
  directory = directory ? directory : built_in_directory(loader);
  /* Only ocl-icd, which has that second variable, takes a file in place of a directory. */
  bool is_file = chosen && !is_directory(chosen) && reads(loader, "OPENCL_VENDOR_PATH");
  if (chosen && !is_file)
    directory = chosen;
  registrations->directory = directory ? must(strdup(directory)) : NULL;
  if (is_file && ends_with(chosen, ".icd")) {
    OWNED char *path = format_text("%s/%s", directory ? directory : ".", chosen);
    add_icd_file(registrations, !strchr(chosen, '/') && !access(path, F_OK) ? path : chosen);
  } else if (is_file) {
    add_driver(registrations, "OCL_ICD_VENDORS", chosen, strlen(chosen));
  } else if (directory) {
    add_directory(registrations, directory);
  }
}

/* A loader with a search path of its own finds a bare name beside itself. */
static void find_beside_loader(struct registration *driver, const char *loader) {
  OWNED char *path =
      format_text("%.*s%s", (int)(base_name(loader) - loader), loader, driver->library);
  if (!*driver->library || strchr(driver->library, '/') || access(path, F_OK) != 0)
    return;
  free(driver->library);
  driver->library = must(strdup(path));
}

static bool has_any_of(const struct registrations *found, const struct registrations *others) {
  FOR_EACH (driver, found->drivers)
    FOR_EACH (other, others->drivers)
      if (strcmp(driver->library, other->library) == 0)
        return true;
  return false;
}

static char *advise(const struct registrations *registrations, const struct loader_file *loader) {
  static const char *const variables[] = {"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES",
                                          "OPENCL_VENDOR_PATH"};
  struct text advice = {0};
  for (size_t at = 0; loader->image && at < COUNT_OF(variables); at++)
    if (variable_or(variables[at], NULL) && !reads(loader, variables[at]))
      text_add(&advice, "This loader ignores %s. ", variables[at]);
  struct registrations system = {0};
  add_directory(&system, SYSTEM_VENDORS);
  if (system.drivers.count && registrations->directory && reads(loader, "OCL_ICD_VENDORS") &&
      !has_any_of(registrations, &system))
    text_add(&advice, "To use the system's drivers, set OCL_ICD_VENDORS=" SYSTEM_VENDORS ". ");
  registrations_free(&system);
  return text_take(&advice);
}

struct registrations registered_drivers(const char *path) {
  struct loader_file loader = {.path = path};
  loader.image = path ? read_file(path, LARGEST_LOADER, &loader.length) : NULL;
  struct registrations registrations = {0};
  for (const char *at = value_for(&loader, "OCL_ICD_FILENAMES"); at && *(at += strspn(at, ":"));
       at += strcspn(at, ":"))
    add_driver(&registrations, "OCL_ICD_FILENAMES", at, strcspn(at, ":"));
  add_vendors(&registrations, &loader);
  OWNED char *home = pyopencl_home(path);
  OWNED char *bundled = home ? format_text("%s/.libs", home) : NULL;
  if (bundled && reads(&loader, "PYOPENCL_HOME"))
    add_directory(&registrations, bundled);
  registrations.advice = advise(&registrations, &loader);
  if (path && find_text(&loader, "$ORIGIN"))
    FOR_EACH (driver, registrations.drivers)
      find_beside_loader(driver, path);
  free(loader.image);
  return registrations;
}

void registrations_free(struct registrations *registrations) {
  FOR_EACH (driver, registrations->drivers) {
    free(driver->origin);
    free(driver->library);
  }
  free(registrations->drivers.items);
  free(registrations->directory);
  free(registrations->advice);
}
