/* A set of result files, opened as one profile. Metadata is in memory; events stay on disk.
 * Reading it adds to its strings and finds its damage, and changes nothing else.
 * Strings are interned, and NULL where unknown. Numbers are GTAP_UNKNOWN where unknown. */
#pragma once

#include "base/map.h"
#include "format/format.h"
#include "merge/api.h"
#include "merge/diagnosis.h"
#include "merge/runtimes.h"
#include "support/index.h"
#include "support/quoting.h"

struct chunk {
  struct gtap_chunk header;
  const char *path;
  uint64_t offset;    /* of its header */
  uint32_t available; /* bytes after the header that the file really has */
  bool damaged;
  bool overwritten; /* by a live flight recorder, since it was listed */
  struct source *source;
  const struct chunk *clock; /* the first since the counter last jumped; NULL if it has not */
};

struct platform {
  const char *backend;
  const char *name;
  const char *vendor;
  const char *version;
};

struct device {
  struct device_key {
    const struct machine *machine;
    const char *identity; /* as the first platform to see it gave it */
  } key;
  size_t number;
  const char *host;
  const struct platform *platform;
  const char *name;
  const char *vendor;
  const char *driver;
  const char *type;
  const char *uuid;
  const char *pci_address;
  const char *architecture;
  uint64_t compute_units;
  uint64_t memory;
};

/* `device` may be NULL. */
static inline bool device_is_cpu(const struct device *device) {
  return device && device->type && strcmp(device->type, "cpu") == 0;
}

/* Of a kernel. Shared bytes are per group, and scratch bytes per item. */
struct resources {
  uint64_t registers;
  uint64_t scalar_registers;
  uint64_t shared_bytes;
  uint64_t scratch_bytes;
  uint64_t wave_size;
  uint64_t accumulators;
  uint64_t paired_units;
  uint64_t carveout;
};

#define RESOURCES_UNKNOWN                                                                          \
  ((struct resources){GTAP_UNKNOWN, GTAP_UNKNOWN, GTAP_UNKNOWN, GTAP_UNKNOWN, GTAP_UNKNOWN,        \
                      GTAP_UNKNOWN, GTAP_UNKNOWN, GTAP_UNKNOWN})

/* What a kernel was built from. */
struct kernel_origin {
  uint64_t program; /* a hash */
  const char *options;
};

struct kernel {
  const char *name;
  const char *symbol;
  struct resources resources;
  bool communicates;
  struct kernel_origin origin;
};

struct counter {
  const char *name;
  const char *unit;
  uint64_t meaning;
  uint64_t bytes_each;
};

/* A code object that was loaded. */
struct module {
  const char *origin;
  const struct device *device;
  uint64_t bytes;
};

struct queue {
  uint64_t id;
  uint64_t device_id;
  const struct device *device;
  bool is_out_of_order;
};

/* One boot of one kernel. Its containers share clocks and devices, whatever their host names. */
struct machine {
  struct machine_key {
    uint8_t boot_id[16];
    const char *host; /* only if the boot id is unknown */
  } key;
  size_t number;
  uint64_t wall_offset; /* CLOCK_REALTIME less CLOCK_MONOTONIC_RAW */
  const char *host;
  uint64_t wall_error_ns;
  int64_t correction_ns; /* that the user gave for its wall clock */
};

enum process_state { STATE_CLOSED, STATE_RUNNING, STATE_UNCLOSED };

struct process {
  struct process_key {
    const struct machine *machine;
    uint64_t pid_namespace;
    uint64_t pid;
    uint64_t start;
    const char
        *block; /* its run, if that is a block which it outlived: each is a life of its own */
  } key;
  size_t number;
  enum process_state state;
  bool has_devices;
  bool has_paired_runtimes;    /* one of its collectors sees another's commands from below */
  const struct source *latest; /* after an exec, the new program's */
  ARRAY(const struct source *) sources;
  const struct process *parent; /* its nearest ancestor in the profile, or NULL */
  struct process *first_child;
  struct process *next_sibling;
};

/* Whether the process that wrote a file is still there, as far as can be seen from here. */
enum life { LIFE_OVER, LIFE_RUNNING, LIFE_HIDDEN, LIFE_IN_OTHER_CONTAINER, LIFE_ON_OTHER_HOST };

struct pair {
  const char *name;
  const char *text;
};

struct thread_name {
  uint64_t thread;
  const char *name;
};

struct ending {
  uint64_t pid;
  uint64_t status;
  uint64_t signal;
  uint64_t wall_ns;
  uint64_t seen_ticks; /* 0 if unknown */
  bool orphan;
  uint64_t sent_signal;
  const char *sender;
  uint64_t sent_before_ns;
  uint64_t time_limit_ns;
  uint64_t memory_kills;
  uint64_t cpu_limit_ns;
  bool reader_gone;
};

struct survivor {
  uint64_t pid;
  uint64_t start;
  enum life life;
};

/* What one collector, or the launcher, wrote in one process. */
struct source {
  uint8_t id[16];
  struct gtap_header header;
  struct profile *profile;
  const char *path;
  const char *collector;
  const struct runtime *runtime;
  const char *host;
  const char *run;
  bool is_launcher;
  bool wanted;
  size_t number; /* its place among the profile's sources */
  enum life life;
  ARRAY(struct chunk) chunks;
  const struct machine *machine;
  struct process *process; /* NULL for a launcher */
  uint64_t began_ns; /* header.base_wall_ns, had no one set the clock since its boot's first file */
  int64_t base_ns;   /* header.base_ticks, on the profile's timeline */

  struct strings arguments;
  const char *executable;
  const char *directory;
  uint64_t rank;
  uint64_t ranks;
  uint64_t local_ranks;
  const struct api *api;
  struct map kernels;
  struct map devices;
  struct map queues;
  struct map stacks;
  struct map counters;
  struct map sampled_threads;
  ARRAY(struct module) modules;
  ARRAY(struct thread_name) thread_names;
  ARRAY(struct pair) settings;
  ARRAY(struct pair) notes;
  ARRAY(struct ending) endings;
  ARRAY(struct survivor) survivors;
  struct diagnoses diagnoses;
};

/* How the problem of a file begins that may be whole, for all that is known. */
#define FLAW_CANNOT_OPEN "cannot be opened"

/* An input that could not be read whole. */
struct flaw {
  const char *path;
  const char *problem;
};

/* A process whose result file had no room for even a header, is behind, or is still in its spool.
 */
struct unwritten {
  const char *run;
  uint64_t pid;
  int error;
  bool has_file;
  const char *place; /* HOST:PATH of the spool */
};

/* One of the files that a parallel merge writes. A count of 0 is none. */
struct part {
  uint32_t number;
  uint32_t count;
};

struct profile {
  struct index strings;
  struct index source_index;
  ARRAY(struct source *) sources; /* the wanted ones, oldest first */
  struct index machines;
  struct index processes;
  struct index platforms;
  struct index devices;
  struct index device_aliases;
  struct map devices_by_key; /* for merge/read/device_identity.h */
  struct index counters;
  struct index code;
  struct index stacks;
  struct index binaries;
  struct index sampled_processes;
  struct index sampled_threads;
  /* For merge/own_code.h and merge/own_lines.h. */
  const char *own_code;
  bool has_code_as_argument; /* as with `python -c` */
  struct map pip_paths;      /* the packages that pip has put in folders, and those folders */
  struct index own_lines;
  struct index judged_places;
  struct map stack_owners;
  size_t open_binaries;
  bool only_own_lines; /* the frames of other libraries get names alone, which is much faster */
  ARRAY(struct chunk) symbol_chunks; /* of merged files; they serve all sources */
  struct map demangled;              /* by the interned symbol */
  struct map apis;
  struct index signatures;
  struct function plain_records[GTAP_FIRST_CALL]; /* by type; the others have no name */
  uint64_t input_bytes;
  uint64_t table_bytes; /* of what takes much more room in memory than in a file */
  uint64_t demangled_bytes;
  uint64_t limits_passed[64]; /* for merge/limits.h */
  ARRAY(struct flaw) flaws;
  ARRAY(struct unwritten) unwritten;
  ARRAY(struct part) parts;
  struct strings inputs;
  struct strings files; /* that the inputs stand for */
  struct strings runs;
  struct strings other_runs; /* present in a directory, and left out */
  uint64_t origin_wall_ns;   /* time 0 of the timeline */
  char *error; /* a walk sets it too, and reads no more, past one of merge/read/limits.h */
};

/* `run` is a run's id, "all", or NULL for each directory's latest. On failure, sets `error`.
 * Close the profile either way. */
bool profile_open(struct profile *profile, const struct strings *inputs, const char *run);
/* The first half of that: it finds the sources and their chunks, and reads none. */
bool profile_list(struct profile *profile, const struct strings *inputs, const char *run);
struct run_share;
/* The second half, for one run of a listed profile, which must outlive this one. */
bool profile_open_share(struct profile *profile, const struct profile *listed,
                        const struct run_share *share);
void profile_close(struct profile *profile);

static inline bool is_from_windows(const struct source *source) {
  return source->header.flags & GTAP_HEADER_WINDOWS;
}

static inline enum os_family recording_system(const struct source *source) {
  return is_from_windows(source) ? FAMILY_WINDOWS : FAMILY_LINUX;
}

bool is_all_from_windows(const struct profile *profile);

/* Its arguments, as one would type them where it ran. A new string. */
static inline char *recorded_command(const struct source *source) {
  return quoted_line(&source->arguments, recording_system(source));
}

const char *source_setting(const struct source *source, const char *name);
/* With `text` NULL, any note on that topic. */
bool source_has_note(const struct source *source, const char *topic, const char *text);
/* Whether a filter or a pause left commands out, or may have: they are not always counted. */
bool source_left_commands_out(const struct source *source);
/* Whether it was told to leave kernels out by name. */
bool source_filters_kernels(const struct source *source);
/* The text of any source's note on that topic; or NULL. */
const char *profile_first_note(const struct profile *profile, const char *topic);
/* What a Python program called the block that this is the profile of, such as "Cell 2"; or NULL. */
static inline const char *profile_block_title(const struct profile *profile) {
  return profile->runs.count == 1 ? profile_first_note(profile, GTAP_NOTE_BLOCK) : NULL;
}
static inline bool is_from(const struct source *source, const char *collector) {
  return strcmp(source->collector, collector) == 0;
}

/* The start of its id, which its file's name ends with. */
static inline uint64_t source_short_id(const struct source *source) {
  uint64_t start = 0;
  memcpy(&start, source->id, sizeof start);
  return start;
}

/* Whether `lower` can see the commands of `upper` too. */
bool source_runs_on(const struct source *upper, const struct source *lower);
/* NULL if it is not known. */
const struct device *source_queue_device(const struct source *source, uint64_t queue);
/* It ended abruptly, and its file had plain writes. */
bool process_lacks_last_calls(const struct process *process);
/* Processes that have totals and no events. */
size_t profile_reduced_processes(const struct profile *profile);
/* Chunks that the header promises and no input holds intact. */
uint64_t source_lost_chunks(const struct source *source);
