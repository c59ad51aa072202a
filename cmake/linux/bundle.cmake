# Run when installing: copies the libraries that PROGRAM needs, and LOADER, to LIBRARIES.

# A wheel holds no links, so each is one file under the name that programs ask for.
function(bundle library folder name)
  file(REAL_PATH "${library}" library)
  file(INSTALL "${library}" DESTINATION "${CMAKE_INSTALL_PREFIX}/${folder}" RENAME ${name})
  if(CMAKE_INSTALL_DO_STRIP)
    execute_process(COMMAND "${STRIP}" "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/${folder}/${name}"
                    COMMAND_ERROR_IS_FATAL ANY)
  endif()
  add_licence("${library}")
endfunction()

# file(GET_RUNTIME_DEPENDENCIES) misses the search path that conda's compiler adds.
execute_process(COMMAND ldd "${PROGRAM}" OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "lib[^ \t\n/]+ => [^\n]+" lines "${listing}")
# The C and C++ runtimes stay the system's, since the drivers that `doctor` loads need its own.
list(FILTER lines EXCLUDE REGEX "^lib(c|m|dl|pthread|rt|gcc_s|stdc\\+\\+)\\.so")
foreach(line ${lines})
  if(NOT line MATCHES "^([^ ]+) => (.+) \\(0x")
    message(FATAL_ERROR "gputap needs ${line}")
  endif()
  bundle("${CMAKE_MATCH_2}" "${LIBRARIES}" ${CMAKE_MATCH_1})
endforeach()

# It must have layers, and find the system's drivers, which a conda environment's does not. It goes
# off the command's library path, or `doctor` would examine it in place of the system's.
if(LOADER)
  file(STRINGS "${LOADER}" has_layers REGEX "^OPENCL_LAYERS$")
  file(STRINGS "${LOADER}" finds_drivers REGEX "^/+etc/OpenCL/vendors")
endif()
if(has_layers AND finds_drivers)
  bundle("${LOADER}" "${LIBRARIES}/opencl" libOpenCL.so.1)
endif()
