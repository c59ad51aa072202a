"""The launcher's samples: where threads were, in what state, and when none are taken."""

import os
import signal
import sys
import time
from collections import Counter, namedtuple
from pathlib import Path

import pytest

from cuda_harness import NVTX_SCENARIOS, needs_toolkit
from harness import (
    BUILD,
    GPUTAP,
    SCENARIOS,
    SOURCE,
    STUB,
    Report,
    as_rank,
    compile_c,
    execute,
    gputap,
    in_namespaces,
    needs_root,
    printed,
    profile,
    result_files,
    script,
    server,
    started,
    state_of,
    wait_until,
    without_root_powers,
)
from records import records_of

HOST_TIME = BUILD / "tests/host_time_optimised"
REFUSE = BUILD / "tests/refuse"
NOTE, EXIT, FRAME, SAMPLE, SAMPLED_THREAD = 15, 16, 20, 24, 28
NOT_WANTED, RACED, NO_PERF, IN_KERNEL, FORBIDDEN = range(5)
RUNNING, WAITING_FOR_CPU, SLEEPING = range(3)
# The parts are short, so that one look more or less would be too much at the default rate.
OFTEN = ["--sample", "500"]
PARANOID = int(Path("/proc/sys/kernel/perf_event_paranoid").read_text())
IS_FILTERED = "Seccomp:\t2" in Path("/proc/self/status").read_text()
needs_perf = pytest.mark.skipif(PARANOID > 2 or IS_FILTERED, reason="perf may be refused")

Thread = namedtuple("Thread", "id thread pid namespace start name executable")
Sample = namedtuple("Sample", "thread stack state unseen ns")


def own_file():
    (path,) = result_files(collector="launcher")
    return path


def threads():
    return [Thread(*each.fields[:7]) for each in records_of(own_file(), SAMPLED_THREAD)]


def ns_in_tick():
    return int.from_bytes(own_file().read_bytes()[320:328], "little") / 2**32


def samples():
    tick_ns = ns_in_tick()
    by_id = {thread.id: thread for thread in threads()}
    return [
        Sample(by_id[each.fields[0]], *each.fields[1:4], each.duration * tick_ns)
        for each in records_of(own_file(), SAMPLE)
    ]


def time_in(**wanted):
    return sum(each.ns for each in samples() if wanted.items() <= each._asdict().items())


def notes(topic):
    return [each.fields[1] for each in records_of(own_file(), NOTE) if each.fields[0] == topic]


def sampled(*command, under=(), options=OFTEN, **keywords):
    done = execute(*under, GPUTAP, "run", "-o", "out", *options, "--", *command, **keywords)
    return Report("out"), printed(done.stdout, "part")


def by_line(report, file="host_time"):
    return {row["line"]: row for row in report["lines"] if file in (row["file"] or "")}


def assert_parts(report, parts):
    """Each part's line has its time, and mostly its state. A busy machine may withhold the CPU.

    A virtual machine's host may also stall it while perf is asked. That looks like a stay in the
    kernel, so the time must then be among the samples without a stack.
    """
    assert parts
    unanswered_ns = time_in(unseen=IN_KERNEL)
    for line, state, ns in parts:
        row = by_line(report)[int(line)]
        excused_ns = min(unanswered_ns, 0.4 * int(ns)) if state == "running" else 0
        assert 0.9 * int(ns) - excused_ns < row["host_ns"] < 1.1 * int(ns), line
        assert row["states"][state] + row["states"]["waiting_for_cpu"] > 0.7 * row["host_ns"], line
        assert row["states"][state]


def callers_by_frame():
    return {each.fields[0]: each.fields[1] for each in records_of(own_file(), FRAME)}


def depth_of(frame, callers):
    return 0 if frame is None else 1 + depth_of(callers[frame], callers)


@needs_perf
@pytest.mark.parametrize("build", ["optimised", "frame_pointers", "unoptimised"])
def test_each_line_of_a_native_program_has_its_time(build):
    report, parts = sampled(
        BUILD / f"tests/host_time_{build}", "parts", under=without_root_powers()
    )
    assert len(parts) == 6
    assert_parts(report, parts)
    assert (notes("sampling"), notes("no-perf"), notes("no-memory-access")) == (["500"], [], [])
    assert "spinner" in {sample.thread.name for sample in samples()}

    # No return address that an earlier call left behind has been taken for a caller.
    callers, depths = callers_by_frame(), Counter()
    for sample in samples():
        if sample.state == SLEEPING:
            depths[depth_of(sample.stack, callers)] += sample.ns
    assert all(6 <= depth <= 14 for depth, time in depths.items() if time > depths.total() / 10)
    assert max(depths) < 20


def test_without_perf_running_native_code_has_no_line_and_the_rest_has():
    report, parts = sampled(HOST_TIME, "parts", under=[REFUSE, "perf", "kill"])
    assert_parts(report, [part for part in parts if part[1] != "running"])
    running = [part for part in parts if part[1] == "running"]
    assert not by_line(report).keys() & {int(line) for line, _, _ in running}
    unseen = time_in(unseen=NO_PERF)
    assert unseen == pytest.approx(sum(int(ns) for _, _, ns in running), rel=0.1)
    (note,) = notes("no-perf")
    assert "seccomp" in note
    report.only("no-gpu-api")


def test_each_line_of_a_python_program_has_its_time_without_perf():
    under = [REFUSE, "perf", "fail"]
    report, parts = sampled(sys.executable, SOURCE / "tests/python/host_time.py", under=under)
    assert len(parts) == 5
    assert_parts(report, parts)


@needs_perf
@needs_root
def test_time_in_the_kernel_has_its_line_where_perf_may_sample_it():
    assert_parts(*sampled(HOST_TIME, "in_kernel"))


@needs_perf
def test_a_stack_at_the_end_of_all_addresses_is_read():
    assert_parts(*sampled("setarch", "-R", HOST_TIME, "parts", under=without_root_powers()))


@needs_perf
def test_time_in_the_kernel_is_given_to_no_other_line():
    report, ((line, _, ns),) = sampled(HOST_TIME, "in_kernel", under=without_root_powers())
    seen = by_line(report).get(int(line), {"host_ns": 0})["host_ns"]
    unseen = time_in(unseen=IN_KERNEL)
    assert seen + unseen == pytest.approx(int(ns), rel=0.1)


@needs_perf
def test_a_loop_is_not_taken_for_the_call_that_has_returned_before_it():
    report, _ = sampled(HOST_TIME, "naps_and_loops", under=without_root_powers())
    (nap,) = (row for row in by_line(report).values() if row["states"]["sleeping"])
    assert nap["states"]["running"] < 0.1 * time_in(state=RUNNING)


def test_threads_that_share_a_core_wait_for_it():
    core = min(os.sched_getaffinity(0))
    spin = f"taskset -c {core} timeout 0.6 sh -c 'while :; do :; done'"
    sampled("sh", "-c", f"{spin} & {spin} & {spin} & wait")
    assert time_in(state=WAITING_FOR_CPU) > 1.5 * time_in(state=RUNNING) > 0


def test_a_loop_at_the_rate_of_the_samples_is_seen_all_round():
    report, _ = sampled(HOST_TIME, "in_step", options=[])
    first, second = sorted(row["host_ns"] for row in by_line(report).values())[-2:]
    assert second < 3 * first
    assert notes("sampling") == ["100"]


def test_a_library_that_takes_anothers_place_has_its_own_lines():
    source = "#include <unistd.h>\n{}void nap(void) {{ usleep(200000); }}\n"
    for name, padding in (("first", ""), ("second", "\n")):
        path = script(f"{name}.c", source.format(padding))
        compile_c(f"{name}.so", path, "-g", "-shared", "-fPIC")
    report, _ = sampled(HOST_TIME, "libraries", "./first.so", "./second.so")
    assert by_line(report, "first.c")[2]["host_ns"] > 0.15e9
    assert by_line(report, "second.c")[3]["host_ns"] > 0.15e9


def test_a_process_is_followed_through_exec():
    report, parts = sampled("sh", "-c", f"sleep 0.1; exec {HOST_TIME} naps")
    assert_parts(report, parts)
    last = samples()[-1].thread
    assert {each.name for each in threads() if each.pid == last.pid} >= {"sh", "host_time_optim"}
    assert last.executable == str(HOST_TIME)


@pytest.mark.uninstrumented
def test_threads_have_the_ids_that_a_collector_sees_in_its_namespace():
    line = f"unshare --pid --fork --mount-proc sh -c 'sleep 0.3 | {SCENARIOS} serves'"
    in_namespaces(f"{GPUTAP} run -o out -- {line}", "--mount", env=STUB)
    header = result_files()[0].read_bytes()
    ids = [int.from_bytes(header[at:end], "little") for at, end in ((64, 68), (48, 56), (56, 64))]
    seen = {each[1:5] for each in threads() if each.name == "scenarios"}
    assert seen == {(ids[0], *ids)}


def test_a_runtimes_own_threads_are_left_alone():
    with server(GPUTAP, "run", "-q", "-o", "out", *OFTEN, "--"):
        time.sleep(0.5)
    spent = Counter()
    for sample in samples():
        if sample.thread.executable == str(SCENARIOS):
            spent[sample.thread.thread] += sample.ns
    main, *workers = sorted(spent.values(), reverse=True)
    assert max(workers) < 0.25e9 < main


@pytest.mark.parametrize("kind", ["threads", "processes"])
def test_a_crowd_is_sampled_with_few_descriptors(kind):
    report, _ = sampled(HOST_TIME, "crowd", kind, 60, 500, 500, under=["prlimit", "--nofile=64"])
    assert max(row["host_ns"] for row in by_line(report).values()) > 0.8 * 60 * 0.5e9
    assert len({each.thread for each in threads()}) == 61


def test_without_lines_samples_have_states_and_no_stacks():
    sampled(HOST_TIME, "naps", options=["--no-lines"])
    assert {(each.stack, each.unseen) for each in samples()} == {(None, NOT_WANTED)}
    assert max(samples(), key=lambda each: each.ns).state == SLEEPING


@pytest.mark.parametrize(
    ("under", "arguments", "cause"),
    [
        ([REFUSE, "memory", "kill"], [], "seccomp"),
        (without_root_powers(), ["closed"], "not dumpable"),
    ],
)
def test_a_process_that_may_not_be_read_has_states_and_a_reason(under, arguments, cause):
    sampled(HOST_TIME, "naps", *arguments, under=under)
    longest = max(samples(), key=lambda each: each.ns)
    assert (longest.state, longest.stack, longest.unseen) == (SLEEPING, None, FORBIDDEN)
    (note,) = notes("no-memory-access")
    assert cause in note


@pytest.mark.parametrize(
    ("options", "env"),
    [
        (["--sample", "0"], {}),
        (["--passthrough"], {}),
        (["--paused"], {}),
        (["--delay", "1h"], {}),
        (["--capture-range", "absent"], {}),
        (["--ranks", "0"], as_rank(1, 2)),
    ],
)
def test_no_samples_are_taken(options, env):
    gputap("run", "-o", "out", *options, "--", "sleep", "0.1", env=env)
    assert samples() == threads() == []


def test_a_rank_that_is_left_out_has_no_samples_under_one_launcher():
    ranks = [f"env OMPI_COMM_WORLD_RANK={rank} {HOST_TIME} naps &" for rank in (0, 1)]
    report, parts = sampled(
        "sh", "-c", " ".join([*ranks, "wait"]), options=[*OFTEN, "--ranks", "1"]
    )
    assert_parts(report, parts[:1])


@pytest.mark.parametrize("rate", ["1001", "-1", "fast"])
def test_an_absurd_rate_is_refused(rate):
    assert "from 1 to 1000, or 0" in gputap("run", f"--sample={rate}", "true", status=125).stderr


@pytest.mark.parametrize(("wanted", "used"), [("20", "20"), ("500", "100")])
def test_local_settings_may_only_lower_the_rate(wanted, used):
    script("gputap.conf", f"sample = {wanted}\n", 0o644)
    sampled("true", options=[])
    assert notes("sampling") == [used]


def test_samples_keep_to_the_delay_and_the_duration():
    sampled("sleep", 0.7, options=[*OFTEN, "--delay", "0.2", "--duration", "0.4"])
    assert time_in() == pytest.approx(0.4e9, rel=0.1)


def test_samples_stop_at_a_pause_and_go_on_after_it():
    with server(GPUTAP, "run", "-q", "-o", "out", "--paused", "--", env=STUB) as run_kernels:
        time.sleep(0.3)
        began = time.monotonic_ns()
        gputap("resume", "out")
        run_kernels(1)
        time.sleep(0.2)
        gputap("pause", "out")
        resumed_ns = time.monotonic_ns() - began
        time.sleep(0.4)
    assert 0.1e9 < time_in() < resumed_ns + 0.1e9


@needs_toolkit
@pytest.mark.parametrize("more", [[], ["--writes", "plain", "--spool", "spool"]])
def test_samples_keep_to_the_captured_range(more):
    options = [*OFTEN, "--capture-range", "nap", *more]
    report, _ = sampled("sh", "-c", f"{NVTX_SCENARIOS} naps_round_a_range; :", options=options)
    source = (SOURCE / "tests/cuda/nvtx_ranges.c").read_text().splitlines()
    rows = by_line(report, "nvtx_ranges.c")
    (line,) = (line for line, row in rows.items() if row["host_ns"] > 0.05e9)
    assert "inside" in source[line - 1]
    # The shell, which has no collector, follows the run.
    assert time_in() == pytest.approx(2 * rows[line]["host_ns"], rel=0.2)


def test_a_stopped_job_has_no_samples():
    with started(GPUTAP, "run", "-o", "out", "sh", "-c", "echo ready $$; exec sleep 60") as job:
        time.sleep(0.1)
        os.killpg(job.pid, signal.SIGTSTP)
        wait_until(lambda: state_of(job.pid) == "T")
        began = time.monotonic_ns()
        time.sleep(1)
        os.killpg(job.pid, signal.SIGCONT)
        stopped_ns = time.monotonic_ns() - began
        os.kill(job.pid, signal.SIGTERM)
        job.communicate()
    (ending,) = records_of(own_file(), EXIT)
    assert time_in() < ending.duration * ns_in_tick() - 0.9 * stopped_ns


@pytest.mark.parametrize("cap", ["--max-size", "--max-total-size"])
def test_a_cap_holds_and_leaves_room_for_the_ending(cap):
    options = ["--sample", "1000", cap, "256K"]
    report, _ = sampled("sh", "-c", f"{HOST_TIME} wanders 400; exit 3", options=options, status=3)
    assert own_file().stat().st_size <= 256 << 10
    assert [each.fields[1] for each in records_of(own_file(), EXIT)] == [3]
    assert {each.stack for each in samples()} - {None} <= callers_by_frame().keys()
    assert "the launcher lost" in report.only("no-gpu-api", "program-failed", "storage-full")


def test_a_flight_recorder_keeps_the_latest_samples():
    options = ["--sample", "1000", "--max-size", "256K", "--keep", "latest"]
    report, parts = sampled(HOST_TIME, "wanders", 400, options=options)
    assert own_file().stat().st_size <= 256 << 10
    assert_parts(report, parts)


def test_samples_go_on_after_the_command_has_emptied_the_directory():
    report, parts = sampled("sh", "-c", f"rm -r out; mkdir out; sleep 0.7; {HOST_TIME} naps")
    assert_parts(report, parts)
    report.only("no-gpu-api")


def test_an_orphan_that_is_killed_has_one_ending():
    orphan = f"({SCENARIOS} forever >/dev/null & echo $! >pid)"
    kill = "sleep 0.4; kill -9 $(cat pid); while kill -0 $(cat pid); do sleep 0.05; done"
    profile("sh", "-c", f"{orphan}; until ls out/opencl*; do sleep 0.05; done; {kill}")
    pids = [each.fields[0] for each in records_of(own_file(), EXIT)]
    assert pids.count(int(Path("pid").read_text())) == 1
