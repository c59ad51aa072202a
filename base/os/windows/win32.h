/* What the code for Windows shares: its header, its texts and its errors. */
#pragma once

#include "base/macros.h"
#include "base/os/libraries.h"

#include <stdbool.h>
#include <stdint.h>

#define NOGDI
#include <windows.h>

/* MinGW 10 lacks these. */
enum { ELEVATION_IS_REQUIRED = 740, DISK_QUOTA_IS_EXCEEDED = 1295 };

/* Frees any pointer when its variable goes out of scope, and keeps errno. */
#define FREED __attribute__((cleanup(free_pointed_to)))
void free_pointed_to(void *variable);

/* The errno value for an error of Windows. */
int error_of(DWORD code);
/* Passes a function's result on, and sets errno if that is a failure. */
bool succeeded(BOOL result);

/* A descriptor is a handle, of which only 32 bits count. The second sets errno for an invalid one.
 */
HANDLE handle_of(int descriptor);
int descriptor_of(HANDLE handle);

/* These return new memory, or NULL with errno. Each takes NULL too. */
wchar_t *widen(const char *text);
char *narrow(const wchar_t *text);
/* Absolute, and in a form that has no limit of 260 characters. */
wchar_t *wide_path(const char *path);
/* The other way. */
char *plain_path(const wchar_t *path);

/* A pointer to each of the texts, which end at zeros, and then NULL. New memory; takes NULL too. */
char **pointers_into(char *texts, size_t length);

/* Takes a new string over, and returns an equal one that lasts as long as the process. */
const char *lasting_text(char *text);

/* NULL unless that DLL is loaded and has it. */
any_function loaded_function(const wchar_t *library, const char *name);
#define LOADED_FUNCTION(type, library, name) ((type)loaded_function(library, name))

static inline uint64_t ns_of(FILETIME time) {
  return ((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) * 100;
}

/* Windows counts from 1601. The product's overflow cancels out. */
static inline uint64_t wall_ns_of(FILETIME time) {
  return ns_of(time) - UINT64_C(11644473600) * NS_PER_SECOND;
}
