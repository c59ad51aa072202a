/* Python's frames are not read on Windows. This stands in for python_stacks.c, helper_threads.c and
 * cpython/, so that no process is ever known to have an interpreter. */
#include "recorder/helper_threads.h"
#include "recorder/python_stacks.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

bool python_is_known;

void python_stacks_start(void) {}

void python_stacks_look_again(uint64_t libraries_key) {}

uint64_t python_stack_capture(uint64_t caller) {
  return 0;
}

size_t python_stack_sites(struct python_site sites[PYTHON_STACK_DEPTH]) {
  return 0;
}

uint64_t python_stack_add(uint64_t caller, const struct python_site *sites, size_t count) {
  return caller;
}

void helper_threads_start(void) {}

struct thread_stacks helper_threads_stacks(void) {
  return (struct thread_stacks){0};
}

struct python_code python_own_code(void) {
  return (struct python_code){0};
}

size_t python_own_sites_within(uintptr_t address, size_t evaluations) {
  return 0;
}

uint64_t python_site_describe(const struct python_site *site, char function[PYTHON_FUNCTION_SIZE],
                              char file[PYTHON_FILE_SIZE]) {
  *function = *file = '\0';
  return 0;
}
