# What is built for Windows alone, and how a library for someone else's program is linked there.
set(system_test_parts tests/windows)
add_compile_definitions(_WIN32_WINNT=0x0A00 _FILE_OFFSET_BITS=64 WIN32_LEAN_AND_MEAN)
add_compile_options("SHELL:-include base/os/windows/libc.h")
add_link_options(-static)

# The host's headers serve, but the compiler must see nothing else in their directory.
find_path(HOST_OPENCL_INCLUDE_DIR CL/cl_layer.h PATHS /usr/include /usr/local/include)
if(HOST_OPENCL_INCLUDE_DIR)
  set(OPENCL_INCLUDE_DIR "${PROJECT_BINARY_DIR}/opencl")
  file(COPY "${HOST_OPENCL_INCLUDE_DIR}/CL" DESTINATION "${OPENCL_INCLUDE_DIR}")
endif()

function(build_as_guest target)
endfunction()

function(link_as_guest name)
  target_sources(${name} PRIVATE "${PROJECT_SOURCE_DIR}/base/os/windows/stay_loaded.c")
endfunction()
