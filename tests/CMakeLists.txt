pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_package(Python3 REQUIRED)
if(NOT OPENCL_INCLUDE_DIR OR NOT OPENCL_LIBRARY OR NOT HSA_INCLUDE_DIR)
  message(FATAL_ERROR "The tests need OpenCL and HSA: see scripts/install-packages.")
endif()
include_directories(SYSTEM ${OPENCL_INCLUDE_DIR})

foreach(unit attribution base codec copy_kernels lock pairing perf placement redaction
             registers statistics stream windows)
  add_executable(test_${unit} unit/test_${unit}.c)
  target_link_libraries(test_${unit} PRIVATE gputap_analysis gputap_recorder PkgConfig::CMOCKA)
endforeach()

add_library(windows_parsers OBJECT ../base/os/windows/command_line.c ../base/os/windows/patterns.c
            ../base/os/windows/search_tree.c ../base/os/windows/unwind_codes.c
            ../cli/launch/windows/pe_file.c)
target_link_libraries(test_windows PRIVATE windows_parsers)
target_sources(test_copy_kernels PRIVATE ../hsa_tools/copy_kernels.c)
target_sources(test_perf PRIVATE ../cli/launch/sampling/linux/descriptors.c
               ../cli/launch/sampling/linux/perf.c)
target_sources(test_registers PRIVATE ../hsa_tools/registers.c)

add_library(scenario STATIC programs/scenario.c)
target_link_libraries(scenario PUBLIC Threads::Threads)
add_library(rig OBJECT programs/rig.c)
target_link_libraries(rig PUBLIC scenario ${OPENCL_LIBRARY})
set(scenario_sources
    programs/axes.c
    programs/backlogs.c
    programs/commands.c
    programs/dependencies.c
    programs/endings.c
    programs/extensions.c
    programs/figures.c
    programs/interruptions.c
    programs/memory.c
    programs/processes.c
    programs/secrets.c
    programs/transparency.c
    programs/variants.c)
add_executable(scenarios ${scenario_sources})
target_link_libraries(scenarios PRIVATE rig)
add_executable(loops bench/loops.c)
target_link_libraries(loops PRIVATE rig)
add_executable(stepping bench/stepping.c)
target_link_libraries(stepping PRIVATE ${OPENCL_LIBRARY})

add_executable(python_sampler python/sampler.c)
target_link_libraries(python_sampler PRIVATE gputap_cpython)
add_executable(refuse programs/refuse.c)
function(add_host_time name)
  add_executable(host_time_${name} programs/host_time.c programs/scenario.c)
  target_compile_options(host_time_${name} PRIVATE -g -fno-sanitize=all ${ARGN})
  target_link_options(host_time_${name} PRIVATE -fno-sanitize=all)
  target_link_libraries(host_time_${name} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
endfunction()
add_host_time(optimised -O2 -fomit-frame-pointer)
add_host_time(frame_pointers -O2 -fno-omit-frame-pointer -fstack-clash-protection)
add_host_time(unoptimised -O0 -U_FORTIFY_SOURCE)

add_library(floor_layer MODULE bench/floor.c)
add_library(empty_layer MODULE bench/empty_layer.c)
add_library(counting_layer MODULE stub/counting_layer.c)
add_library(deinit_adapter MODULE stub/deinit_adapter.c)
target_link_libraries(deinit_adapter PRIVATE ${CMAKE_DL_LIBS})
add_library(stub_driver MODULE stub/driver.c stub/extensions.c stub/icd.c)
target_link_libraries(stub_driver PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

add_custom_command(
  OUTPUT echo_functions.c echo_calls.c
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/stub/generate_echo.py
          ${CMAKE_C_COMPILER} ${OPENCL_INCLUDE_DIR} .
  DEPENDS stub/generate_echo.py)
add_custom_target(echo_sources DEPENDS echo_functions.c echo_calls.c)
add_library(echo_driver MODULE stub/echo_driver.c stub/icd.c echo_functions.c)
add_executable(echo_caller stub/echo_caller.c echo_calls.c)
target_link_libraries(echo_caller PRIVATE ${OPENCL_LIBRARY})
add_dependencies(echo_driver echo_sources)
add_dependencies(echo_caller echo_sources)

add_subdirectory(hsa)
add_subdirectory(cuda)
add_subdirectory(nvml)
# Only the tests that are marked `threaded` run under ThreadSanitizer, and they need none of these.
if(NOT GPUTAP_SANITIZE STREQUAL thread)
  add_subdirectory(occupancy)
  add_subdirectory(fuzz)
endif()
