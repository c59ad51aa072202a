#include "cli/runtimes/opencl/probes.h"

#include "base/files.h"
#include "base/os/libraries.h"

#include <ctype.h>
#include <string.h>

/* The command must build and start without OpenCL, so it declares the little that it uses. */
enum {
  PLATFORM_VERSION = 0x0901,
  PLATFORM_NAME = 0x0902,
  DEVICE_NAME = 0x102b,
  DRIVER_VERSION = 0x102d,
  LOADER_VERSION = 2,
  LOADER_NAME = 3,
};
#define TRIAL_KERNEL "gputap_trial"
#define ALL_DEVICE_TYPES 0xffffffffU

typedef int32_t info_function(void *, uint32_t, size_t, void *, size_t *);

struct opencl {
  void *(*clGetExtensionFunctionAddress)(const char *);
  int32_t (*clGetPlatformIDs)(uint32_t, void **, uint32_t *);
  int32_t (*clGetDeviceIDs)(void *, uint64_t, uint32_t, void **, uint32_t *);
  info_function *clGetPlatformInfo;
  info_function *clGetDeviceInfo;
  void *(*clCreateContext)(void *, uint32_t, void **, void *, void *, int32_t *);
  void *(*clCreateCommandQueue)(void *, void *, uint64_t, int32_t *);
  void *(*clCreateBuffer)(void *, uint64_t, size_t, void *, int32_t *);
  void *(*clCreateProgramWithSource)(void *, uint32_t, const char **, void *, int32_t *);
  int32_t (*clBuildProgram)(void *, uint32_t, void *, const char *, void *, void *);
  void *(*clCreateKernel)(void *, const char *, int32_t *);
  int32_t (*clSetKernelArg)(void *, uint32_t, size_t, const void *);
  int32_t (*clEnqueueNDRangeKernel)(void *, void *, uint32_t, void *, size_t *, void *, uint32_t,
                                    void *, void *);
  int32_t (*clFinish)(void *);
};

enum { LONGEST_NAME = 256 };

static bool open_loader(FILE *out, const char *path, struct opencl *cl) {
  void *library = probe_open(out, path);
#define RESOLVE(name) (cl->name = (__typeof__(cl->name))os_library_function(library, #name))
  bool complete =
      library && RESOLVE(clGetExtensionFunctionAddress) && RESOLVE(clGetPlatformIDs) &&
      RESOLVE(clGetDeviceIDs) && RESOLVE(clGetPlatformInfo) && RESOLVE(clGetDeviceInfo) &&
      RESOLVE(clCreateContext) && RESOLVE(clCreateCommandQueue) && RESOLVE(clCreateBuffer) &&
      RESOLVE(clCreateProgramWithSource) && RESOLVE(clBuildProgram) && RESOLVE(clCreateKernel) &&
      RESOLVE(clSetKernelArg) && RESOLVE(clEnqueueNDRangeKernel) && RESOLVE(clFinish);
#undef RESOLVE
  if (library && !complete)
    probe_tell(out, "error", "%s is not an OpenCL loader", path);
  return complete;
}

static void tell_name(FILE *out, const char *key, info_function *query, void *object, uint32_t name,
                      uint32_t version) {
  char texts[2][LONGEST_NAME] = {"unknown", "unknown"};
  query(object, name, LONGEST_NAME - 1, texts[0], NULL);
  query(object, version, LONGEST_NAME - 1, texts[1], NULL);
  probe_tell(out, key, "%s (%s)", texts[0], texts[1]);
}

/* Tells of every platform and device. Returns the device with the number `wanted`, or NULL. */
static void *find_devices(FILE *out, const struct opencl *cl, size_t wanted) {
  void *found = NULL;
  size_t seen = 0;
  uint32_t platform_count = 0;
  cl->clGetPlatformIDs(0, NULL, &platform_count);
  void **platforms = (void **)must(calloc(platform_count + 1UL, sizeof *platforms));
  if (platform_count && cl->clGetPlatformIDs(platform_count, platforms, NULL) != 0)
    platform_count = 0;
  for (void **platform = platforms; platform < platforms + platform_count; platform++) {
    uint32_t count = 0;
    tell_name(out, "platform", cl->clGetPlatformInfo, *platform, PLATFORM_NAME, PLATFORM_VERSION);
    if (cl->clGetDeviceIDs(*platform, ALL_DEVICE_TYPES, 0, NULL, &count) != 0)
      continue;
    void **devices = (void **)must(calloc(count + 1UL, sizeof *devices));
    if (cl->clGetDeviceIDs(*platform, ALL_DEVICE_TYPES, count, devices, NULL) != 0)
      count = 0;
    for (uint32_t at = 0; at < count; at++) {
      tell_name(out, "device", cl->clGetDeviceInfo, devices[at], DEVICE_NAME, DRIVER_VERSION);
      if (seen++ == wanted)
        found = devices[at];
    }
    free((void *)devices);
  }
  free((void *)platforms);
  return found;
}

void opencl_list_devices(FILE *out, const char *loader) {
  struct opencl cl;
  loader_prepare(loader);
  if (!open_loader(out, loader, &cl))
    return;
  int32_t (*query)(uint32_t, size_t, void *, size_t *) =
      (__typeof__(query))function_at(cl.clGetExtensionFunctionAddress("clGetICDLoaderInfoOCLICD"));
  char name[LONGEST_NAME] = "";
  char version[LONGEST_NAME] = "";
  if (query && !query(LOADER_NAME, sizeof name - 1, name, NULL) &&
      !query(LOADER_VERSION, sizeof version - 1, version, NULL))
    probe_tell(out, "version", "%s %s", name, version);
  find_devices(out, &cl, 0);
}

static bool succeeded(FILE *out, const char *function, int32_t status) {
  if (status)
    probe_tell(out, "error", "%s returned %d", function, status);
  return !status;
}

static void run_kernel(FILE *out, const struct opencl *cl, void *device) {
  const char *source =
      "kernel void " TRIAL_KERNEL "(global int *out) { out[get_global_id(0)] = 1; }";
  size_t items = 64;
  int32_t status = 0;
  void *context = cl->clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  if (!succeeded(out, "clCreateContext", status))
    return;
  void *queue = cl->clCreateCommandQueue(context, device, 0, &status);
  if (!succeeded(out, "clCreateCommandQueue", status))
    return;
  void *buffer = cl->clCreateBuffer(context, 0, items * sizeof(int32_t), NULL, &status);
  if (!succeeded(out, "clCreateBuffer", status))
    return;
  void *program = cl->clCreateProgramWithSource(context, 1, &source, NULL, &status);
  if (!succeeded(out, "clCreateProgramWithSource", status) ||
      !succeeded(out, "clBuildProgram", cl->clBuildProgram(program, 0, NULL, "", NULL, NULL)))
    return;
  void *kernel = cl->clCreateKernel(program, TRIAL_KERNEL, &status);
  if (succeeded(out, "clCreateKernel", status) &&
      succeeded(out, "clSetKernelArg",
                cl->clSetKernelArg(kernel, 0, sizeof buffer, (void *)&buffer)) &&
      succeeded(out, "clEnqueueNDRangeKernel",
                cl->clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL)))
    succeeded(out, "clFinish", cl->clFinish(queue));
}

void opencl_run_trial(FILE *out, size_t device) {
  struct opencl cl;
  if (!open_loader(out, OPENCL_LOADER_NAME, &cl))
    return;
  void *found = find_devices(out, &cl, device);
  if (found)
    run_kernel(out, &cl, found);
  else
    probe_tell(out, "error", "the device was no longer listed");
}

void opencl_load_driver(FILE *out, const char *library) {
  void *handle = probe_open(out, library);
  if (handle && !os_library_symbol(handle, "clGetExtensionFunctionAddress") &&
      !os_library_symbol(handle, "clIcdGetPlatformIDsKHR"))
    probe_tell(out, "error", "it is not an OpenCL driver");
}

/* What an editor may have added, and a message would not show; or NULL. */
static const char *unseen_characters(const char *name) {
  if (starts_with(name, "\xef\xbb\xbf") || starts_with(name, "\xff\xfe"))
    return "a byte-order mark, which becomes";
  if (ends_with(name, "\r"))
    return "Windows line endings, which become";
  if (isblank((unsigned char)*name) || isblank((unsigned char)name[strlen(name) - 1]))
    return "a space or tab, which becomes";
  return NULL;
}

char *driver_problem(const struct registration *driver, unsigned limit_s) {
  if (!*driver->library)
    return format_text("%s is empty or cannot be read", driver->origin);
  const char *unseen = unseen_characters(driver->library);
  if (unseen)
    return format_text("%s has %s part of the library's name", driver->origin, unseen);
  struct probe_result result = RUN_PROBE(limit_s, "driver", "opencl", driver->library);
  const char *error = probe_error(&result);
  char *problem = error ? format_text("%s names %s, which does not load (%s)", driver->origin,
                                      driver->library, error)
                        : NULL;
  probe_result_free(&result);
  return problem;
}

void check_driver(struct examination *examination, const struct registration *driver,
                  const char *remedy) {
  OWNED char *problem = driver_problem(driver, examination->limit_s);
  if (problem)
    add_check(examination, "driver", VERDICT_ERROR, remedy, "%s", problem);
  else
    add_check(examination, "driver", VERDICT_OK, NULL, "%s names %s", driver->origin,
              driver->library);
}
