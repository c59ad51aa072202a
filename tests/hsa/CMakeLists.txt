find_library(HSA_LIBRARY hsa-runtime64 PATHS /opt/rocm/lib REQUIRED)
pkg_check_modules(AMDGPU REQUIRED libdrm_amdgpu)
include_directories(SYSTEM ${HSA_INCLUDE_DIR})

add_library(kernel_driver MODULE driver/addresses.c driver/compute.c driver/copy_engine.c
                                 driver/counters.c driver/drm.c driver/events.c driver/ioctl.c
                                 driver/libc.c driver/log.c driver/managed.c driver/memory.c
                                 driver/queues.c driver/settings.c driver/topology.c)
# The kernel's header asks for this one, which Debian has only under libdrm's name.
file(CONFIGURE OUTPUT include/drm/drm.h CONTENT "#include <drm.h>\n")
target_include_directories(kernel_driver SYSTEM PRIVATE ${AMDGPU_INCLUDE_DIRS}
                                                        ${CMAKE_CURRENT_BINARY_DIR}/include)
target_link_libraries(kernel_driver PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# It is preloaded into programs that have no sanitizer's runtime, too.
target_compile_options(kernel_driver PRIVATE -fno-sanitize=all -U_FORTIFY_SOURCE)
target_link_options(kernel_driver PRIVATE -fno-sanitize=all)
add_library(poison MODULE poison.c)
target_compile_options(poison PRIVATE -fno-builtin)
add_library(aqlprofile MODULE aqlprofile.c)
set_target_properties(aqlprofile PROPERTIES OUTPUT_NAME hsa-amd-aqlprofile64
                                            LIBRARY_OUTPUT_DIRECTORY aqlprofile)

add_executable(print_details print_details.c)
target_link_libraries(print_details PRIVATE gputap_merge)
add_executable(test_amd_tables test_amd_tables.c)
target_link_libraries(test_amd_tables PRIVATE gputap_counters PkgConfig::CMOCKA)
target_compile_definitions(test_amd_tables
                           PRIVATE TABLE="${PROJECT_SOURCE_DIR}/config/data/amd-counters.txt")

add_executable(hsa_scenarios programs/counted.c programs/interrupted.c programs/rig.c programs/work.c)
target_sources(hsa_scenarios PRIVATE programs/backlogs.c programs/dependencies.c programs/device.c programs/memory.c)
add_library(under_opencl MODULE programs/rig.c programs/under_opencl.c)
foreach(target hsa_scenarios under_opencl)
  target_link_libraries(${target} PRIVATE scenario ${HSA_LIBRARY} ${CMAKE_DL_LIBS})
endforeach()

add_subdirectory(hip)
add_subdirectory(newer)
add_subdirectory(rocprofiler)

add_library(hsa_floor MODULE ../bench/hsa_floor.c)
target_link_libraries(hsa_floor PRIVATE ${HSA_LIBRARY} Threads::Threads)

add_executable(future_runtime future_runtime.c)
target_link_libraries(future_runtime PRIVATE ${CMAKE_DL_LIBS})
foreach(interface 0 52 54)
  add_library(roctx_${interface} MODULE roctx.c)
  target_compile_definitions(roctx_${interface} PRIVATE INTERFACE=${interface})
  set_target_properties(roctx_${interface} PROPERTIES OUTPUT_NAME roctx64-${interface})
endforeach()
