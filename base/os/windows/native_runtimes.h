/* What vendors' libraries are called on this system. A NAME opens one. FILES are patterns for
 * library_is_one_of. */
#pragma once

#define OPENCL_LOADER_NAME "OpenCL.dll"
/* Python's wheels add a hash to the name of their copy. */
#define OPENCL_LOADER_FILES "opencl.dll,opencl-[0-9a-f][0-9a-f]*.dll"
#define LOADER_TRACE_SETTING "OCL_ICD_ENABLE_TRACE=1"

#define CUDA_DRIVER_NAME "nvcuda.dll"
#define CUDA_DRIVER_FILES "nvcuda.dll"
#define CUDA_RUNTIME_FILES "cudart64_*.dll"
#define CUDA_DEVICE_NODE NULL
#define CUPTI_FILES "cupti64_*.dll"
#define NVML_NAME "nvml.dll"

#define KINETO_FILES "torch_cpu.dll"
#define PROTON_FILES "libproton.pyd"

#define SQLITE_WITHOUT_LOCKS "win32-longpath-none"
