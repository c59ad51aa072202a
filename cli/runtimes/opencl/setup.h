/* How OpenCL is set up on this machine, which each system finds out in its own way. */
#pragma once

#include "base/os/names.h"
#include "cli/doctor/checks.h"

bool loader_supports_layers(const char *path);
/* What to do about one that does not. A new string. */
char *remedy_for_loader(const char *path);
/* Sets the variable that a loader's own package would set before using it, if there is one. */
void loader_prepare(const char *loader);

struct registration {
  char *origin; /* the .icd file, the variable or the registry's key */
  char *library;
};

/* The doctor's checks of what this loader needs, which may be NULL. Returns whether a trial could
 * load the layer. */
bool check_opencl_setup(struct examination *examination, const char *loader, bool has_platform);
extern const char how_to_try_each_driver[];

extern const struct registration_file opencl_registration;
