/* The attributes of base/macros.h that depend on the format of executables. */
#pragma once

#define PRINTF_DIALECT __MINGW_PRINTF_FORMAT
#define HIDDEN
#define EXPORTED __declspec(dllexport)
