/* Shared libraries. A function that fails leaves its reason for os_library_error. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* `name` is a path, or a name for the system to search for. */
void *os_library_open(const char *name);
/* The same, but only if it is loaded already. */
void *os_library_find(const char *name);
void os_library_close(void *library);
/* Keeps a loaded one loaded for good, whoever closes it. */
bool os_library_pin(const char *name);

/* Visits each loaded library until that returns true, and says whether it did. The dynamic linker
 * is locked meanwhile, so `visit` must not open one. */
bool os_visit_libraries(bool (*visit)(const char *path, void *context), void *context);
/* A count that grows whenever a library is loaded. */
unsigned long long os_libraries_ever_loaded(void);

void *os_library_symbol(void *library, const char *name);
/* Not for collectors. */
const char *os_library_path(void *library);
/* Of the library or executable that holds an address, as it was named when it was loaded. */
const char *os_library_path_at(const void *address);

/* Also clears it, so that the program does not take it for one of its own. */
const char *os_library_error(void);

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

static inline any_function os_library_function(void *library, const char *name) {
  return function_at(os_library_symbol(library, name));
}
