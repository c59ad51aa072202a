/* Tells the user's own code from runtimes, system libraries, headers and installed packages.
 * config/installed_code.def has the rules. */
#pragma once

#include "merge/stacks.h"

enum code_owner {
  OWNER_USER,
  OWNER_OTHERS,
  /* What lies beneath these is not the user's, unless it has a source line of the user's. */
  OWNER_RUNTIME,
  OWNER_INTERPRETER, /* or Python code that is not the user's */
  /* A worker process begins here. The frames around it are those of its parent, at the fork. */
  OWNER_WORKER_START,
  /* gcc gives the call that starts a parallel region the line of whatever comes before it. */
  OWNER_GCC_OPENMP,
};

/* Takes `patterns` as the user's own, or if that is NULL, those that were recorded. Call it before
 * any stack is resolved. */
void own_code_choose(struct profile *profile, const char *patterns);

/* Whether one of those patterns takes in a file or a library. `path` may be NULL. */
bool own_code_names(const char *pattern, const char *path);

/* Whether a frame's binary is an executable, and no shared library. */
bool is_program(const char *path);
/* OWNER_USER if it may hold some of the user's code, so that it is worth looking into. */
enum code_owner owner_of_library(const struct profile *profile, const char *path);
enum code_owner owner_of_frame(struct profile *profile, const struct frame *frame);

/* Between a line with <<<>>> and its launch, nvcc puts a stub, and round that a host function with
 * the kernel's name and line. That function may be missing from a stack, after a tail call. */
bool is_launch_stub(const char *function);
bool is_kernel_of_stub(const char *function, const char *stub);

/* Whether it only starts an installed program, as `python -m` and the scripts of pip do. */
bool starts_installed_program(const struct frame *frame);

/* The name of a template's function comes after its result's type, which may have brackets. */
const char *after_result_type(const char *function);
/* Whether it is Python's executable or library. */
bool is_interpreter(const char *path);
