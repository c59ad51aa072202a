"""Where the time went, steps, and where each process of a hung job is."""

import random
import re
from contextlib import ExitStack

import pytest

from cuda_harness import BRIDGE, CUDA_SCENARIOS, act, driver, needs_toolkit
from harness import Report, as_rank, gputap, scenario, started

MS = 1_000_000


@needs_toolkit
def test_communication_is_apart_from_compute_exposed_and_overlapped():
    report = act(
        "gemm:200000:0 ncclAllReduce:50000:1 wait ncclAllReduce:30000 pinned:10000 wait sleep:60 gemm:1000"
    )
    time = report["time"]
    assert (time["kernels_ns"], time["transfers_ns"]) == pytest.approx(
        (201 * MS, 10 * MS), rel=0.01
    )
    assert time["communication_ns"] == pytest.approx(30 * MS, rel=0.01)
    assert time["communication_overlapped_ns"] == pytest.approx(50 * MS, rel=0.01)
    parts = ("kernels_ns", "communication_ns", "transfers_ns", "idle_ns")
    assert sum(time[part] for part in parts) == time["wall_ns"]
    assert 60 * MS <= time["idle_without_calls_ns"] <= time["idle_ns"]
    assert time["host_waiting_ns"] > 150 * MS
    assert re.search(
        r"Kernel .*\n +gemm .*\n\n +Communication .*\n +ncclAllReduce", report.done.stderr
    )


@needs_toolkit
def test_what_the_host_did_is_unknown_without_its_calls():
    time = act("k:100", options=["--device-only"])["time"]
    assert (time["host_waiting_ns"], time["idle_without_calls_ns"]) == (None, None)


def training_step(slowdown=""):
    """Six layers, then what comes once."""
    return f"pinned:2000 {'attend:1000 mix:500 ' * 6}{slowdown}ncclAllReduce:3000 update:1000 "


@needs_toolkit
def test_steps_are_found_with_their_warm_up_and_slow_ones():
    first = training_step().replace("attend:1000", "attend:20000", 1)
    slow = training_step().replace("Reduce:3000", "Reduce:90000")
    report = act(
        "init:500 fill:500 "
        + first
        + training_step() * 9
        + slow
        + training_step("log:10 ")
        + training_step() * 8
    )
    steps = report["steps"]
    assert (steps["count"], steps["warm_up"], steps["commands"]) == (20, 1, 15)
    assert steps["median_ns"] == pytest.approx(15 * MS, rel=0.01)
    assert (steps["compute_ns"], steps["transfers_ns"]) == pytest.approx(
        (10 * MS, 2 * MS), rel=0.01
    )
    assert [(each["number"], each["cause"]) for each in steps["slow"]] == [(11, "communication")]
    assert "#11 102 ms (communication)" in report.text


@needs_toolkit
def test_a_run_longer_than_the_search_has_all_its_steps():
    assert act(("a:0 b:0 c:0 " * 3000 + "wait ") * 5)["steps"]["count"] == 15000


@needs_toolkit
@pytest.mark.parametrize("seed", range(3))
def test_nothing_is_said_without_a_clear_period(seed):
    names = random.Random(seed).choices("abcdefgh"[: 2 + 3 * seed], k=400)
    report = act(" ".join(f"{name}:5" for name in names))
    assert report["steps"] is None
    assert "Steps:" not in report.done.stderr


@needs_toolkit
def test_a_named_range_gives_the_steps():
    epochs = "".join(f"push:epoch {'k:10000 ' * count}pop " for count in (2, 3, 2, 9, 2))
    act(f"warm_up:1000 wait {epochs}after:50000")
    steps = Report("out", "--step-range", "epoch")["steps"]
    assert (steps["count"], steps["source"]) == (5, "the range epoch")
    assert steps["median_ns"] == pytest.approx(20 * MS, rel=0.01)
    assert [each["number"] for each in steps["slow"]][:1] == [4]
    assert "no range of that name" in gputap("report", "out", "--step-range", "other").stdout


@needs_toolkit
def test_a_hung_job_alive_and_killed():
    with ExitStack() as ranks:
        for rank in range(5):
            words = ["gemm:100", "wait", "hang:solve" if rank == 2 else "hang:ncclAllReduce"]
            env = driver(CUDA_INJECTION64_PATH=BRIDGE, GPUTAP_OUTPUT="out") | as_rank(rank, 5)
            ranks.enter_context(started(CUDA_SCENARIOS, "acts", *words, env=env))
        assert Report("out")["triage"] == [
            "rank 2 is inside cudaDeviceSynchronize, with solve unfinished; last kernel gemm",
            "4 ranks (0-1, 3-4) are waiting in ncclAllReduce, inside cudaDeviceSynchronize; last kernel gemm",
        ]
    assert "Where:    rank 2 was inside" in gputap("report", "out").stdout


def test_opencl_programs_killed_and_healthy():
    (line,) = scenario("stuck", "kill", status=137)["triage"]
    assert line.endswith("(scenarios) was inside clFinish, with beta unfinished; last kernel alpha")
    assert scenario("kernels", 2, "finish", "_exit")["triage"] == []
