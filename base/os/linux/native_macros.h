/* The attributes of base/macros.h that depend on the format of executables. */
#pragma once

#define PRINTF_DIALECT printf
#define HIDDEN __attribute__((visibility("hidden")))
#define EXPORTED __attribute__((visibility("default")))
