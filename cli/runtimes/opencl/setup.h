/* This machine's OpenCL loaders and registered drivers, as their files show them. */
#pragma once

#include "native_runtimes.h"
#include "support/text.h"

bool loader_supports_layers(const char *path);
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

/* For `struct registration_file`. */
bool loader_reads_layer_file(const char *root, char **why_not, bool *is_hopeless);
