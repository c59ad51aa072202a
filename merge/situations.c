/* Every diagnosis: its code, its cause and its remedy. Each code has a section in
 * docs/troubleshooting.md. */
#include "merge/diagnosis.h"

/* clang-format off */
const struct situation_text situations[SITUATION_COUNT] = {
  [COMMAND_NOT_ON_PATH] = {"command-not-found",
    "{0} is in no directory of PATH.",
    "Check its spelling, or give its path{1}."},
  [COMMAND_NOT_THERE] = {"command-not-found",
    "{0} does not exist.",
    "Check the path. A relative one starts from {1}."},
  [NOT_EXECUTABLE] = {"not-executable",
    "{0} cannot be run: {1}.",
    "{2}."},
  [MISSING_LIBRARY] = {"missing-library",
    "{0} could not start: the dynamic linker cannot find {1}.",
    "Install it, or add its directory to LD_LIBRARY_PATH. `ldd {0}` lists what the program needs."},

  [NO_GPU_API] = {"no-gpu-api",
    "{0} ran, and no OpenCL, HSA or CUDA runtime was seen in it or in its children. A child that "
    "lived under 50 ms can be missed, and so can work handed to a daemon or another host.",
    "Check that the program takes its GPU path with these arguments. `gputap doctor` shows "
    "whether a runtime works here."},
  [RUNTIME_NEVER_CALLED] = {"no-gpu-api",
    "{0} has {1}, which did not load gputap. Most likely the program never called "
    "it. Less likely, it changed gputap's or the driver's variables first.",
    "Check that the program takes its GPU path with these arguments."},

  [API_NOT_CHOSEN] = {"all-filtered",
    "{0} uses {1}, which the option `apis` leaves out.",
    "Add {1} to --apis, or drop that option."},
  [COLLECTOR_NOT_BUILT] = {"collector-not-loaded",
    "{0} uses {1}, and this gputap has no {2}.",
    "`gputap doctor` lists the collectors that this build has."},
  [ENVIRONMENT_LOST] = {"collector-not-loaded",
    "{0} loaded {2}, but gputap was no longer in its {3}. sudo, `env -i` and scripts "
    "that set the variable all drop it.",
    "Start gputap after that point, directly round the program: {1}"},
  [PRIVILEGED_PROCESS] = {"collector-not-loaded",
    "{0} runs with raised privileges (setuid, setgid, sudo or file capabilities). gputap does not "
    "record in such a process, and may not see whether it used a GPU.",
    "Give gputap the privileges instead: {1}"},
  [COLLECTOR_SILENT] = {"collector-not-loaded",
    "{0} used {2} and left no result file. {1}",
    "Run again with --log to hear from the collector, and run `gputap doctor` in the same environment."},
  [CALLS_UNSEEN] = {"collector-not-loaded",
    "gputap could not record {1}, in {0}.",
    "Record it again: this gputap follows every loader in a process."},
  [LOADER_FOUND_LATE] = {"collector-not-loaded",
    "{0} loaded a second OpenCL loader, {1}, while it was at work. Any calls through it before the "
    "next call through the first are not in this profile.",
    "Load that library before the first OpenCL call, or run again with --opencl-loader system."},
  [LOADER_WITHOUT_LAYERS] = {"loader-without-layers",
    "{0} loaded {1}, which {3}cannot load layers.",
    "{2}"},
  [SECOND_LOADER_WITHOUT_LAYERS] = {"loader-without-layers",
    "{0} also loaded {1}, which {3}cannot load layers. If the program did OpenCL work through it, "
    "that work is not in this profile.",
    "{2}"},
  [LOADER_BYPASSED] = {"collector-not-loaded",
    "{0} loaded the OpenCL driver {1} itself. It bypassed the loader, which is what loads gputap.",
    "{2}"},

  [NO_DRIVER_REGISTERED] = {"no-platform",
    "{0} needs OpenCL, and no driver is registered: {1} holds no .icd file.",
    "Install your device's OpenCL driver, or pocl-opencl-icd to run on the CPU. In a container, "
    "the .icd file and its library must both be inside."},
  [DRIVERS_UNUSABLE] = {"no-platform",
    "{0} needs OpenCL, and no registered driver gives a platform: {1}.",
    "Reinstall that driver, or correct its .icd file. `gputap doctor` checks each one."},
  [NO_PLATFORM_RETURNED] = {"no-platform",
    "The program found no platform: {0}.",
    "In the program's own environment, run `gputap doctor`. It checks each registered driver."},
  [NO_DEVICE] = {"no-device",
    "The program found no device to use: {0}.",
    "Check the type of device that it asks for. `gputap doctor` lists the devices here and checks "
    "access to them."},
  [GPUS_HIDDEN] = {"no-device",
    "{0} found no GPU, and has {1}.",
    "Unset that variable, or have it name a GPU by its number, from 0. `gputap doctor` lists them."},
  [BUILD_FAILED] = {"kernel-build-failed",
    "{0} with {1} in {2}.",
    "Correct the source or the options. `gputap report --format json` has each log in full."},
  [NO_KERNELS] = {"no-kernels",
    "The program made {0} and launched no kernel.",
    "Check that it reaches its kernels with these arguments. If it uses OpenCL, calls that go "
    "straight to a driver, past the loader, cannot be seen."},
  [LAUNCHES_REFUSED] = {"no-kernels",
    "The runtime refused every kernel launch: {0}.",
    "Correct that call. `gputap events` shows its arguments."},
  [COMMANDS_FAILED] = {"no-kernels",
    "Every kernel that was launched failed, itself or through an event that it waited for.",
    "`gputap events` shows each command's status."},
  [FILTER_MATCHES_NOTHING] = {"all-filtered",
    "The kernel filter ({0}) left out all {1}. The nearest names are: {2}.",
    "Use one of those. A pattern must match the whole name, as 'gemm*' does."},
  [OUTSIDE_SELECTION] = {"all-filtered",
    "No kernel was recorded, and {1} fell outside the selection ({0}).",
    "Widen the selection, or drop those options."},
  [CONTROL_RUN] = {"all-filtered",
    "This was a control run: the collectors loaded and recorded nothing.",
    "Run without --passthrough to get a profile."},
  [NO_RESULTS] = {"no-results",
    "There is no result file in {0}. Most likely the program wrote to another directory or mount, "
    "or did not have gputap's variables; else it used no GPU.",
    "In the program's own environment, run `gputap doctor -o {1}`."},
  [RANKS_MISSING] = {"ranks-missing",
    "There are no results from {0} of the job's {1} ranks. Most likely gputap did not reach their "
    "hosts, or their files are in another directory; else they used no GPU, or have yet to start.",
    "Put gputap inside the job, with a directory that all hosts share: "
    "`mpirun gputap run -o DIR -- PROGRAM`. Or name every host's directory when reporting."},
  [PARTS_MISSING] = {"ranks-missing",
    "Of the {1} parts of a parallel merge, {0} not in the input.",
    "Name them all. If a rank of the merge failed, run its share again with --share K/{1}."},

  [PROGRAM_FAILED] = {"program-failed",
    "{0} exited with status {1}{2}.",
    "See the program's own messages. If it succeeds without gputap, try the control run "
    "`gputap run --passthrough -- {3}`."},
  [PROGRAM_CRASHED] = {"program-crashed",
    "{0} was killed by {1}.",
    "To tell whether gputap is to blame, try the control run `gputap run --passthrough -- {2}`. "
    "For a backtrace: `gputap run -- gdb -ex run -ex bt --args {2}`."},
  [CRASHED_IN_CONTROL_RUN] = {"program-crashed",
    "{0} was killed by {1} in a control run, in which gputap intercepted nothing.",
    "Look for the fault in the program or its driver: `gdb -ex run -ex bt --args {2}`."},
  [PROGRAM_STOPPED] = {"program-crashed",
    "{0} was killed by {1}, which usually comes from outside: {3}.",
    "The profile holds what had finished by then. If nobody stopped it, try the control run "
    "`gputap run --passthrough -- {2}`, then `gputap run -- gdb -ex run -ex bt --args {2}`."},
  [CHILD_CRASHED] = {"program-crashed",
    "{0} exited with status {3}, which is how a shell reports a child killed by {1}. Most likely "
    "that was {4}, which left its result file unclosed.",
    "To tell whether gputap is to blame, try the control run `gputap run --passthrough -- {2}`. "
    "For a backtrace: `gputap run -- gdb -ex run -ex bt --args {5}`."},

  [OUTPUT_UNWRITABLE] = {"output-unwritable",
    "Results cannot be written in {0}: {1}.",
    "Name a writable directory with free space, with -o or GPUTAP_OUTPUT."},
  [STORAGE_FULL] = {"storage-full",
    "{0} lost: {1}. The program itself was not affected.",
    "Free some space or raise the limit, write elsewhere with -o, or record less with "
    "--device-only or --duration."},
  [SIZE_CAP_REACHED] = {"storage-full",
    "{0} lost: {1}. The program itself was not affected.",
    "Raise the limit, remove old results, or keep the latest events with --max-size and --keep latest."},
  [STILL_SPOOLED] = {"still-spooled",
    "The results of {0} are not here, but in a spool. They are moved out when the program ends, "
    "unless it or the launcher is killed first, or this directory cannot take them.",
    "Once it has ended, copy them here from the places named, and delete their .unwritten markers."},
  [LAST_MOMENTS_UNSAVED] = {"cut-short",
    "{0} did not exit normally, and an older gputap wrote its file with plain writes. "
    "What it recorded after the last save is missing.",
    "Record it again: this gputap saves all that the program has seen finish."},
  [FILE_DAMAGED] = {"file-damaged",
    "{0} {1}. What could be read is included.",
    "If it is a copy, copy it again once the program has ended. If not, record again, and leave the "
    "file alone meanwhile."},
  [RECORDS_DROPPED] = {"records-dropped",
    "{0} lost: {1}.",
    "Leave the result files in place while the program runs, and check its limits on memory and "
    "open files."},
  [COLLECTOR_INTERRUPTED] = {"records-dropped",
    "{0} lost: {1}. The program itself was not affected.",
    "Let the handler set a flag, and leave between GPU calls."},
  [DIED_MID_WORK] = {"cut-short",
    "{0} ended abruptly (by a signal, _exit or exec) with {1} unfinished.",
    "All that it saw finish is in the profile. To time the rest, let it wait for its queues "
    "before it ends."},
  [EXITED_MID_WORK] = {"cut-short",
    "{0} exited without waiting for {1}.",
    "gputap never waits for a device. To time them, let the program wait before it exits, as "
    "clFinish does."},
  [BAD_TIMESTAMPS] = {"bad-timestamps",
    "The driver gave missing, reversed or absurd times for {0}. They are left out of all totals.",
    "This is a fault of the driver; a newer one may help. `gputap events` lists the commands."},
  [STILL_RUNNING] = {"still-running",
    "{0} still running and recording, so this profile is a snapshot.",
    "Run `gputap report {1}` again later."},
  [CHILDREN_REMAIN] = {"still-running",
    "The command has ended, but left {0} running. Any that use a GPU still record to this directory.",
    "Run `gputap report {1}` again later, or make the command wait for its children."},
  [SETTING_INVALID] = {"setting-invalid",
    "{0} ignored a setting: {1}.",
    "Correct it. `gputap run --help` lists the options."},
  [INJECTION_TAKEN] = {"cupti-busy",
    "{0} already names another tool, {1}. gputap left it in place, and did not record through it.",
    "Unset the variable, or run again with --replace-injection."},

  [HSA_DOES_NOT_START] = {"hsa-unavailable",
    "{0} needs the HSA runtime, which does not start here: {1}.",
    "{2}"},
  [HSA_LAYOUT_UNKNOWN] = {"hsa-unavailable",
    "gputap stayed passive in {0}: {1}.",
    "Use a gputap that is newer than this ROCm, or a ROCm from 5.2 to 7."},
  [TOOLS_SKIPPED] = {"collector-not-loaded",
    "{0} has rocprofiler-register, and its HSA runtime did not load gputap. Most likely rocprofiler "
    "took the runtime, which then skips other tools; else the program never started HSA.",
    "Keep HSA_TOOLS_ROCPROFILER_V1_TOOLS=1, which gputap sets. If that is not enough, also set "
    "HSA_TOOLS_DISABLE_REGISTER=1."},
  [QUEUE_UNSEEN] = {"records-dropped",
    "The commands of a queue of {0}, an unknown number, were not recorded: {1}. The program got a "
    "plain queue.",
    "Check the process's limits on memory and queues. `gputap doctor` tries an intercept queue."},
  [QUEUE_TAKEN] = {"hsa-unavailable",
    "The commands of a queue of {0}, an unknown number, were not recorded: another tool, {1}, made "
    "the queue without passing it on.",
    "Run without that tool. Or put it before gputap in HSA_TOOLS_LIB, which `gputap env` prints, so "
    "that gputap has the last word."},
  [WORK_UNKNOWN] = {"records-dropped",
    "Some commands of {0}, an unknown number, were not recorded: {1}. They ran as they would have.",
    "Use a gputap that is newer than this ROCm."},
  [HIP_UNKNOWN] = {"calls-unavailable",
    "The hip* calls of {0} were not recorded: gputap does not know how {1} reports them, and left "
    "it alone. Its kernels and copies are here, with the HSA calls that HIP made.",
    "Use a gputap that is newer than this ROCm, or a ROCm from 5.7 to 7.2."},
  [HIP_TAKEN] = {"calls-unavailable",
    "{0} launched kernels outside any hip* call that gputap saw, and has {1} loaded. HIP reports its "
    "calls to one tool only, so the later ones are probably missing. Its kernels and copies are here.",
    "Run without the other profiler, such as torch.profiler or rocprof."},
  [HIP_SUSPENDED] = {"calls-unavailable",
    "A few hip* calls of {0} may be missing. It destroyed a stream while a host function was busy, "
    "and gputap stopped recording for a moment so that HIP would not crash. Its kernels and copies "
    "are here.",
    "For exact counts of calls, let host functions end before hipStreamDestroy."},
  [MARKERS_UNAVAILABLE] = {"markers-unavailable",
    "The marks and ranges of {0} were not recorded: {1}.",
    "Link the program with libroctx64 (-lroctx64), which needs no rocprofiler-register; or run it "
    "without the library or variable that is named as the cause."},

  [NO_CUPTI] = {"cupti-unavailable",
    "The CUDA work of {0} was not recorded, for want of a CUPTI that works: {1}.",
    "Install the CUPTI of a CUDA no newer than the driver's, from 11.2 to 13.5, and name it with "
    "--cupti PATH."},
  [CUPTI_HELD] = {"cupti-busy",
    "The CUDA work of {0} was not recorded: another profiler or debugger had subscribed to {1}, "
    "which takes only one.",
    "Run without nsys, ncu, cuda-gdb or the framework's own profiler."},
  [CUPTI_TAKEN_OVER] = {"cupti-busy",
    "CUPTI gave {0} no times for {1} kernels. Most likely another profiler, such as torch.profiler, "
    "took its records over in mid-run.",
    "Turn that profiler off, or use it in a run of its own."},
  [GPU_UNSUPPORTED] = {"gpu-unsupported",
    "In {0}, {1}.",
    "Install that CUPTI, and name it with --cupti PATH."},
  [CUPTI_HELD_BACK] = {"cut-short",
    "{0} ended abruptly while CUPTI may have held device times: those of the last 100 ms, and any "
    "in a buffer with unfinished work. Kernel launches are listed all the same; copies are not.",
    "Let the program return from main or call exit."},

  [COUNTER_UNKNOWN] = {"counter-unknown",
    "There is no such counter: {1}. The other counters and the timings are kept.",
    "Correct the name. `gputap counters` lists them."},
  [COUNTER_UNAVAILABLE] = {"counter-unavailable",
    "In {0}, {1}. The timings are kept.",
    "`gputap counters` lists what can be read here, and `gputap counters NAME...` the passes that a set needs."},
  [NO_COUNTERS_HERE] = {"counter-unavailable",
    "Counters were asked for, and no kernel on {0} was counted. The timings are kept.",
    "gputap reads counters for CUDA kernels outside graphs, and on AMD GPUs for HSA, HIP and OpenCL."},
  [COUNTER_REFUSED] = {"counter-permission",
    "The driver did not let {0} read counters. The timings are kept.",
    "{1}."},
};
/* clang-format on */
