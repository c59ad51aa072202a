target_sources(gputap_report PRIVATE
  calls.c
  chrome.c
  csv.c
  in_order.c
  perfetto.c
  rows.c
  sorter.c
  sqlite.c
  trace.c
  tracks.c
  value.c)
target_link_libraries(gputap_report PRIVATE PkgConfig::SQLITE PkgConfig::ZSTD)
