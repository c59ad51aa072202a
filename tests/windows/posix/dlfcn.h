#pragma once

#include "base/os/libraries.h"

#define dlopen(name, flags) os_library_open(name)
#define dlsym os_library_symbol
