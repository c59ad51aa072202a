"""Work that has no times may run on one queue while another is recorded. That time is not idle."""

from itertools import pairwise

import pytest

import crafted
from cuda_harness import act, needs_toolkit
from harness import Report, events, gputap, scenario
from hsa_harness import hsa_scenario

MS = 1_000_000
SKIP_ONE = ["--launch-skip", "1"]


def betas():
    return [each for each in events("command") if each.get("name") == "beta"]


def gaps():
    return [after["start_ns"] - before["end_ns"] for before, after in pairwise(betas())]


def assert_only_the_last_gap_is_idle(report):
    *while_held, _, afterwards = gaps()
    (pause,) = events("not_recorded")
    time = report["time"]
    # The other queue's recorded kernel may lie in one of those gaps.
    assert time["not_recorded_ns"] + time["kernels_ns"] >= sum(while_held)
    assert time["not_recorded_ns"] <= betas()[-2]["start_ns"] - pause["start_ns"]
    savings = [each["saving_ns"] for each in report["findings"] if each["code"] == "idle-gaps"]
    assert sum(savings) <= sum(gaps()[-2:])
    assert time["idle_ns"] >= afterwards


@pytest.mark.parametrize("how", ["finish", "wait", "read", "launch", "out_of_order"])
def test_an_opencl_queue_is_in_doubt_until_it_is_seen_to_be_empty(how):
    report = scenario("held_back", how, options=SKIP_ONE)
    assert_only_the_last_gap_is_idle(report)
    gputap("merge", "out", "-o", "merged.gtap")
    assert Report("merged.gtap")["time"] == report["time"]


def test_a_queue_that_is_never_seen_to_be_empty_leaves_no_gap():
    report = scenario("held_back", "never", options=SKIP_ONE)
    assert report["time"]["not_recorded_ns"] >= sum(gaps())
    assert "idle-gaps" not in {each["code"] for each in report["findings"]}


@pytest.mark.parametrize("how", ["wait", "launch"])
def test_an_hsa_queue_is_in_doubt_until_it_is_seen_to_be_empty(how):
    assert_only_the_last_gap_is_idle(hsa_scenario("held_back", how, options=SKIP_ONE))


@needs_toolkit
def test_cuda_s_work_is_in_doubt_until_its_end():
    words = "long:900000:1 beta:1 sleep:20 beta:1 sleep:20 beta:1 wait"
    report = act(f"{words} sleep:20 beta:1 sleep:200 beta:1 wait", options=SKIP_ONE)
    assert report["time"]["not_recorded_ns"] >= 800 * MS
    assert report["time"]["idle_ns"] >= gaps()[-1]


def beside_kernels(first):
    """Kernels of 1 ms on the first queue, every 100 ms."""
    source = crafted.Source(closed=False)
    records = first(source)
    for at in range(1, 6):
        records += source.launch(at * 100 * MS, at * 100 * MS, MS)
    source.record(records)
    return Report(source.save())["time"]


def test_a_kernel_that_never_finished_on_another_queue():
    time = beside_kernels(lambda source: source.launch(0, 0, 10, queue=2)[:2])
    assert (time["idle_ns"], time["not_recorded_ns"]) == (0, 496 * MS)


def test_a_kernel_with_bad_timestamps_lasts_until_it_was_seen_to_be_over():
    def without_a_start(source):
        *records, completion = source.launch(0, 0, 250 * MS, queue=2)
        return [*records, (*completion[:-3], 0, *completion[-2:])]

    time = beside_kernels(without_a_start)
    assert (time["idle_ns"], time["not_recorded_ns"]) == (198 * MS, 298 * MS)


def test_after_leftovers_only_later_gaps_are_idle_and_the_busy_share_is_unknown():
    present, over, by_launch_count = 0, 2, 3
    source = crafted.Source(minor=1)
    records = [(crafted.PAUSE, 0, 50 * MS, 1, by_launch_count, 1)]
    records.append((crafted.LEFTOVER, 100 * MS, 0, 2, present))
    records.append((crafted.LEFTOVER, 350 * MS, 0, 2, over))
    for at in range(1, 6):
        records += source.launch(at * 100 * MS, at * 100 * MS, MS)
    source.record(records)
    report = Report(source.save())
    assert [(each["code"], each["saving_ns"]) for each in report["findings"]] == [
        ("idle-gaps", pytest.approx(99 * MS, rel=0.001))
    ]
    assert (report["time"]["idle_ns"], report["time"]["not_recorded_ns"]) == (99 * MS, 397 * MS)
    assert report["devices"][0]["busy_share"] is None
