# LD_LIBRARY_PATH can put another librocprofiler-register in the place of this one.
add_library(rocprofiler-register SHARED register.c)
add_library(old_register MODULE register.c)
target_compile_definitions(old_register PRIVATE WITHOUT_REPLAY)
set_target_properties(rocprofiler-register PROPERTIES SOVERSION 0)
set_target_properties(old_register PROPERTIES OUTPUT_NAME rocprofiler-register SUFFIX .so.0
                                              LIBRARY_OUTPUT_DIRECTORY old)
target_link_options(old_register PRIVATE -Wl,-soname,librocprofiler-register.so.0)
foreach(target rocprofiler-register old_register)
  target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
endforeach()

add_library(rocprofiler-sdk-roctx MODULE sdk_roctx.c)
target_link_libraries(rocprofiler-sdk-roctx PRIVATE rocprofiler-register Threads::Threads)
add_library(rocprofiler-sdk MODULE sdk.c)
add_library(sdk_tool MODULE sdk_tool.c)
target_link_libraries(sdk_tool PRIVATE rocprofiler-register)

add_executable(roctx_scenarios ../programs/rig.c ../programs/roctx_steps.c)
target_link_libraries(roctx_scenarios PRIVATE scenario ${HSA_LIBRARY} ${CMAKE_DL_LIBS})
