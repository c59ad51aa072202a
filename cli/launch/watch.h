/* Samples the command's processes through /proc, for evidence in case they record nothing. */
#pragma once

#include "base/map.h"
#include "cli/probe/opencl_library.h"
#include "cli/probe/opencl_setup.h"
#include "options/options.h"
#include "support/index.h"

#include <sys/types.h>

/* A file with code that some process had mapped. */
struct library {
  const char *path;
  struct opencl_library opencl;
  bool is_searched; /* thoroughly */
};

/* A process that had a GPU runtime, or could not be looked into. */
struct sighting {
  pid_t pid;     /* 0 if it was not seen, and this is what its file suggests */
  pid_t own_pid; /* in its own namespace, as its result file has it */
  uint64_t start_time;
  struct strings arguments;
  char *executable;
  char *runtimes[API_COUNT]; /* paths */
  ARRAY(struct library *) libraries;
  const struct library *driver; /* of OpenCL, so that was really called */
  bool preloads_loader;
  bool has_kfd;         /* so the HSA runtime was really started */
  bool has_nvidia_node; /* and likewise CUDA */
  bool has_rocprofiler;
  bool has_collector[API_COUNT];
  bool has_result_file;
  bool lost_variable[API_COUNT];
  bool privileged;
  bool forked;
};

struct watch {
  struct registrations registrations;
  struct index paths;
  struct index libraries;
  struct map sizes; /* of each process's address space when last read */
  ARRAY(struct sighting) sightings;
  bool collector_seen;
};

/* Living descendants of this process, but for `except`. */
struct pids {
  pid_t *items;
  size_t count;
  size_t capacity;
};
struct pids find_descendants(pid_t except);

void watch_start(struct watch *watch);
void watch_sample(struct watch *watch, pid_t except);
void watch_free(struct watch *watch);

/* Notes what a loaded library says about the process. */
void sighting_add_library(struct sighting *sighting, struct watch *watch, const char *path);
bool sighting_uses(const struct sighting *sighting, enum backend api);
void sighting_free(struct sighting *sighting);
