# Run when building: has GPUTAP write a manual page for itself and for each subcommand.
file(MAKE_DIRECTORY man)
execute_process(COMMAND ${GPUTAP} help --man OUTPUT_FILE man/gputap.1 COMMAND_ERROR_IS_FATAL ANY)
file(STRINGS man/gputap.1 references REGEX "^\\.BR gputap")
foreach(reference ${references})
  string(REGEX MATCH "-([a-z]+)" unused "${reference}")
  execute_process(COMMAND ${GPUTAP} help --man ${CMAKE_MATCH_1}
                  OUTPUT_FILE man/gputap-${CMAKE_MATCH_1}.1 COMMAND_ERROR_IS_FATAL ANY)
endforeach()
