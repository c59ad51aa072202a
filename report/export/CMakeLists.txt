target_sources(gputap_report PRIVATE
  annotations.c
  arguments.c
  calls.c
  chrome.c
  csv.c
  device_tracks.c
  folded.c
  json_lines.c
  kineto.c
  kineto_names.c
  perfetto.c
  rows.c
  sample_tracks.c
  sqlite.c
  trace.c
  tracks.c
  value.c)
target_link_libraries(gputap_report PRIVATE sqlite)
