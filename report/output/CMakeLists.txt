target_sources(gputap_report PRIVATE
  ${GPUTAP_OS}/draft.c
  ${GPUTAP_OS}/target.c
  inputs.c
  output.c)
