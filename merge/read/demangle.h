#pragma once

#include <stdbool.h>

/* Whether it begins as a mangled name of C++ or Rust does. */
bool looks_mangled(const char *symbol);

/* A new string, which is a copy if the name cannot be demangled. Any thread may call it. */
char *demangle(const char *symbol);
/* The same. It sets `past_limit` if the name stays mangled for its length or its cost. */
char *demangle_within_limit(const char *symbol, bool *past_limit);
