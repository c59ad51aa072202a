# The test programs for scripts/check-windows. Most are those of Linux.
include_directories(SYSTEM ${OPENCL_INCLUDE_DIR} posix)
add_compile_options("SHELL:-include tests/windows/posix/posix.h" -Wno-conversion -Wno-format)
link_libraries(gputap_base winpthread)

# MinGW has no import library for the loader, so one is made from the header's names.
file(STRINGS ${OPENCL_INCLUDE_DIR}/CL/cl.h functions REGEX "^cl[A-Z][A-Za-z0-9]* *\\(")
string(REGEX MATCHALL "cl[A-Z][A-Za-z0-9]*" functions "${functions}")
list(REMOVE_DUPLICATES functions)
list(JOIN functions "\n" functions)
set(loader ${CMAKE_CURRENT_BINARY_DIR}/libOpenCL.a)
file(CONFIGURE OUTPUT OpenCL.def CONTENT "LIBRARY OpenCL.dll\nEXPORTS\n${functions}\n")
execute_process(COMMAND ${CMAKE_DLLTOOL} -d OpenCL.def -l ${loader}
                WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} COMMAND_ERROR_IS_FATAL ANY)

add_library(scenario OBJECT ../programs/scenario.c posix/posix.c)
add_executable(plain processes.c)
target_link_libraries(plain PRIVATE scenario)
add_executable(scenarios opencl.c ordinary_user.c ../programs/rig.c ../programs/backlogs.c
               ../programs/commands.c ../programs/dependencies.c ../programs/endings.c
               ../programs/memory.c ../programs/transparency.c)
target_link_libraries(scenarios PRIVATE scenario ${loader})

include(../cuda/toolkit.cmake)
if(NOT has_cuda_headers)
  message(WARNING "The CUDA 13 toolkit was not found, so the CUDA tests are left out.")
  return()
endif()

add_library(cuda_driver SHARED ../cuda/driver.c ../cuda/graphs.c)
target_compile_definitions(cuda_driver PUBLIC KERNEL_RECORD=${kernel_record})
set_target_properties(cuda_driver PROPERTIES PREFIX "" OUTPUT_NAME nvcuda)
target_link_options(cuda_driver PRIVATE -Wl,--export-all-symbols,--exclude-libs,ALL)
add_library(cuda_cupti SHARED ../cuda/cupti.c ../cuda/cupti_buffers.c)
target_link_libraries(cuda_cupti PRIVATE cuda_driver)
target_link_options(cuda_cupti PRIVATE -Wl,--export-all-symbols,--exclude-libs,ALL)
set_target_properties(cuda_cupti PROPERTIES PREFIX "" OUTPUT_NAME cupti64_2025.3.1
                                            RUNTIME_OUTPUT_DIRECTORY toolkit/extras/CUPTI/lib64)
add_executable(cuda_scenarios ../cuda/other_profilers.c ../cuda/work.c)
target_link_libraries(cuda_scenarios PRIVATE scenario cuda_driver)
add_executable(own_c_library own_c_library.c)
target_link_libraries(own_c_library PRIVATE cuda_driver kernel32)
target_link_options(own_c_library PRIVATE -nostdlib -Wl,-e,start)

add_library(nvtx_library SHARED ../cuda/nvtx_user.c)
target_compile_definitions(nvtx_library PRIVATE AS_LIBRARY)
add_executable(nvtx_scenarios ordinary_user.c ../cuda/nvtx_user.c ../programs/rig.c)
target_link_libraries(nvtx_scenarios PRIVATE scenario nvtx_library ${loader})
