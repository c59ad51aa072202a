/* The numbers by which rcprof's readers know functions and commands. */
#pragma once

#include <stdbool.h>

/* For a function that rcprof does not know, the number that it has for "unknown". */
int rcprof_function_number(const char *name);
bool rcprof_knows_function(const char *name);

enum command_tail { TAIL_NONE, TAIL_KERNEL, TAIL_TRANSFER, TAIL_DATA };

struct command_type {
  const char *function; /* after clEnqueue */
  const char *name;     /* after CL_COMMAND_ */
  unsigned number;
  enum command_tail tail;
};

/* Both give NULL for one that rcprof does not know. */
const struct command_type *command_type_of(const char *function);
const struct command_type *command_type_numbered(unsigned long number);
