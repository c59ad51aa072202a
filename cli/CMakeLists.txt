# Apart from the command, so that it can be fuzzed.
add_library(gputap_inspection STATIC
  launch/${GPUTAP_OS}/executable.c
  launch/sampling/${GPUTAP_OS}/address_space.c
  launch/sampling/${GPUTAP_OS}/proc_texts.c
  launch/sampling/calls.c
  launch/sampling/code_file.c
  launch/sampling/machine_code.c
  launch/sampling/unwind.c
  runtimes/opencl/${GPUTAP_OS}/library.c)
target_link_libraries(gputap_inspection PUBLIC gputap_report gputap_recorder PkgConfig::ELF)

add_executable(gputap
  block/${GPUTAP_OS}/subject.c
  block/members.c
  block/prepare.c
  block/record.c
  command.c
  counters.c
  diff.c
  doctor.c
  doctor/${GPUTAP_OS}/system.c
  doctor/checks.c
  doctor/machine.c
  env.c
  env/engines.c
  env/formats.c
  events.c
  export.c
  export_ranks.c
  filters.c
  help.c
  kernel.c
  launch/${GPUTAP_OS}/descendants.c
  launch/${GPUTAP_OS}/followed.c
  launch/${GPUTAP_OS}/job_control.c
  launch/${GPUTAP_OS}/program.c
  launch/${GPUTAP_OS}/side_process.c
  launch/${GPUTAP_OS}/signal_helper.c
  launch/${GPUTAP_OS}/stop_causes.c
  launch/${GPUTAP_OS}/supervise.c
  launch/command_words.c
  launch/counter_names.c
  launch/destination.c
  launch/evidence.c
  launch/investigate.c
  launch/kept_symbols.c
  launch/launcher_file.c
  launch/sampling/${GPUTAP_OS}/census.c
  launch/sampling/${GPUTAP_OS}/descriptors.c
  launch/sampling/${GPUTAP_OS}/look.c
  launch/sampling/${GPUTAP_OS}/perf.c
  launch/sampling/${GPUTAP_OS}/refusals.c
  launch/sampling/${GPUTAP_OS}/sampler.c
  launch/sampling/${GPUTAP_OS}/task_files.c
  launch/sampling/${GPUTAP_OS}/watched.c
  launch/sampling/blocking_places.c
  launch/sampling/device_watch.c
  launch/sampling/gate.c
  launch/sampling/native_frames.c
  launch/sampling/pace.c
  launch/sampling/python_frames.c
  launch/sampling/sample_file.c
  launch/sampling/used_devices.c
  launch/sighting.c
  launch/spooling.c
  launch/strays.c
  launch/surroundings.c
  launch/watch.c
  main.c
  merge.c
  pause.c
  pause_flags.c
  probe/probe.c
  probe/states.c
  probe/table.c
  progress.c
  rcprof.c
  reading.c
  report.c
  run.c
  runtimes/cuda.c
  runtimes/nvml.c
  runtimes/opencl/${GPUTAP_OS}/loader_choice.c
  runtimes/opencl/${GPUTAP_OS}/registrations.c
  runtimes/opencl/${GPUTAP_OS}/setup.c
  runtimes/opencl/investigation.c
  runtimes/opencl/loaders.c
  runtimes/opencl/opencl.c
  runtimes/opencl/probes.c
  runtimes/runtime.c
  scope_flags.c
  screen.c
  share.c
  system.c
  system/${GPUTAP_OS}/installation.c
  system/${GPUTAP_OS}/registration.c
  system/${GPUTAP_OS}/root.c
  system/${GPUTAP_OS}/status.c
  top.c
  variables.c)
add_subdirectory(runtimes/${GPUTAP_OS})
# The command may run on Debian though its compiler was not Debian's.
set(multiarch "${CMAKE_LIBRARY_ARCHITECTURE}")
if(NOT multiarch)
  set(multiarch ${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
endif()
target_compile_definitions(gputap PRIVATE GPUTAP_LIBRARY_DIRECTORY="${library_directory}"
                                          GPUTAP_MULTIARCH="${multiarch}")
target_link_libraries(gputap PRIVATE gputap_inspection gputap_rcprof gputap_counters PkgConfig::ELF)
set_target_properties(gputap PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${GPUTAP_BUILD_BINDIR}")

# The tarball and the wheel bring the libraries that a bare system lacks.
set_target_properties(gputap PROPERTIES INSTALL_RPATH "$ORIGIN/${library_directory}/gputap")
target_link_options(gputap PRIVATE -Wl,--disable-new-dtags)
install(TARGETS gputap)
