# What is built for Linux alone, and how a library for someone else's program is linked there.
include(cmake/linux/old_glibc.cmake)

find_package(Threads REQUIRED)
find_path(OPENCL_INCLUDE_DIR CL/cl_layer.h)
find_library(OPENCL_LIBRARY OpenCL)
find_path(HSA_INCLUDE_DIR hsa/hsa_ext_amd.h PATHS /opt/rocm/include)

set(system_collector_parts cpython)
set(system_command_parts rcprof)
set(system_test_parts python tests)
if(HSA_INCLUDE_DIR)
  list(APPEND system_collector_parts hsa_tools)
else()
  message(WARNING "hsa/hsa_ext_amd.h was not found, so the HSA collector is left out. "
                  "On Debian and Ubuntu it is in libhsa-runtime-dev.")
endif()

# It exports only what the exports.map beside it lists, and is never unloaded: exit handlers and
# driver threads may still be inside it.
function(link_as_guest name)
  set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
  # The namesakes come last, or the linker would drop them as not needed.
  target_link_libraries(${name} PRIVATE ${OLD_GLIBC_LIBRARIES})
  if(OLD_GLIBC_TARGETS)
    add_dependencies(${name} ${OLD_GLIBC_TARGETS})
  endif()
  target_link_options(${name} PRIVATE "-Wl,--version-script=${exports}" -Wl,-z,nodelete
                      -Wl,--as-needed)
  set_target_properties(${name} PROPERTIES LINK_DEPENDS "${exports}" SKIP_BUILD_RPATH ON)
endfunction()
