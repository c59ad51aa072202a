# Apart from the command, so that it can be fuzzed.
add_library(gputap_inspection STATIC
  launch/linux/executable.c
  launch/sampling/linux/address_space.c
  launch/sampling/linux/proc_texts.c
  launch/sampling/calls.c
  launch/sampling/code_file.c
  launch/sampling/machine_code.c
  launch/sampling/unwind.c
  runtimes/opencl/linux/library.c)
target_link_libraries(gputap_inspection PUBLIC gputap_report gputap_recorder PkgConfig::ELF)

target_sources(gputap PRIVATE
  block/linux/subject.c
  block/members.c
  block/prepare.c
  block/record.c
  counters.c
  launch/linux/followed.c
  launch/linux/job_control.c
  launch/linux/side_process.c
  launch/linux/signal_helper.c
  launch/linux/stop_causes.c
  launch/sampling/blocking_places.c
  launch/sampling/device_watch.c
  launch/sampling/gate.c
  launch/sampling/linux/census.c
  launch/sampling/linux/descriptors.c
  launch/sampling/linux/look.c
  launch/sampling/linux/perf.c
  launch/sampling/linux/refusals.c
  launch/sampling/linux/sampler.c
  launch/sampling/linux/task_files.c
  launch/sampling/linux/watched.c
  launch/sampling/native_frames.c
  launch/sampling/pace.c
  launch/sampling/python_frames.c
  launch/sampling/sample_file.c
  launch/sampling/used_devices.c
  rcprof.c
  runtimes/linux/hsa.c
  runtimes/opencl/linux/checks.c
  runtimes/opencl/linux/loader_choice.c
  runtimes/opencl/linux/loaders.c
  runtimes/opencl/linux/registrations.c
  system/linux/registration.c
  system/linux/root.c)
# The command may run on Debian though its compiler was not Debian's.
set(multiarch "${CMAKE_LIBRARY_ARCHITECTURE}")
if(NOT multiarch)
  set(multiarch ${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
endif()
target_compile_definitions(gputap PRIVATE GPUTAP_MULTIARCH="${multiarch}")
target_link_libraries(gputap PRIVATE gputap_inspection gputap_rcprof PkgConfig::ELF)

# The tarball and the wheel bring the libraries that a bare system lacks.
set_target_properties(gputap PROPERTIES INSTALL_RPATH "$ORIGIN/${library_directory}/gputap")
target_link_options(gputap PRIVATE -Wl,--disable-new-dtags)
