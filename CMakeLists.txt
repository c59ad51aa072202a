cmake_minimum_required(VERSION 3.21)
project(gputap VERSION 0.1.0 LANGUAGES C)

option(GPUTAP_TESTS "Build the test programs and benchmarks" OFF)
option(GPUTAP_WERROR "Treat warnings as errors" OFF)
option(GPUTAP_COLLECTORS_ONLY "Leave out the command, so that a cross-build needs libc alone" OFF)
set(GPUTAP_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

# Names the folders that hold the code for this operating system.
string(TOLOWER "${CMAKE_SYSTEM_NAME}" GPUTAP_OS)
include_directories(base/os/${GPUTAP_OS})

include(GNUInstallDirs)
include(cmake/compiler.cmake)
include(cmake/${GPUTAP_OS}/system.cmake)
include(cmake/collector.cmake)

# The build tree is laid out as an installed one, so gputap finds its collectors in both.
file(RELATIVE_PATH library_directory "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set(GPUTAP_BUILD_BINDIR "${PROJECT_BINARY_DIR}/bin")
cmake_path(SET GPUTAP_BUILD_LIBDIR NORMALIZE "${GPUTAP_BUILD_BINDIR}/${library_directory}")

set(GPUTAP_DATADIR "${CMAKE_INSTALL_FULL_DATADIR}/gputap")
file(RELATIVE_PATH data_from_programs "${CMAKE_INSTALL_FULL_BINDIR}" "${GPUTAP_DATADIR}")
file(RELATIVE_PATH data_from_libraries "${CMAKE_INSTALL_FULL_LIBDIR}" "${GPUTAP_DATADIR}")
cmake_path(SET build_datadir NORMALIZE "${GPUTAP_BUILD_BINDIR}/${data_from_programs}")
file(GLOB data_files CONFIGURE_DEPENDS config/data/*)
foreach(data_file ${data_files})
  cmake_path(GET data_file FILENAME name)
  configure_file(${data_file} "${build_datadir}/${name}" COPYONLY)
endforeach()
install(FILES ${data_files} DESTINATION ${CMAKE_INSTALL_DATADIR}/gputap)

foreach(part base format options recorder counters cupti_bridge ${system_collector_parts})
  add_subdirectory(${part})
endforeach()

if(OPENCL_INCLUDE_DIR)
  add_subdirectory(layer)
else()
  message(WARNING "CL/cl_layer.h was not found, so the OpenCL collector is left out. "
                  "On Debian and Ubuntu it is in opencl-c-headers.")
endif()
if(GPUTAP_COLLECTORS_ONLY)
  return()
endif()

include(cmake/${GPUTAP_OS}/libraries.cmake)
foreach(part support merge analysis report ${system_command_parts} cli)
  add_subdirectory(${part})
endforeach()
if(OPENCL_INCLUDE_DIR AND OPENCL_LIBRARY)
  add_subdirectory(examples)
endif()
if(GPUTAP_TESTS)
  foreach(part ${system_test_parts})
    add_subdirectory(${part})
  endforeach()
endif()

include(cmake/packaging.cmake)
