# Its own copy of scenario.c keeps its HSA calls out of those that the program prints.
add_library(stand_in_hip SHARED hip.c ../programs/rig.c ../../programs/scenario.c)
set_target_properties(stand_in_hip PROPERTIES OUTPUT_NAME amdhip64-stand-in)
target_link_libraries(stand_in_hip PRIVATE ${HSA_LIBRARY} Threads::Threads)
# Else the last HSA call of a function would seem to come from that function's caller.
target_compile_options(stand_in_hip PRIVATE -fno-optimize-sibling-calls)

add_executable(on_stand_in_hip program.c)
target_link_libraries(on_stand_in_hip PRIVATE stand_in_hip scenario ${HSA_LIBRARY} ${CMAKE_DL_LIBS})
