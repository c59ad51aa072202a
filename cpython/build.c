#include "cpython/build.h"

#include "base/files.h"

#include <stdio.h>

/* Py_Version begins in 3.11. An earlier version is known by a function that it added. */
static const struct {
  unsigned minor;
  const char *added;
} early_versions[] = {
    {10, "Py_NewRef"}, {9, "PyCMethod_New"}, {8, "PyConfig_Clear"}, {7, "PyContext_New"}};

static uint64_t find(const struct python_exports *exports, const char *symbol) {
  return exports->find(exports->context, symbol);
}

/* Returns the minor version of a Python 3, or 0. */
static unsigned name_version(const struct python_exports *exports, struct python_build *build) {
  uint8_t parts[4]; /* the release level first */
  uint64_t address = find(exports, "Py_Version");
  if (address && exports->read(exports->context, address, parts, sizeof parts)) {
    snprintf(build->version, sizeof build->version, "%u.%u.%u", parts[3], parts[2], parts[1]);
    return parts[3] == 3 ? parts[2] : 0;
  }
  for (size_t at = 0; at < COUNT_OF(early_versions); at++) {
    if (find(exports, early_versions[at].added)) {
      snprintf(build->version, sizeof build->version, "3.%u", early_versions[at].minor);
      return early_versions[at].minor;
    }
  }
  snprintf(build->version, sizeof build->version, "3.6 or older");
  return 0;
}

static enum python_presence refuse(struct python_build *build, const char *reason) {
  size_t length = strlen(build->version);
  snprintf(build->version + length, sizeof build->version - length, " (%s)", reason);
  return PYTHON_UNKNOWN;
}

enum python_presence python_identify(const struct python_exports *exports,
                                     struct python_build *build) {
  if (!find(exports, "Py_GetVersion"))
    return PYTHON_ABSENT;
  unsigned minor = name_version(exports, build);
  if (!python_layout_of(minor, false))
    return PYTHON_UNKNOWN;
  /* Up to 3.12, tracing references makes every object longer. */
  if (find(exports, "_Py_NegativeRefcount") ||
      (minor <= 12 && find(exports, "_Py_ForgetReference")))
    return refuse(build, "a debug build");

  build->runtime = find(exports, "_PyRuntime");
  build->code_type = find(exports, "PyCode_Type");
  uint64_t stated[PYTHON_STATED_WORDS] = {0};
  bool states_offsets = minor >= 13;
  if (!build->runtime || !build->code_type ||
      (states_offsets && !exports->read(exports->context, build->runtime, stated, sizeof stated)))
    return refuse(build, "with symbols hidden");

  const struct python_layout *layout = python_layout_of(minor, stated[PYTHON_STATED_FREE_THREADED]);
  if (!layout)
    return refuse(build, "free-threaded");
  build->layout = *layout;
  if (states_offsets && !python_layout_adopt(&build->layout, stated))
    return refuse(build, "with another layout");
  return PYTHON_KNOWN;
}

bool python_is_library(const char *path) {
  return starts_with(base_name(path), "libpython");
}
