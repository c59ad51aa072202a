"""Counts, transparency and deaths, with the programs that test them on Linux."""

import subprocess
from pathlib import Path

import pytest
from wine_harness import (
    BUILD,
    ORDINARY_USER,
    PLAIN,
    PROGRAMS,
    SCENARIOS,
    gputap,
    installed,
    profile,
    python,
    registered,
    scenario,
    wine,
)

from harness import (
    SOURCE,
    Report,
    assert_exact,
    assert_on_timeline,
    environment,
    execute,
    printed,
    printed_calls,
    result_files,
    started,
)


def assert_on_intel(report):
    assert [platform["name"] for platform in report["platforms"]] == ["Intel(R) OpenCL"]
    assert "WINDOWS" in report["platforms"][0]["version"]


def test_counts_bytes_and_durations_are_exact_through_the_variable():
    report = scenario("every_command")
    assert_exact(report, report.done.stdout)
    assert_on_intel(report)
    report.only()
    assert [(each["state"], each["collectors"]) for each in report["processes"]] == [
        ("closed", ["opencl"])
    ]


@pytest.mark.parametrize("env", [{}, ORDINARY_USER], ids=["alone", "and the variable"])
def test_counts_are_exact_through_the_registry(env):
    with registered():
        report = profile(SCENARIOS, "every_command", env=env)
    assert_exact(report, report.done.stdout)
    assert_on_intel(report)
    report.only()


@pytest.mark.parametrize("clock", ["auto", "system"])
def test_commands_lie_between_their_enqueue_and_their_wait(clock):
    report = scenario("bursts", options=["--clock", clock])
    assert_on_timeline()
    assert report.kernels == {"alpha": 80, "beta": 20}


@pytest.mark.parametrize("writes", ["mapped", "plain"])
def test_many_chunks_lose_no_call_and_change_no_error(writes):
    report = scenario("last_errors", 300_000, options=["--writes", writes])
    assert report.calls["clSetKernelArg"] == 300_004
    assert printed(report.done.stdout, "changes") == [["0"]]
    assert result_files()[0].stat().st_size > 2 << 20


def test_threads_that_have_ended_hand_their_chunks_on():
    report = scenario("threads", 20)
    assert (report.kernels, report.calls) == ({"beta": 4000}, printed_calls(report.done.stdout))
    assert result_files()[0].stat().st_size < 2 << 20


def test_a_flight_recorder_keeps_to_its_size():
    report = scenario("last_errors", 300_000, options=["--max-size", "512K", "--keep", "latest"])
    assert result_files()[0].stat().st_size <= 512 << 10
    assert 10_000 < report.calls["clSetKernelArg"] < 300_000


@pytest.mark.parametrize(
    ("name", "kernels"),
    [
        ("queue_properties", {"beta": 9}),
        ("reference_counts", {"alpha": 6}),
        ("callbacks", {"alpha": 20}),
        ("invalid_arguments", {}),
    ],
)
def test_the_program_cannot_tell(name, kernels):
    reference = wine(SCENARIOS, name)
    report = scenario(name)
    assert report.done.stdout == reference.stdout
    assert report.kernels == kernels
    assert_on_intel(report)


@pytest.mark.parametrize("writes", ["mapped", "plain"])
@pytest.mark.parametrize(
    ("ending", "status", "cause"),
    [
        ("kill", 137, "TerminateProcess, with status 137"),
        ("segv", 5, "an access violation (0xC0000005)"),
    ],
)
def test_finished_kernels_survive_the_ending(writes, ending, status, cause):
    report = scenario("kernels", 100, "finish", ending, options=["--writes", writes], status=status)
    assert report.kernels == {"alpha": 100}
    assert report["processes"][0]["state"] == "unclosed"
    assert cause in report.only("program-crashed")
    assert "clFinish" in report.only("program-crashed")
    assert_on_intel(report)


@pytest.mark.parametrize("order", [[], ["unordered"]])
@pytest.mark.parametrize("how", ["wait", "status", "times", "callback", "other-queue", "read"])
def test_every_way_of_seeing_a_kernel_finish_records_it_first(how, order):
    if (how, order) == ("read", ["unordered"]):
        how = "finish"
    assert scenario("kernels", 100, how, "kill", *order, status=137).kernels == {"alpha": 100}


def test_a_kill_from_outside_names_the_call_that_it_cut_short():
    command = ["run", "-o", "out", "--", SCENARIOS, "stuck", "pause"]
    with started("wine", installed(), *command, env=ORDINARY_USER) as launcher:
        wine(PLAIN, "terminates", launcher.ready_pid)
        assert launcher.wait() == 1
    report = Report("out")
    assert report.kernels == {"alpha": 1}
    said = report.only("program-crashed")
    assert all(part in said for part in ("TerminateProcess", "clFinish", "beta"))


def test_work_that_finished_unseen_is_collected_at_exit():
    assert scenario("never_looks").kernels == {"alpha": 11}
    assert scenario("exit_handlers", out="late").kernels == {"alpha": 3}


@pytest.mark.parametrize("attempt", range(3))
def test_exiting_among_busy_threads_neither_hangs_nor_damages(attempt):
    report = scenario("exits_among_threads")
    assert report.kernels["alpha"] == 1
    assert report["processes"][0]["state"] == "closed"
    assert set(report.codes) <= {"cut-short"}


def test_exiting_does_not_wait_for_a_stuck_device():
    assert "exited without waiting" in scenario("stuck", "return").only("cut-short")


def test_pause_and_resume_reach_a_running_program():
    command = ["wine", installed(), "run", "-q", "-o", "out", "--", SCENARIOS, "serves"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=environment(ORDINARY_USER), **pipes) as server:
        assert server.stdout.readline() == "ready\n"
        for action, count in (("resume", 1), ("pause", 20), ("resume", 300)):
            gputap(action, "out")
            print(count, file=server.stdin, flush=True)
            assert server.stdout.readline() == "ready\n"
        assert "1 process" in gputap("top", "out", "--count", 1).stdout
        assert "[still-running]" in gputap("report", "out").stdout
        server.communicate()
    assert Report("out").kernels == {"beta": 301}


def test_a_kernel_with_the_name_of_a_device_can_be_saved():
    Path("aux_kernel.py").write_text(
        "import pyopencl as cl\n"
        "context = cl.create_some_context(False)\n"
        "program = cl.Program(context, 'kernel void aux() {}').build(cache_dir=False)\n"
        "program.aux(cl.CommandQueue(context), (1,), None).wait()\n"
    )
    with registered():
        python("aux_kernel.py", "--code")
    gputap("kernel", "out", "aux", "--save", "code")
    assert "void aux()" in Path("code/_aux.cl").read_text()


def test_lines_come_from_the_pdb_file_and_outlive_it():
    source = SOURCE / "examples/heat.c"
    gcc = Path(execute("x86_64-w64-mingw32-gcc", "-print-libgcc-file-name").stdout).parent
    execute(
        *("clang", "--target=x86_64-w64-mingw32", "-O2", "-g", "-gcodeview", "-fuse-ld=lld"),
        *(
            f"-I{SOURCE}",
            f"-I{SOURCE}/base/os/windows",
            f"-I{BUILD}/opencl",
            "-D_WIN32_WINNT=0x0A00",
            f"-L{gcc}",
            f"-L{PROGRAMS}",
        ),
        *(
            source,
            SOURCE / "tests/windows/ordinary_user.c",
            "-lOpenCL",
            "-Wl,--pdb=",
            "-o",
            "heat.exe",
        ),
    )
    gputap("run", "-o", "out", "--", "heat", env=ORDINARY_USER)
    Path("heat.pdb").unlink()
    text = source.read_text().splitlines()
    launches = {
        (row["function"], text[row["line"] - 1].split("(")[1]): row["launches"]
        for row in Report("out")["lines"]
        if row["launches"]
    }
    assert launches == {("launch", "clEnqueueNDRangeKernel"): 1005}


def test_pyopencl_is_counted_and_its_lines_are_said_to_be_missing():
    Path("sums.py").write_text(
        "import numpy, pyopencl as cl\n"
        "context = cl.create_some_context(False)\n"
        "queue = cl.CommandQueue(context)\n"
        "buffer = cl.Buffer(context, 0, 4096)\n"
        "source = 'kernel void add(global int *a) { a[get_global_id(0)] += 1; }'\n"
        "add = cl.Program(context, source).build().add\n"
        "for _ in range(50):\n"
        "    add(queue, (1024,), None, buffer)\n"
        "cl.enqueue_copy(queue, numpy.empty(1024, 'i4'), buffer)\n"
    )
    with registered():
        report = python("sums.py")
    assert report.kernels == {"add": 50}
    assert_on_intel(report)
    report.only()
    assert "Python lines are not available on Windows" in report.text
    assert [row["site"] for row in report["lines"] if row["site"]] == []
