target_sources(gputap_report PRIVATE
  call_text.c
  capture.c
  counter_file.c
  functions.c
  headers.c
  occupancy_file.c
  occupancy_page.c
  pages.c
  summary_pages.c
  trace_file.c
  trace_reader.c
  words.c)
