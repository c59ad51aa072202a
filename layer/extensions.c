#include "layer/extensions.h"

#include "base/files.h"
#include "base/macros.h"
#include "layer/command_buffers.h"
#include "layer/device_queries.h"
#include "layer/lock.h"
#include "layer/unknown_functions.h"
#include "layer/wrappers.h"
#include "recorder/guest.h"
#include "recorder/limits.h"

#include <string.h>

enum { MOST_PLATFORMS = 16 };

static cl_platform_id platform_offering(const char *name, const void *real) {
  cl_platform_id platforms[MOST_PLATFORMS];
  cl_uint count = 0;
  if (driver.clGetPlatformIDs(MOST_PLATFORMS, platforms, &count) == CL_SUCCESS && count == 1)
    return platforms[0];
  for (cl_uint at = 0; at < MIN(count, MOST_PLATFORMS); at++)
    if (platform_extension_version(platforms[at], "cl_khr_command_buffer") &&
        driver.clGetExtensionFunctionAddressForPlatform(platforms[at], name) == real)
      return platforms[at];
  return NULL;
}

/* A wrong guess would shift the program's arguments, so an unknown revision is left alone. */
static bool has_layout(cl_platform_id platform, enum extension_layout layout) {
  cl_version version = platform ? platform_extension_version(platform, "cl_khr_command_buffer") : 0;
  if (version >= CL_MAKE_VERSION(0, 9, 5))
    return layout == LAYOUT_REVISED && version <= CL_MAKE_VERSION(0, 9, 8);
  return layout == LAYOUT_EARLY && version >= CL_MAKE_VERSION(0, 9, 0);
}

static any_function thunk_for(const struct extension *extension, any_function real) {
  any_function thunk = NULL;
  if (!layer_lock())
    return NULL;
  for (size_t slot = 0; !thunk && slot < SLOT_COUNT; slot++) {
    if (!extension->real[slot])
      extension->real[slot] = real;
    if (extension->real[slot] == real)
      thunk = extension->thunks[slot];
  }
  layer_unlock();
  static_assert((int)SLOT_COUNT == (int)MOST_DRIVERS, "each has a slot");
  if (!thunk)
    limit_passed(LIMIT_DRIVERS);
  return thunk;
}

/* For these a loader hands out its own entry points, which lead to the layer. */
static bool is_in_dispatch_table(const char *name) {
  for (size_t at = 0; at < wrappers.function_count - wrappers.extension_count; at++)
    if (strcmp(wrappers.functions[at].name, name) == 0)
      return true;
  return false;
}

void *extension_wrap(cl_platform_id platform, const char *name, void *real) {
  if (!real || !name)
    return real;
  for (size_t at = 0; at < wrappers.extension_count; at++) {
    const struct extension *extension = &wrappers.extensions[at];
    if (strcmp(extension->name, name) != 0)
      continue;
    if (extension->layout != LAYOUT_ANY &&
        !has_layout(platform ? platform : platform_offering(name, real), extension->layout))
      continue;
    any_function thunk = thunk_for(extension, function_at(real));
    if (thunk)
      return address_of(thunk);
  }
  guest_log("opencl: calls of %s through this pointer are not recorded", name);
  if (starts_with(name, "clCommand"))
    command_buffers_expect_unknown_commands();
  bool enqueues_unseen = starts_with(name, "clEnqueue") && !is_in_dispatch_table(name);
  return enqueues_unseen ? unknown_function_watch(name, real) : real;
}
