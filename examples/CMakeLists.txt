add_executable(heat heat.c)
target_include_directories(heat SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})
target_link_libraries(heat PRIVATE ${OPENCL_LIBRARY})
