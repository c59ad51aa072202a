#include "cli/runtimes/opencl/setup.h"

#include "base/environment.h"
#include "base/files.h"

#include <glob.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_LOADER = 64 << 20, LARGEST_ICD_FILE = 4096 };

static const char *const system_directories[] = {("/usr/lib/" GPUTAP_MULTIARCH), "/usr/lib64",
                                                 "/usr/lib", "/usr/local/lib64", "/usr/local/lib"};

/* A loader that has a feature has to name its variable. */
static bool names_variable(const char *path, const char *variable) {
  size_t length = 0;
  OWNED char *image = read_file(path, LARGEST_LOADER, &length);
  return image && memmem(image, length, variable, strlen(variable) + 1);
}

bool loader_supports_layers(const char *path) {
  return names_variable(path, "OPENCL_LAYERS");
}

static char *find_loader(const char *root, bool capable) {
  for (size_t at = 0; at < COUNT_OF(system_directories); at++) {
    char *path = format_text("%s%s/" OPENCL_LOADER_NAME, root, system_directories[at]);
    if (capable ? loader_supports_layers(path) : access(path, R_OK) == 0)
      return path;
    free(path);
  }
  return NULL;
}

bool loader_reads_layer_file(const char *root, char **why_not, bool *is_hopeless) {
  OWNED char *loader = find_loader(root, false);
  if (loader && names_variable(loader, "OPENCL_LAYER_PATH"))
    return true;
  *is_hopeless = loader && !loader_supports_layers(loader);
  if (*is_hopeless)
    *why_not = format_text("%s cannot load layers. Install ocl-icd 2.3.1 or later.", loader);
  else if (loader)
    *why_not = format_text("%s ignores /etc/OpenCL/layers", loader);
  else
    *why_not = format_text("No OpenCL loader was found");
  return false;
}

char *capable_system_loader(void) {
  return find_loader("", true);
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

static void add_directory(struct registrations *registrations) {
  struct text pattern = {0};
  for (const char *at = registrations->directory; *at; at++)
    text_add(&pattern, "%s%c", strchr("*?[\\", *at) ? "\\" : "", *at);
  text_add(&pattern, "/*.icd");
  glob_t files = {0};
  glob(pattern.bytes, 0, NULL, &files);
  for (size_t at = 0; at < files.gl_pathc; at++)
    add_icd_file(registrations, files.gl_pathv[at]);
  globfree(&files);
  free(pattern.bytes);
}

struct registrations registered_drivers(void) {
  const char *chosen = variable_or("OCL_ICD_VENDORS", NULL);
  const char *directory = variable_or("OPENCL_VENDOR_PATH", "/etc/OpenCL/vendors");
  struct stat status;
  bool chose_directory = chosen && stat(chosen, &status) == 0 && S_ISDIR(status.st_mode);
  struct registrations registrations = {.directory =
                                            must(strdup(chose_directory ? chosen : directory))};
  for (const char *at = variable_or("OCL_ICD_FILENAMES", NULL); at && *(at += strspn(at, ":"));
       at += strcspn(at, ":"))
    add_driver(&registrations, "OCL_ICD_FILENAMES", at, strcspn(at, ":"));
  if (!chosen || chose_directory) {
    add_directory(&registrations);
  } else if (ends_with(chosen, ".icd")) {
    OWNED char *path =
        strchr(chosen, '/') ? format_text("%s", chosen) : format_text("%s/%s", directory, chosen);
    add_icd_file(&registrations, path);
  } else {
    add_driver(&registrations, "OCL_ICD_VENDORS", chosen, strlen(chosen));
  }
  return registrations;
}

void registrations_free(struct registrations *registrations) {
  FOR_EACH (driver, registrations->drivers) {
    free(driver->origin);
    free(driver->library);
  }
  free(registrations->drivers.items);
  free(registrations->directory);
}
