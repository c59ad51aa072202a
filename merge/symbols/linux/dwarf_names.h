/* The full names of functions and files, of which debug information holds only the parts. */
#pragma once

#include "support/index.h"

#include <elfutils/libdw.h>

/* For one binary. Zero it, and set `strings`, where the answers are interned. */
struct dwarf_names {
  struct index *strings;
  struct map children;  /* of the entries that have been searched */
  struct map functions; /* the answers so far */
  struct map files;
};

/* Its mangled name if it has one, or else its name with the scopes around it. NULL if unknown. */
const char *dwarf_names_function(struct dwarf_names *names, Dwarf_Die *function);
/* A path from the unit's table of files, joined to the directory of its compilation. */
const char *dwarf_names_file(struct dwarf_names *names, Dwarf_Die *unit, const char *path);
void dwarf_names_free(struct dwarf_names *names);
