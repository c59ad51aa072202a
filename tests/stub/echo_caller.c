/* echo_caller STATUS [no-status]: calls every function once, and has the driver return STATUS. */
#include "tests/stub/echo.h"

#include <stdio.h>

static cl_platform_id platform;
static struct echo *state;
static cl_int status;

const any_function never_called = abort;

void *object(size_t position) {
  return (void *)&state->objects[position];
}

/* Reads as a list of handles, of sizes or of properties, and as a string. */
void *array(size_t position) {
  void **items = state->arrays[position];
  for (size_t at = 0; at < ECHO_ARRAY_LENGTH; at++)
    items[at] = at < ECHO_SLOTS ? object(at) : NULL;
  return (void *)items;
}

/* Of the items of an array, as pieces of a program. */
size_t *piece_lengths(size_t position) {
  size_t *items = array(position);
  for (size_t at = 0; at < ECHO_ARRAY_LENGTH; at++)
    items[at] = sizeof(void *);
  return items;
}

any_function fetch(const char *name) {
  return function_at(clGetExtensionFunctionAddressForPlatform(platform, name));
}

void begin(const char *name) {
  printf("caller %s\n", name);
  state->expected = name;
  status = 1;
}

void end(intptr_t result) {
  printf("result %ld %d\n", echo_normalised(state, (uintptr_t)result), status);
  state->expected = NULL;
}

int main(int count, char **arguments) {
  if (count < 2 || clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS)
    return EXIT_FAILURE;
  state = clGetExtensionFunctionAddressForPlatform(platform, "echo");
  state->status = (cl_int)strtol(arguments[1], NULL, 10);
  call_everything(platform, count > 2 ? NULL : &status);
  return EXIT_SUCCESS;
}
