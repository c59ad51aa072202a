#pragma once

#include <stdbool.h>

/* Whether it begins as a mangled name of C++ or Rust does. */
bool looks_mangled(const char *symbol);

/* A new string, which is a copy if the name cannot be demangled. Any thread may call it. */
char *demangle(const char *symbol);

struct profile;
/* The same for an interned symbol, as an interned name. It remembers each, and counts those that
 * stay mangled for their length or their cost. */
const char *demangled_name(struct profile *profile, const char *symbol);
