add_library(gputap_report STATIC
  arguments.c
  csv_report.c
  events.c
  json.c
  json_report.c
  live.c
  short_names.c
  summary.c
  table.c
  terminal.c
  text_report.c)
target_link_libraries(gputap_report PUBLIC gputap_merge)
