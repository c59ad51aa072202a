/* What a file that someone wants to run really is, and which libraries it would get. */
#pragma once

#include "support/text.h"

enum executable_kind {
  KIND_UNREADABLE,
  KIND_DIRECTORY,
  KIND_PROGRAM,
  KIND_SHARED_LIBRARY,
  KIND_STATIC_LIBRARY,
  KIND_OBJECT_FILE,
  KIND_SCRIPT,
  KIND_TEXT,
  KIND_WINDOWS_PROGRAM,
  KIND_DATA,
};

struct executable {
  enum executable_kind kind;
  char *interpreter;    /* from an ELF header or a #! line; or NULL */
  bool crlf;            /* the #! line ends as on Windows */
  bool byte_order_mark; /* stands before the #! */
  char *architecture;   /* NULL if it is this machine's */
  bool is_audited;      /* it names a library that the dynamic linker runs at once */
  bool privileged;      /* setuid, setgid or with capabilities, for this user */
};

struct executable executable_inspect(const char *path);
void executable_free(struct executable *executable);

struct dependencies {
  struct strings found;   /* paths */
  struct strings missing; /* names of libraries, or of versions in them */
};

/* Asks the program's dynamic linker, without running the program. Unless the user has run it, it
 * may be any file, and none of its code is run. */
struct dependencies executable_dependencies(const char *path, bool was_run);
void dependencies_free(struct dependencies *dependencies);
