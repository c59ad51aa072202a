/* The inline functions of base/os/stacks.h. */
#pragma once

#include "base/os/x86_64_stacks.h"
