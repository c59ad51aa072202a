include(toolkit.cmake)
find_library(CUPTI_LIBRARY libcupti.so.13 PATHS /usr/local/cuda
             PATH_SUFFIXES lib lib64 extras/CUPTI/lib64)
find_program(NVCC nvcc PATHS /usr/local/cuda/bin)
if(NOT has_cuda_headers OR NOT CUPTI_LIBRARY)
  message(WARNING "The CUDA 13 toolkit was not found, so the CUDA tests are left out.")
  return()
endif()

add_library(cuda_driver SHARED driver.c graphs.c)
target_compile_definitions(cuda_driver PUBLIC KERNEL_RECORD=${kernel_record})
target_link_libraries(cuda_driver PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(cuda_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
add_library(cuda_cupti SHARED cupti.c cupti_buffers.c range_profiler.c)
target_link_libraries(cuda_cupti PRIVATE cuda_driver Threads::Threads)
set_target_properties(cuda_cupti PROPERTIES OUTPUT_NAME cupti SOVERSION 13
                                            LIBRARY_OUTPUT_DIRECTORY cupti)
add_executable(cuda_scenarios acts.c memory.c other_profilers.c replay.c script.c work.c)
target_link_libraries(cuda_scenarios PRIVATE scenario cuda_driver ${CMAKE_DL_LIBS})
add_library(cuda_script MODULE other_profilers.c script.c)
target_link_libraries(cuda_script PRIVATE scenario cuda_driver ${CMAKE_DL_LIBS})
if(GPUTAP_SANITIZE)
  target_sources(cuda_scenarios PRIVATE shallow_dlopen.c)
  target_link_options(cuda_scenarios PRIVATE LINKER:--export-dynamic-symbol=dlopen)
endif()

add_library(nvtx_library SHARED nvtx_user.c)
target_compile_definitions(nvtx_library PRIVATE AS_LIBRARY)
add_executable(nvtx_scenarios nvtx_user.c nvtx_ranges.c range_axes.c)
target_link_libraries(nvtx_scenarios PRIVATE rig nvtx_library ${CMAKE_DL_LIBS})
add_library(layouts OBJECT check_layouts.c)
# Up to CUDA 13.0, one of the headers includes C++'s <string> and does not use it.
file(CONFIGURE OUTPUT not_cxx/string CONTENT "")
target_include_directories(layouts PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/not_cxx)

# What runs on a real GPU. Only `cmake --install B --component gpu-check` installs it.
add_library(cupti_floor MODULE gpu/floor.c ../../cupti_bridge/roles.c)
target_link_libraries(cupti_floor PRIVATE gputap_base)
if(NVCC AND NOT GPUTAP_SANITIZE)
  add_custom_command(
    OUTPUT cuda_samples
    COMMAND ${NVCC} -O2 -g -lineinfo ${CMAKE_CURRENT_SOURCE_DIR}/gpu/samples.cu -o cuda_samples -ldl
    DEPENDS gpu/samples.cu)
  add_custom_target(gpu_samples ALL DEPENDS cuda_samples)
  set(gpu_check DESTINATION libexec/gputap COMPONENT gpu-check EXCLUDE_FROM_ALL)
  install(TARGETS cupti_floor heat LIBRARY ${gpu_check} RUNTIME ${gpu_check})
  install(PROGRAMS ${CMAKE_CURRENT_BINARY_DIR}/cuda_samples gpu/check_nvidia_gpu.py ${gpu_check})
  install(FILES gpu/checks_of_cost.py gpu/checks_of_counters.py gpu/checks_of_frameworks.py
                gpu/checks_of_tracing.py gpu/jax_sample.py gpu/running.py gpu/torch_sample.py
                gpu/triton_sample.py ${gpu_check})
endif()
