/* `code`: keeps each code object as it is loaded. */
#pragma once

#include "hsa_tools/runtime.h"

extern const struct hook code_object_hooks[];
