/* OpenCL's header for layers. If it knew of Windows, it would bring in all of Direct3D and
 * <windows.h>. The table is the same without them, with untyped entries for Direct3D. */
#pragma once

#include <emmintrin.h>
#include <stddef.h>
#include <stdint.h>

#pragma push_macro("_WIN32")
#undef _WIN32
#include <CL/cl_layer.h>
#pragma pop_macro("_WIN32")
