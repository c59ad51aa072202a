# Apart from the command, so that it can be fuzzed.
add_library(gputap_inspection STATIC probe/executable.c probe/isolate.c probe/opencl_library.c)
target_link_libraries(gputap_inspection PUBLIC gputap_report gputap_recorder PkgConfig::ELF)

add_executable(gputap
  collectors.c
  command.c
  counters.c
  diff.c
  doctor.c
  doctor/checks.c
  doctor/machine.c
  doctor/opencl.c
  doctor/vendors.c
  env.c
  env/formats.c
  events.c
  export.c
  filters.c
  help.c
  kernel.c
  launch/destination.c
  launch/investigate.c
  launch/investigate_hsa.c
  launch/investigate_loaders.c
  launch/investigate_opencl.c
  launch/launcher_file.c
  launch/loader_choice.c
  launch/spooling.c
  launch/${GPUTAP_OS}/job_control.c
  launch/${GPUTAP_OS}/program.c
  launch/${GPUTAP_OS}/signal_helper.c
  launch/${GPUTAP_OS}/supervise.c
  launch/${GPUTAP_OS}/watch.c
  main.c
  merge.c
  pause.c
  probe/counter_probe.c
  probe/cuda_probe.c
  probe/hsa_probe.c
  probe/opencl_probe.c
  probe/opencl_setup.c
  progress.c
  rcprof.c
  reading.c
  report.c
  run.c
  screen.c
  share.c
  system.c
  system/installation.c
  system/registration.c
  system/root.c
  system/status.c
  top.c)
target_compile_definitions(gputap PRIVATE GPUTAP_LIBRARY_DIRECTORY="${library_directory}"
                                          GPUTAP_MULTIARCH="${CMAKE_LIBRARY_ARCHITECTURE}")
target_link_libraries(gputap PRIVATE gputap_inspection gputap_rcprof gputap_counters PkgConfig::ELF)
set_target_properties(gputap PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${GPUTAP_BUILD_BINDIR}")

# The tarball brings the libraries that a bare system lacks.
set_target_properties(gputap PROPERTIES INSTALL_RPATH "$ORIGIN/${library_directory}/gputap")
target_link_options(gputap PRIVATE -Wl,--disable-new-dtags)
install(TARGETS gputap RUNTIME_DEPENDENCY_SET libraries_of_gputap)
