/* A diagnosis says why a profile is empty or partial: its cause, the evidence, and the next step.
 */
#pragma once

#include "support/text.h"

/* Each has a row in situations.c. Several may share a code. */
enum situation {
  COMMAND_NOT_ON_PATH,
  COMMAND_NOT_THERE,
  NOT_EXECUTABLE,
  MISSING_LIBRARY,
  NO_GPU_API,
  RUNTIME_NEVER_CALLED,
  API_NOT_CHOSEN,
  COLLECTOR_NOT_BUILT,
  ENVIRONMENT_LOST,
  PRIVILEGED_PROCESS,
  COLLECTOR_SILENT,
  CALLS_UNSEEN,
  LOADER_FOUND_LATE,
  LOADER_WITHOUT_LAYERS,
  SECOND_LOADER_WITHOUT_LAYERS,
  LOADER_BYPASSED,
  NO_DRIVER_REGISTERED,
  DRIVERS_UNUSABLE,
  NO_PLATFORM_RETURNED,
  NO_DEVICE,
  GPUS_HIDDEN,
  BUILD_FAILED,
  NO_KERNELS,
  LAUNCHES_REFUSED,
  COMMANDS_FAILED,
  FILTER_MATCHES_NOTHING,
  OUTSIDE_SELECTION,
  CONTROL_RUN,
  NO_RESULTS,
  RANKS_MISSING,
  PARTS_MISSING,
  PROGRAM_FAILED,
  PROGRAM_CRASHED,
  CRASHED_IN_CONTROL_RUN,
  PROGRAM_STOPPED,
  CHILD_CRASHED,
  OUTPUT_UNWRITABLE,
  STORAGE_FULL,
  SIZE_CAP_REACHED,
  STILL_SPOOLED,
  LAST_MOMENTS_UNSAVED,
  FILE_DAMAGED,
  RECORDS_DROPPED,
  COLLECTOR_INTERRUPTED,
  DIED_MID_WORK,
  EXITED_MID_WORK,
  BAD_TIMESTAMPS,
  STILL_RUNNING,
  CHILDREN_REMAIN,
  SETTING_INVALID,
  INJECTION_TAKEN,
  HSA_DOES_NOT_START,
  HSA_LAYOUT_UNKNOWN,
  TOOLS_SKIPPED,
  QUEUE_UNSEEN,
  QUEUE_TAKEN,
  WORK_UNKNOWN,
  HIP_UNKNOWN,
  HIP_TAKEN,
  HIP_SUSPENDED,
  MARKERS_UNAVAILABLE,
  NO_CUPTI,
  CUPTI_HELD,
  CUPTI_TAKEN_OVER,
  GPU_UNSUPPORTED,
  CUPTI_HELD_BACK,
  COUNTER_UNKNOWN,
  COUNTER_UNAVAILABLE,
  NO_COUNTERS_HERE,
  COUNTER_REFUSED,
  SITUATION_COUNT
};

/* Details for COLLECTOR_SILENT, with the likelier cause first. */
#define COLLECTOR_COULD_NOT_WRITE                                                                  \
  "The collector was loaded. Most likely it could not write to the output directory, as another "  \
  "user or in a sandbox; else GPUTAP_OUTPUT or GPUTAP_APIS had been changed."
#define COLLECTOR_NOT_SEEN                                                                         \
  "The collector was not seen in it. Most likely the program changed the variable itself; else "   \
  "the collector's file cannot be read by its user or from its sandbox."

/* In `message` and `remedy`, {0} to {9} stand for the details given to DIAGNOSE. */
struct situation_text {
  const char *code;
  const char *message;
  const char *remedy;
};

extern const struct situation_text situations[SITUATION_COUNT];

struct diagnosis {
  char *code;
  char *message;
  char *remedy;
  struct strings evidence;
};

struct diagnoses {
  struct diagnosis *items;
  size_t count;
  size_t capacity;
};

/* The result is valid until the next one is added. Give "" where a situation has no details. */
#define DIAGNOSE(list, situation, ...)                                                             \
  diagnoses_add(list, situation, (const char *const[]){__VA_ARGS__, NULL})
struct diagnosis *diagnoses_add(struct diagnoses *list, enum situation situation,
                                const char *const *details);

/* For one read from a file. `evidence` has a line per item, and may be NULL. Repeats are dropped.
 */
void diagnoses_add_stored(struct diagnoses *list, const char *code, const char *message,
                          const char *remedy, const char *evidence);
char *diagnosis_join_evidence(const struct diagnosis *diagnosis);

PRINTF_LIKE(2) void diagnosis_add_evidence(struct diagnosis *diagnosis, const char *format, ...);
void diagnosis_add_lines(struct diagnosis *diagnosis, const char *lines, size_t most);

bool diagnoses_include(const struct diagnoses *list, enum situation situation);
void diagnoses_free(struct diagnoses *list);
