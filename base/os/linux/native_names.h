/* See base/os/names.h. */
#pragma once

#include <limits.h>

#define OS_LIBRARY_SUFFIX ".so"
#define OS_LIST_SEPARATOR ":"
#define OS_DEFAULT_PATH "/usr/local/bin:/usr/bin:/bin"
#define OS_NULL_DEVICE "/dev/null"
#define OS_TEMPORARY_FILES "/var/tmp"
#define OS_SETTINGS "/etc"
