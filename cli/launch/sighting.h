/* What was seen of a process that had a GPU runtime, or could not be looked into. */
#pragma once

#include "options/options.h"
#include "support/text.h"

/* Its paths are the watch's. */
struct runtime_use {
  const char *library;  /* NULL if it was not loaded */
  const char *driver;   /* so the runtime was really started; or NULL */
  bool has_device_node; /* likewise */
  bool is_preloaded;
  bool has_collector;
  bool lost_variable;
};

struct sighting {
  uint32_t pid;     /* 0 if it was not seen, and this is what its file suggests */
  uint32_t own_pid; /* in its own namespace, as its result file has it */
  uint64_t start_time;
  struct strings arguments;
  char *executable;
  char *directory;               /* its current one; or NULL */
  struct strings variables;      /* those that bear on recording, as NAME=VALUE */
  struct strings result_files;   /* that it had mapped */
  ARRAY(const char *) libraries; /* every file with code */
  struct runtime_use uses[API_COUNT];
  bool has_other_mounts;
  bool has_other_user;
  bool has_strayed; /* its results are known to be gone, or elsewhere */
  bool privileged;
  bool is_elevated; /* on Windows, as is the next */
  bool has_32_bits;
  bool forked;
};

struct sightings {
  struct sighting *items;
  size_t count;
  size_t capacity;
};

static inline bool sighting_uses(const struct sighting *sighting, enum backend api) {
  return sighting->uses[api].library || sighting->uses[api].driver;
}

/* Vendors build one runtime's driver on another runtime, which then need not be used itself. */
bool sighting_has_other_driver(const struct sighting *sighting, enum backend api);

/* Adds it unless a file of that name is known, which may since have been moved. */
void sighting_add_result_file(struct sighting *sighting, const char *path);
/* NULL if it is not set, or empty. */
const char *sighting_variable(const struct sighting *sighting, const char *name);

/* "process 4121 (solver)", as a new string. */
char *sighting_name(const struct sighting *sighting);
void sighting_free(struct sighting *sighting);
