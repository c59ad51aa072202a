/* What vendors' libraries are called on this system. A NAME opens one. FILES are patterns for
 * library_is_one_of. */
#pragma once

#define OPENCL_LOADER_NAME "libOpenCL.so.1"
#define OPENCL_LOADER_PREFIX "libOpenCL"
#define OPENCL_LOADER_FILES OPENCL_LOADER_PREFIX "*"
#define LOADER_TRACE_SETTING "LD_DEBUG=files"

#define CUDA_DRIVER_NAME "libcuda.so.1"
#define CUDA_DRIVER_FILES "libcuda.so*"
#define CUDA_RUNTIME_FILES "libcudart.so*"
#define CUDA_DEVICE_NODE "/dev/nvidia"
#define CUPTI_FILES "libcupti.so*"
#define NVML_NAME "libnvidia-ml.so.1"

#define KINETO_FILES "libtorch_cpu.so*,libkineto.so*"
#define PROTON_FILES "libproton.so*"

#define SQLITE_WITHOUT_LOCKS "unix-none"
