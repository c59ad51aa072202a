# Finds the CUDA toolkit's headers. If they are there, it sets has_cuda_headers and kernel_record.
find_path(CUPTI_INCLUDE_DIR cupti_activity.h PATHS /usr/local/cuda
          PATH_SUFFIXES include extras/CUPTI/include)
find_path(CUDA_INCLUDE_DIR nvtx3/nvToolsExt.h PATHS /usr/local/cuda/include)
if(NOT CUPTI_INCLUDE_DIR OR NOT CUDA_INCLUDE_DIR)
  return()
endif()
set(has_cuda_headers ON)
include_directories(SYSTEM ${CUPTI_INCLUDE_DIR} ${CUDA_INCLUDE_DIR})

# The real library steps through a buffer by the size of its own release's newest struct.
file(STRINGS ${CUPTI_INCLUDE_DIR}/cupti_activity.h kernel_records
     REGEX "^} CUpti_ActivityKernel1[0-9];")
string(REGEX MATCH "CUpti_[A-Za-z0-9]+" kernel_record "${kernel_records}")
