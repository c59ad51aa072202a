"""How a program ended is told on evidence: a stop is no crash, and a status proves no signal."""

import os
import re
import signal
from pathlib import Path

import pytest

import crafted
from harness import (
    GPUTAP,
    SCENARIOS,
    STUB,
    Report,
    as_rank,
    by_variable,
    compile_c,
    execute,
    gputap,
    in_namespaces,
    is_alive,
    needs_root,
    profile,
    scenario,
    script,
    server,
    started,
    wait_until,
)

WAITS = [SCENARIOS, "kernels", 3, "finish", "pause"]
KERNEL = tuple(map(int, re.findall(r"\d+", os.uname().release)[:2]))
SEES_GRANDCHILDREN_END = KERNEL >= (6, 15)
SURVIVOR, RELEASES, BUILDS = 31, 4, 32


def no_crash(said):
    assert not re.search("gdb|--passthrough", said)
    return said


def ended_by(ending):
    """A shell line for a program that lives long enough to be sampled, and then ends so."""
    return f"{SCENARIOS} stuck {ending}"


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGUSR2])
def test_a_signal_to_the_launcher_names_its_sender(number):
    with started(GPUTAP, "run", "-o", "out", *WAITS, env=STUB) as process:
        process.send_signal(number)
        assert process.wait() == 128 + number
    said = no_crash(Report("out").only("program-stopped"))
    assert f"(scenarios) was stopped by {number.name} from process {os.getpid()} (" in said


def test_a_signal_to_the_program_alone_has_no_known_sender():
    with started(GPUTAP, "run", "-o", "out", *WAITS, env=STUB) as process:
        os.kill(process.ready_pid, signal.SIGTERM)
        process.wait()
    assert "a sender that gputap did not see" in no_crash(Report("out").only("program-stopped"))


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("exec timeout 0.5 {}", 124),
        ("exec timeout -s KILL 0.5s {}", 137),
        ("timeout --preserve-status -k 9 0.5 {}; exit $?", 143),
    ],
)
def test_a_timeout_inside_the_command(line, status):
    report = profile("sh", "-c", line.format(" ".join(map(str, WAITS))), env=STUB, status=status)
    assert "`timeout`, at its limit of 500" in no_crash(report.only("program-stopped"))
    assert "still-running" not in report.done.stderr


def test_a_timeout_that_did_not_run_out_is_not_blamed():
    said = profile("timeout", 100, "sh", "-c", "sleep 0.1; exit 124", status=124)
    assert "timeout`" not in said.only("no-gpu-api", "program-failed")


@pytest.mark.parametrize(
    ("trap", "code", "words"),
    [
        ("exit 143", "program-stopped", "stopped by SIGTERM from process"),
        ("kill -KILL $$", "program-stopped", "and by SIGKILL"),
        ("exit 1", "program-failed", "had been sent SIGTERM from process"),
    ],
)
def test_a_program_that_handles_the_request(trap, code, words):
    line = f"trap '{trap}' TERM; echo ready $$; while :; do sleep 0.02; done"
    with started(GPUTAP, "run", "-o", "out", "sh", "-c", line) as process:
        process.terminate()
        process.wait()
    assert words in no_crash(Report("out").only(code))


def test_work_in_flight_belongs_to_the_stop():
    line = f"{SCENARIOS} stuck pause; exit $?"
    with started(GPUTAP, "run", "-o", "out", "sh", "-c", line) as process:
        os.killpg(process.pid, signal.SIGTERM)
        process.wait()
    assert "still in flight: kernel beta" in Report("out").only("program-stopped")


def test_a_reader_that_has_had_enough():
    execute("sh", "-c", f"{GPUTAP} run -o out yes | head -1")
    assert "SIGPIPE, which comes of writing" in no_crash(Report("out").only("program-stopped"))


def test_a_program_that_fails_when_its_reader_has_gone():
    python = "/usr/bin/python3 -c 'while True: print(1)'"
    execute("sh", "-c", f"{GPUTAP} run -o out {python} | head -1")
    said = no_crash(Report("out").only("no-gpu-api", "program-failed"))
    assert "the reader of its output had gone" in said
    execute("sh", "-c", f"{GPUTAP} run -o read false | cat")
    assert "reader" not in Report("read").only("no-gpu-api", "program-failed")


@pytest.mark.uninstrumented
@pytest.mark.parametrize("line", ["exec {}", "{}; exit $?"])
def test_a_hard_limit_on_processor_time(line):
    source = """int clGetPlatformIDs(unsigned, void *, unsigned *);
    int main(void) { for (clGetPlatformIDs(0, 0, &(unsigned){0});;); }"""
    spins = line.format(compile_c("spins", source, "-lOpenCL"))
    said = profile("sh", "-c", f"ulimit -t 1; {spins}", env=STUB, status=137).only(
        "program-stopped"
    )
    assert re.search(r"\(spins\) was .*stopped by SIGKILL, at the limit of 1.* on processor", said)


def test_a_limit_that_was_not_reached_is_not_blamed():
    said = profile("sh", "-c", "ulimit -t 9; sleep 0.2; kill -9 $$", status=137)
    assert "cannot see by whom" in said.only("program-crashed")


def test_ranks_that_the_job_stopped_come_after_the_one_that_crashed():
    for rank in (0, 1):
        with started(GPUTAP, "run", "-o", "out", *WAITS, env=as_rank(rank, 3)) as process:
            process.terminate()
            process.wait()
    report = scenario("kernels", 1, "finish", "abort", env=as_rank(2, 3), status=134)
    assert "2 processes ended in such a way" in report.only("program-crashed", "program-stopped")


def test_a_launcher_that_was_killed():
    with started(GPUTAP, "run", "-o", "out", *WAITS, env=STUB) as process:
        process.kill()
        wait_until(lambda: not is_alive(process.ready_pid))
    assert "did not live to see" in no_crash(Report("out").only("program-stopped"))


@pytest.mark.parametrize(
    ("counts", "words"),
    [
        ("oom_kill 7", "the kernel killed no process for lack of memory"),
        ("oom_kill 8", "probably for lack of memory: during the run, the kernel killed 1 process"),
        ("other 8", "whether the kernel was short of memory is not known"),
    ],
)
def test_sigkill_is_put_down_to_memory_only_if_the_kernel_killed(counts, words):
    script("vmstat", "first 0\noom_kill 7\n")
    dies = script("dies", f"#!/bin/sh\nprintf 'first 0\\n{counts}\\n' >vmstat; kill -KILL $$\n")
    line = f"mount --bind vmstat /proc/vmstat; {GPUTAP} run -o out {dies}"
    in_namespaces(line, "--mount", status=137)
    assert words in no_crash(Report("out").only("program-crashed"))


def test_a_shell_s_status_is_no_proof():
    line = f"{SCENARIOS} kernels 1 finish _exit; {SCENARIOS} kernels 1; exit 139"
    said = profile("sh", "-c", line, env=STUB, status=139).only("program-failed")
    assert "can mean that a child got SIGSEGV" in said
    said = profile("sh", "-c", "exit 127", status=127).only("no-gpu-api", "program-failed")
    assert "can mean that a command or a library was not found" in said


def test_a_child_s_own_ending_is_seen_where_the_kernel_tells_it():
    lied = profile("sh", "-c", f"{ended_by('_exit')}; exit 139", status=139)
    hidden = profile("sh", "-c", f"{ended_by('segv')}; exit 0")
    if SEES_GRANDCHILDREN_END:
        lied.only("program-failed", "cut-short")
        assert "(scenarios) was killed by SIGSEGV" in hidden.only("program-crashed")
    else:
        assert "most likely" in lied.only("program-crashed")
        hidden.only("cut-short")


def launcher_with(status=None, number=None):
    launcher = crafted.Source(pid=50, collector="launcher", run="one", program="sh")
    launcher.describe((crafted.EXIT, 60, status, number, 0))
    return launcher


def worker(open_call=None, **header):
    """It has run a kernel, and was never closed. `open_call` is a function's traits."""
    source = crafted.Source(closed=False, **{"run": "one", **header})
    source.describe((crafted.FUNCTION, 2, "last", "", open_call or 0))
    inside = (crafted.FIRST_CALL + 2, 900) if open_call else (0, 0)
    source.record(source.launch(100, 110, 50), open_call=inside)
    return source


@pytest.mark.parametrize(("status", "code"), [(139, "program-crashed"), (143, "program-stopped")])
def test_a_child_whose_end_nobody_saw_is_given_as_likely(status, code):
    launcher_with(status).save()
    worker().save()
    said = Report("out").only(code)
    assert "process 100 (solver) was most likely" in said
    assert "gputap did not see how it ended" in said


@pytest.mark.parametrize(
    ("status", "traits", "codes"),
    [
        (0, RELEASES, []),
        (0, BUILDS, []),
        (0, 8, ["cut-short"]),
        (1, RELEASES, ["program-failed"]),
        (1, BUILDS, ["program-failed", "cut-short"]),
    ],
)
def test_a_worker_that_is_ended_inside_a_call(status, traits, codes):
    launcher_with(status).save()
    worker(traits).save()
    report = Report("out")
    report.only(*codes)
    assert traits != RELEASES or report["triage"] == []


def test_a_crash_names_each_thread_s_innermost_range():
    launcher_with(number=6).save()
    source = worker(pid=60, minor=1)
    for thread, names in ((60, ["outer", "inner"]), (61, ["loading"])):
        begins = [
            (crafted.RANGE_BEGIN, 200 + at, 0, thread * 10 + at, name, crafted.NESTED)
            for at, name in enumerate(names)
        ]
        source.record(begins, thread)
    source.save()
    gputap("merge", "out", "--totals", "-o", "totals.gtap")
    for name in ("out", "totals.gtap"):
        said = Report(name).only("program-crashed")
        assert sorted(re.findall(r"thread (\d+) was in the range (\w+)", said)) == [
            ("60", "inner"),
            ("61", "loading"),
        ]


FAILS_AT_LAST = """#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
int main(void) {
  cl_platform_id platform;
  cl_device_id device;
  const char *bad = "kernel void k() { no }", *good = "kernel void k() {}";
  clGetPlatformIDs(1, &platform, 0);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, 0);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, 0);
  cl_context context = clCreateContext(0, 1, &device, 0, 0, 0);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, 0);
  clCreateBuffer(context, 0, -1, 0, 0);
  clBuildProgram(clCreateProgramWithSource(context, 1, &bad, 0, 0), 0, 0, 0, 0, 0);
  cl_program program = clCreateProgramWithSource(context, 1, &good, 0, 0);
  clBuildProgram(program, 0, 0, 0, 0, 0);
  clCreateKernel(program, "absent", 0);
  clEnqueueTask(queue, clCreateKernel(program, "k", 0), 0, 0, 0);
  clCreateKernel(program, "absent", 0);
  clFinish(queue);
  clGetDeviceInfo(device, 0x4000, 0, 0, 0);
  return 1;
}"""


@pytest.mark.uninstrumented
def test_what_the_program_got_over_is_no_evidence_for_its_failure():
    report = profile(compile_c("program", FAILS_AT_LAST, "-lOpenCL"), status=1)
    assert len(report["errors"]) == 5
    gputap("merge", "out", "--totals", "-o", "totals.gtap")
    for each in (report, Report("totals.gtap")):
        assert re.findall(r"(\w+) returned", each.only("program-failed")) == ["clCreateKernel"]


def test_a_report_between_two_children_is_a_snapshot():
    line = f"{SCENARIOS} kernels 2; echo ready $$; until [ -e go ]; do sleep 0.02; done"
    with started(GPUTAP, "run", "-o", "out", "sh", "-c", line, env=STUB) as process:
        assert "The command (sh) is still running" in Report("out").only("still-running")
        Path("go").touch()
        process.wait()
    Report("out").only()


@pytest.mark.parametrize(
    ("work", "codes"), [(f"{SCENARIOS} kernels 2", []), ("true", ["no-gpu-api"])]
)
def test_children_that_were_left_running_stop_being_the_cause(work, codes):
    line = f"(until [ -e go ]; do sleep 0.02; done; {work}) >/dev/null 2>&1 & echo $!"
    report = profile("sh", "-c", line, env=STUB)
    Path("go").touch()
    report.only("still-running")
    wait_until(lambda: not is_alive(int(report.done.stdout)))
    Report("out").only(*codes)


def test_a_process_on_another_host_is_not_said_to_have_ended():
    source = worker()
    source.record(source.launch(300, 310, 50)[:2])
    source.save()
    report = Report("out")
    assert "Whether it ended abruptly or is still running is not known" in report.only("cut-short")
    assert report["processes"][0]["life"] == "unknown"
    launcher = launcher_with(0)
    launcher.save()
    assert "ended abruptly (by a signal" in Report("out").only("cut-short")
    launcher.describe((SURVIVOR, 100, 1))
    launcher.save()
    assert Report("out")["processes"][0]["life"] == "unknown"


@needs_root
@pytest.mark.uninstrumented
def test_another_user_s_process_that_proc_hides():
    stranger = "setpriv --reuid=4242 --regid=4242 --clear-groups"
    stranger += " --inh-caps=+dac_read_search --ambient-caps=+dac_read_search"
    line = f"mount -t proc -o hidepid=2 none /proc; {stranger} {GPUTAP} report out"
    with server(env=by_variable() | STUB, status=-signal.SIGKILL) as run_kernels:
        run_kernels(2)
        said = " ".join(in_namespaces(line, "--mount").stdout.split())
        assert "Whether it is still running is not known" in said
        run_kernels.process.kill()
    assert "running" not in in_namespaces(line, "--mount").stdout


@pytest.mark.uninstrumented
def test_a_process_whose_first_thread_has_ended_is_still_running():
    source = """#include <pthread.h>
    #include <stdio.h>
    #include <unistd.h>
    int clGetPlatformIDs(unsigned, void *, unsigned *);
    static void *go_on(void *first) {
      pthread_join((pthread_t)first, 0);
      dprintf(1, "ready %d\\n", getpid());
      for (;;) pause();
    }
    int main(void) {
      clGetPlatformIDs(0, 0, &(unsigned){0});
      pthread_create(&(pthread_t){0}, 0, go_on, (void *)pthread_self());
      pthread_exit(0);
    }"""
    with started(compile_c("program", source, "-lOpenCL"), env=by_variable() | STUB):
        assert Report("out")["processes"][0]["state"] == "running"


@pytest.mark.parametrize(("how", "name"), [("segv", "SIGSEGV"), ("kill", "SIGKILL")])
def test_a_wrapper_that_raises_its_child_s_signal_is_not_blamed(how, name):
    status = 128 + signal.Signals[name]
    report = profile("timeout", 60, *ended_by(how).split(), status=status)
    if SEES_GRANDCHILDREN_END or name != "SIGKILL":
        said = report.only("program-crashed")
        assert re.search(rf"\(scenarios\) was (most likely )?killed by {name}", said)


def test_the_child_of_a_wrapper_that_died_of_a_fault_is_given_as_likely():
    launcher_with(number=signal.SIGSEGV).save()
    worker().save()
    assert "process 100 (solver) was most likely" in Report("out").only("program-crashed")
