/* This machine's OpenCL loaders and registered drivers, as their files show them. */
#pragma once

#include "native_runtimes.h"
#include "support/text.h"

bool loader_supports_layers(const char *path);
/* A loader that does, and finds the system's drivers: the system's own, or else the one that came
 * with gputap. A new string, or NULL. */
char *capable_system_loader(void);
/* How to run with such a loader, and how to get one first if need be. A new string. */
char *loader_remedy(void);

struct registration {
  char *origin; /* the .icd file, or the variable */
  char *library;
};

struct registrations {
  char *directory; /* NULL if the loader does not show which it reads */
  ARRAY(struct registration) drivers;
  char *advice; /* sentences on drivers that this loader passes over, each with a space after it */
};

/* Those that this loader finds, by the directory and the variables that its file names. With NULL,
 * those that a system's own loader may find. */
struct registrations registered_drivers(const char *loader);
/* Sets the variable that a loader's own package would set before using it, if there is one. */
void loader_prepare(const char *loader);
void registrations_free(struct registrations *registrations);

/* For `struct registration_file`. */
bool loader_reads_layer_file(const char *root, char **why_not, bool *is_hopeless);
