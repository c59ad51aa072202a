/* What part a program or library plays in OpenCL, as its file shows. */
#pragma once

#include <stdbool.h>

struct opencl_library {
  bool is_driver;
  bool is_loader; /* or has one built in */
  bool has_layers;
  bool links_to_opencl; /* its calls go through the dynamic linker, so to a preloaded loader */
};

/* A loader that exports nothing is found only `thoroughly`, which reads the whole file. */
struct opencl_library opencl_library_inspect(const char *path, bool thoroughly);
