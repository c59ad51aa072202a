add_library(gputap_rcprof STATIC
  environment.c
  files/call_text.c
  files/capture.c
  files/counter_file.c
  files/functions.c
  files/headers.c
  files/occupancy_file.c
  files/occupancy_page.c
  files/pages.c
  files/summary_pages.c
  files/trace_file.c
  files/trace_reader.c
  files/words.c
  flags.c
  listing.c
  other_data.c
  outputs.c
  pages.c
  request.c
  run_arguments.c)
target_link_libraries(gputap_rcprof PUBLIC gputap_report gputap_counters)
