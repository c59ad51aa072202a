/* The program and the DLLs of a process, which was opened to query and to read. */
#pragma once

#include "base/os/windows/win32.h"

/* A new string. */
char *module_path(HANDLE process, HMODULE module);
/* As os_visit_libraries. */
bool visit_modules(HANDLE process, bool (*visit)(const char *path, void *context), void *context);
