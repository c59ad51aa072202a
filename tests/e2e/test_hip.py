"""HIP programs do the same under gputap as alone. See hip_harness.py for running on a GPU.

TEST_SEEDS=N tries N random mixes in place of the usual few.
"""

import os
import re

import pytest

from harness import Report, printed
from hip_harness import (
    ON_GPU,
    all_work,
    assert_same_order,
    assert_unharmed,
    dispatches,
    each_stream,
    every_packet,
    logged,
    newer,
)
from hsa_harness import DIRECTORY, DRIVER, ROCM, on_release

pytestmark = pytest.mark.uninstrumented

SEEDS = range(int(os.environ.get("TEST_SEEDS", "3")))
SLOTS = 512
SMALL_QUEUES = {"ROC_AQL_QUEUE_SIZE": SLOTS}


def assert_all_counted(runs):
    for run in runs:
        assert run.report.kernels["fold"] == run.launched


def assert_counted_or_reported_lost(runs):
    """For more kernels in flight than gputap has signals."""
    for run in runs:
        counted = run.report.kernels["fold"]
        assert counted <= run.launched <= counted + run.report["dropped_records"]


@pytest.mark.parametrize(
    "scenario",
    ["launches 20 null", "streams 10", "priorities", "masks", "host_functions 10"],
)
def test_streams(scenario):
    assert_all_counted(assert_unharmed(*scenario.split()))


def test_streams_that_wait_for_each_other():
    assert_all_counted(assert_unharmed("relay", 20, order=dispatches, counters=True))


def test_a_full_queue():
    runs = assert_unharmed("launches", 3 * SLOTS, counters=True, STUB_KERNEL_US=60, **SMALL_QUEUES)
    assert_all_counted(runs)


@pytest.mark.newer_rocm
def test_a_backlog_longer_than_a_queue_of_the_usual_size():
    assert_counted_or_reported_lost(assert_unharmed("launches", 40000, STUB_KERNEL_US=40))


def test_a_big_graph_launched_many_times():
    runs = assert_unharmed("graphs", 1000, 4, 1, counters=True, STUB_KERNEL_US=60, **SMALL_QUEUES)
    assert_all_counted(runs)


@pytest.mark.newer_rocm
@pytest.mark.parametrize(("count", "busy_us"), [(40, 0), (20, 2000), (3, 200_000)])
def test_graphs_and_streams_that_are_destroyed_at_once(count, busy_us):
    env = {"LD_PRELOAD": f"{DIRECTORY}/libpoison.so" + ("" if ON_GPU else f":{DRIVER}")}
    (run,) = assert_unharmed("brief_graphs", count, busy_us, order=None, **env)
    assert_all_counted([run])
    may_lack_calls = "calls-unavailable" in str(run.report["diagnoses"])
    assert may_lack_calls or run.report.calls["hipGraphLaunch"] == 2 * count


def test_threads_whose_graphs_wrap_round_one_queue():
    env = {"GPU_MAX_HW_QUEUES": 1, **SMALL_QUEUES}
    assert_all_counted(
        assert_unharmed("graphs", 300, 4, 3, order=each_stream, counters=True, **env)
    )


@pytest.mark.parametrize("gate", ["host", *newer("value")])
@pytest.mark.parametrize("how", ["singly", "graph"])
def test_a_queue_nearly_filled_behind_a_gate_that_its_thread_opens_later(gate, how):
    # Otherwise HIP waits for a value with a kernel, which the stand-in would not run.
    env = {"GPU_STREAMOPS_CP_WAIT": 1, **SMALL_QUEUES}
    assert_all_counted(assert_unharmed("gated", gate, SLOTS - 12, how, counters=True, **env))


@pytest.mark.parametrize(
    ("how", "count"),
    [
        ("synchronize", 3),
        ("poll", 3),
        ("record", 3),
        ("attach", 3),
        ("copy", 3),
        ("synchronize", SLOTS + 100),
    ],
)
def test_a_busy_host_function_holds_up_no_other_stream(how, count):
    # A kernel must outlast HIP's spinning, so that the wait depends on its signal.
    env = {"STUB_KERNEL_US": 60 if count > SLOTS else 5000, **SMALL_QUEUES}
    order = dispatches if how == "copy" else every_packet
    assert_all_counted(assert_unharmed("busy", how, count, order=order, counters=True, **env))


def test_cooperative_launches():
    assert_all_counted(assert_unharmed("cooperative", 3, order=dispatches, counters=True))


def test_events_span_their_kernels():
    for run in assert_unharmed("events", 3, counters=True, STUB_KERNEL_US=1000):
        elapsed = printed(run.output, "elapsed")
        assert len(elapsed) == 6
        least = {"recorded": 3 * 10**6, "attached": 10**6}
        for what, ns in elapsed:
            assert int(ns) > (0 if ON_GPU else 0.99 * least[what])


@pytest.mark.parametrize("how", ["idle", "reset", "thread"])
def test_an_exit_that_frees_nothing(how):
    assert_all_counted(assert_unharmed("ends", how, status=3))


def test_an_exit_with_kernels_queued():
    for run in assert_unharmed("ends", "busy", order=None, counters=True, status=3):
        assert run.report.kernels["fold"] >= 20


@pytest.mark.parametrize("kind", ["managed", *newer("pooled", "virtual")])
def test_memory(kind):
    assert_all_counted(assert_unharmed(f"{kind}_memory", 3, 64, order=dispatches))


def test_copies_and_fills():
    (run,) = assert_unharmed("copies", order=all_work)
    returned = [came_back == "1" for *_, came_back in printed(run.output, "returned")]
    assert all(returned) if ON_GPU else any(returned)


def test_calls_that_fail():
    (run,) = assert_unharmed("failures")
    assert len(printed(run.output, "failed")) == 6


@pytest.mark.newer_rocm
def test_errors_that_the_program_ignores_hide_no_later_result():
    (run,) = assert_unharmed("ignored_errors")
    errors = {each["call"]: each["count"] for each in run.report["errors"]}
    assert errors == {"hipSetDevice": 2, "hipMalloc": 1}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_mix(seed):
    threads = 1 + seed % 3
    env = {"ROC_AQL_QUEUE_SIZE": SLOTS, "GPU_MAX_HW_QUEUES": (4, 2, 1, 4)[seed % 4]}
    order = dispatches if threads == 1 else each_stream
    runs = assert_unharmed("mix", seed, threads, 100 // threads, order=order, counters=True, **env)
    assert_all_counted(runs)


@pytest.mark.newer_rocm
@pytest.mark.parametrize("name", ["test_hiprand_api", "test_hiprand_cpp_wrapper"])
def test_the_tests_of_hiprand(name):
    """The stand-in makes no random numbers, so many of them fail, but only after their kernels."""
    program = ROCM.prefix / "libexec/rocm/libhiprand1-tests" / name
    if not program.exists():
        pytest.skip("needs libhiprand1-tests")
    # Debian's rocRAND 6.4 has no code for gfx942. With no copy by kernel, all dispatches are its own.
    env = {"STUB_GFX": "90a", "GPU_FORCE_BLIT_COPY_SIZE": 0}
    command = [on_release(program)]
    (alone, before), (profiled, after) = logged(command, env), logged(command, env, options=())
    verdicts = re.compile(r"(?m)^\[ +(OK|FAILED) +\] ([\w/.]+)")
    assert profiled.returncode == alone.returncode
    assert verdicts.findall(profiled.stdout) == verdicts.findall(alone.stdout) != []
    counted = sum(Report("out").kernels.values())
    assert counted > 100
    if not ON_GPU:
        assert_same_order(dispatches(before), dispatches(after))
        # The runtime loads code through a queue of its own.
        assert counted == max(map(len, dispatches(after)))
