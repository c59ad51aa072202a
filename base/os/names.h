/* How this system names things. Each system's "native_names.h" defines these as literals:
 *
 *   OS_LIBRARY_SUFFIX    ends a shared library's name
 *   OS_LIST_SEPARATOR    stands between the paths in a variable such as PATH
 *   OS_DEFAULT_PATH      is searched for programs where PATH is not set
 *   OS_NULL_DEVICE       reads as empty
 *   OS_TEMPORARY_FILES   is a directory on a disk, for when TMPDIR is not set
 *   OS_SETTINGS          is the directory of the system's settings files
 *
 * It also sees to PATH_MAX and NAME_MAX. */
#pragma once

#include "native_names.h"
