/* See base/os/names.h. */
#pragma once

#include <limits.h>

#define OS_FAMILY FAMILY_LINUX
#define OS_LIBRARY_SUFFIX ".so"
#define OS_PROGRAM_SUFFIX ""
#define OS_NAMES_HAVE_CASE 1
#define OS_LIST_SEPARATOR ":"
#define OS_DEFAULT_PATH "/usr/local/bin:/usr/bin:/bin"
#define OS_NULL_DEVICE "/dev/null"
#define OS_TEMPORARY_FILES "/var/tmp"
#define OS_SETTINGS "/etc"
#define OS_SYSTEM_RESULTS "/var/tmp/gputap-%u"
#define OS_DEVICE_NAMES ""
#define BY_SYSTEM(on_linux, on_windows) on_linux
