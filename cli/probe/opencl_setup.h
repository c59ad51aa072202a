/* This machine's OpenCL loaders and registered drivers, as their files show them. */
#pragma once

#include "cli/probe/isolate.h"

#define OPENCL_LOADER_NAME "libOpenCL.so.1"

bool loader_supports_layers(const char *path);
bool loader_reads_layer_directory(const char *path);
/* The loader in the system directories under `root`, which is empty for this machine. A new string,
 * or NULL. */
char *system_loader_under(const char *root);
/* A loader in the system's own directories that does. A new string, or NULL. */
char *capable_system_loader(void);

struct registration {
  char *origin; /* the .icd file, or the variable */
  char *library;
};

struct registrations {
  char *directory;
  ARRAY(struct registration) drivers;
};

/* Follows the loaders' variables. */
struct registrations registered_drivers(void);
void registrations_free(struct registrations *registrations);

/* Loads the driver in a child. Returns what is wrong with it as a new string, or NULL. */
char *driver_problem(const struct registration *driver, unsigned limit_s);
