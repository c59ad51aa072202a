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

if(POLICY CMP0207)
  cmake_policy(SET CMP0207 NEW)
endif()
# The C and C++ runtimes stay the system's, since the drivers that `doctor` loads need its own.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${PROGRAM}" RESOLVED_DEPENDENCIES_VAR libraries
     PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|pthread|rt|gcc_s|stdc\\+\\+)\\.so")
foreach(library ${libraries})
  cmake_path(GET library FILENAME name)
  bundle("${library}" "${LIBRARIES}" ${name})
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
