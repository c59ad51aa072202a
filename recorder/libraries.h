/* The shared libraries loaded in this process. */
#pragma once

#include <stdbool.h>

/* Calls `visit` with a handle to each loaded library and its path, until that returns true. */
bool libraries_find(bool (*visit)(void *handle, const char *path, void *context), void *context);

/* A count that grows whenever a library is loaded. */
unsigned long long libraries_ever_loaded(void);

/* Keeps the library that holds `address` loaded for good. Returns its path, or NULL. */
const char *libraries_pin(const void *address);

typedef void (*any_function)(void);

/* ISO C has no cast between function and object pointers; POSIX makes them interchangeable. */
static inline any_function function_at(void *address) {
  any_function function;
  __builtin_memcpy(&function, &address, sizeof function);
  return function;
}

static inline void *address_of(any_function function) {
  void *address;
  __builtin_memcpy(&address, &function, sizeof address);
  return address;
}
