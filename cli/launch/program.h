/* Finds the command's program as a shell does, and explains why it cannot start. */
#pragma once

#include "merge/diagnosis.h"

enum {
  STATUS_OWN_FAILURE = 125,
  STATUS_NOT_EXECUTABLE = 126,
  STATUS_NOT_FOUND = 127,
  STATUS_SIGNAL_BASE = 128
};

struct program {
  char *path;
  bool needs_shell; /* a script without a #! line */
};

/* Returns 0, or the status to exit with after adding a diagnosis. */
int program_resolve(const char *name, struct program *program, struct diagnoses *diagnoses);
/* The same, once exec has failed with `error`. */
int program_explain_failure(const struct program *program, int error, struct diagnoses *diagnoses);

/* For those two. */
static inline int program_refuse(struct diagnoses *diagnoses, const char *path, const char *cause,
                                 const char *remedy) {
  DIAGNOSE(diagnoses, NOT_EXECUTABLE, path, cause, remedy);
  return STATUS_NOT_EXECUTABLE;
}
