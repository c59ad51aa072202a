target_sources(gputap PRIVATE
  launch/windows/dlls.c
  launch/windows/pe_file.c
  launch/windows/search.c
  system/windows/plan.c
  windows/left_out.c
  windows/registry.c)
# As much as Linux gives a program's first thread.
target_link_options(gputap PRIVATE -Wl,--stack,8388608)
