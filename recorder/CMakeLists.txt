add_library(gputap_recorder STATIC
  allocations.c
  block_steps.c
  blocks.c
  call.c
  capture.c
  clock.c
  code.c
  collector.c
  command.c
  dependencies.c
  dormant.c
  file/${GPUTAP_OS}/kept_descriptor.c
  file/${GPUTAP_OS}/readers.c
  file/identity.c
  file/quota.c
  file/result_file.c
  file/ring.c
  file/saving.c
  file/spool.c
  file/storage.c
  file/storage_locks.c
  file/writer.c
  frames.c
  guest.c
  kernel_names.c
  leftovers.c
  libraries.c
  lock.c
  native_stacks.c
  pause.c
  pause_records.c
  pool.c
  ranges.c
  record_counts.c
  recorder.c
  scratch_text.c
  selection.c
  stack_slots.c
  stacks.c
  unwinder.c
  whole_stacks.c)
target_link_libraries(gputap_recorder PUBLIC gputap_format gputap_options)
if(cpython IN_LIST system_collector_parts)
  target_sources(gputap_recorder PRIVATE helper_threads.c python_stacks.c)
  target_link_libraries(gputap_recorder PUBLIC gputap_cpython)
else()
  target_sources(gputap_recorder PRIVATE windows/without_python.c)
endif()
build_as_guest(gputap_recorder)
