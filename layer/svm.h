/* cl_khr_unified_svm, whose allocations are of a type that the platform lists. */
#pragma once

#include "format/records.h"
#include "layer/driver.h"

enum gtap_memory_space svm_space(cl_context context, cl_uint type);
