/* How this system names things. Each system's "native_names.h" defines these as literals:
 *
 *   OS_FAMILY            is one of those below
 *   OS_LIBRARY_SUFFIX    ends a shared library's name
 *   OS_PROGRAM_SUFFIX    ends a program's
 *   OS_NAMES_HAVE_CASE   is false if file names that differ only in case are the same
 *   OS_LIST_SEPARATOR    stands between the paths in a variable such as PATH
 *   OS_DEFAULT_PATH      is searched for programs where PATH is not set
 *   OS_NULL_DEVICE       reads as empty
 *   OS_TEMPORARY_FILES   is a directory on a disk, for when TMPDIR is not set
 *   OS_SETTINGS          is the directory of the system's settings files
 *   OS_SYSTEM_RESULTS    is where each user's results go, as the option `output` would say it
 *   OS_DEVICE_NAMES      are patterns for the names that no file may have
 *   BY_SYSTEM(a, b)      is a on Linux, and b on Windows
 *
 * It also sees to PATH_MAX and NAME_MAX. "native_runtimes.h" has the names of vendors' files. */
#pragma once

enum os_family { FAMILY_LINUX, FAMILY_WINDOWS };

#include "native_names.h"
#include "native_runtimes.h"
