/* OpenCL's header for layers. */
#pragma once

#include <CL/cl_layer.h>
