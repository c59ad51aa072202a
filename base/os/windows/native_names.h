/* See base/os/names.h. base/os knows the two directories in percent signs, at a path's start. */
#pragma once

#define OS_FAMILY FAMILY_WINDOWS
#define OS_LIBRARY_SUFFIX ".dll"
#define OS_PROGRAM_SUFFIX ".exe"
#define OS_NAMES_HAVE_CASE 0
#define OS_LIST_SEPARATOR ";"
#define OS_DEFAULT_PATH ""
#define OS_NULL_DEVICE "NUL"
#define OS_TEMPORARY_FILES "%TEMP%"
/* Not under ProgramData, where any user may create files. */
#define OS_SETTINGS "%ProgramFiles%/gputap"
#define OS_SYSTEM_RESULTS "%q{LOCALAPPDATA}/gputap"
#define OS_DEVICE_NAMES "aux,con,nul,prn,com[0-9],lpt[0-9]"
#define BY_SYSTEM(on_linux, on_windows) on_windows
