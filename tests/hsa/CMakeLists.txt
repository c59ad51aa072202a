find_library(HSA_LIBRARY hsa-runtime64 PATHS /opt/rocm/lib REQUIRED)
find_path(HSAKMT_INCLUDE_DIR hsakmt.h HINTS ${HSA_INCLUDE_DIR} PATH_SUFFIXES hsakmt REQUIRED)
include_directories(SYSTEM ${HSA_INCLUDE_DIR})

add_library(thunk MODULE thunk/compute.c thunk/constant_answers.c thunk/copy_engine.c
                         thunk/counters.c thunk/events.c thunk/memory.c thunk/queues.c
                         thunk/topology.c)
target_include_directories(thunk SYSTEM PRIVATE ${HSAKMT_INCLUDE_DIR})
target_link_libraries(thunk PRIVATE Threads::Threads)
target_link_options(thunk PRIVATE -Wl,-soname,libhsakmt.so.1
                    "-Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/thunk/exports.map")
set_target_properties(thunk PROPERTIES OUTPUT_NAME hsakmt SUFFIX .so.1
                                       LIBRARY_OUTPUT_DIRECTORY thunk)
add_library(kernel_driver MODULE kernel_driver.c)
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
add_library(under_opencl MODULE programs/rig.c programs/under_opencl.c)
foreach(target hsa_scenarios under_opencl)
  target_link_libraries(${target} PRIVATE scenario ${HSA_LIBRARY} ${CMAKE_DL_LIBS})
endforeach()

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
