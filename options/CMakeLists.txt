add_library(gputap_options STATIC
  escaped.c
  home.c
  job.c
  job_launchers.c
  lists.c
  local_settings.c
  options.c
  output_name.c
  settings.c
  settings_file.c
  typed_text.c)
target_link_libraries(gputap_options PUBLIC gputap_format)
build_as_guest(gputap_options)
