/* This machine's OpenCL loaders and registered drivers, as their files show them. */
#pragma once

#include "cli/runtimes/opencl/setup.h"

/* A loader that supports layers, and finds the system's drivers: the system's own, or else the one
 * that came with gputap. A new string, or NULL. */
char *capable_system_loader(void);
/* How to run with such a loader, and how to get one first if need be. A new string. */
char *loader_remedy(void);

struct registrations {
  char *directory; /* NULL if the loader does not show which it reads */
  ARRAY(struct registration) drivers;
  char *advice; /* sentences on drivers that this loader passes over, each with a space after it */
};

/* Those that this loader finds, by the directory and the variables that its file names. With NULL,
 * those that a system's own loader may find. */
struct registrations registered_drivers(const char *loader);
void registrations_free(struct registrations *registrations);
