"""What only profiles of many chunks meet: summed calls, reading on several cores, and columns."""

import json
import os
import random
import re
from pathlib import Path

import pytest

import crafted
from harness import BUILD, GPUTAP, STUB, Report, execute, gputap, profile, result_files

LOOPS = BUILD / "tests/loops"
INSTANT_KERNELS = {**STUB, "STUB_KERNEL_US": 1}


def call_by_call(path):
    """The timeline of an HTML report takes every call, so its walk sums none up."""
    page = gputap("report", "--format=html", path).stdout
    return json.loads(re.search(r'id="summary-data">(.*?)</script>', page, re.DOTALL)[1])


def build_in_call(start, duration):
    return (crafted.BUILD, start, duration, 1, 0x10, 0, None, None, None)


def test_a_quick_build_keeps_the_time_before_it():
    source = crafted.Source()
    records = source.launch(0, 1000, 1000)
    records += [crafted.plain_call(50_002_000, 3000), build_in_call(50_002_000, 3000)]
    source.record(records)
    # The first 995 ns lie between the launch call and its kernel.
    assert Report(source.save())["time"]["idle_without_calls_ns"] == 50_000_995


def test_summed_up_calls_give_the_same_report():
    generator, source, time = random.Random(1), crafted.Source(closed=False), 0
    for _ in range(4):
        records = []
        for _ in range(3000):
            time += generator.choice([30] * 200 + [19_990, 20_100, 11_000_000])
            duration, luck = generator.randrange(29), generator.randrange(300)
            records.append(crafted.plain_call(time, duration, status=-1 if luck == 1 else 0))
            if luck == 2:
                records += source.launch(time + 29, time + 40, 500)
        source.record(records)
    path = source.save()
    report = Report(path)
    assert report.calls["plain"] == 12_000
    assert report["errors"]
    assert report["time"]["idle_without_calls_ns"]
    assert report == call_by_call(path)


def test_work_that_starts_between_two_close_calls_ends_the_same_gap():
    source = crafted.Source()
    calls = [crafted.plain_call(7_000_000 + 19_000 * at, 100) for at in range(300)]
    start = 7_000_000 + 19_000 * 200 + 18_000
    launches = source.launch(0, 10, 10) + source.launch(7_000_000, start, 10)
    source.record(launches + calls)
    path = source.save()
    for report in Report(path), call_by_call(path):
        assert report["time"]["idle_without_calls_ns"] == pytest.approx(7_000_000, abs=100)


@pytest.mark.parametrize("seed", range(12))
def test_summed_up_calls_give_the_same_gaps(seed):
    generator, source = random.Random(seed), crafted.Source()
    steps = [3000] * 30 + [15_000, 19_990, 23_100, 40_000] * 6 + [11_000_000]
    for thread in range(1, 2 + seed % 3):
        records, time = [], 0
        for _ in range(400):
            time += generator.choice(steps)
            duration, luck = generator.randrange(2900), generator.randrange(40)
            records.append(crafted.plain_call(time, duration))
            if luck == 1:
                start = time + generator.choice([3000, 9000, 30_000])
                records += source.launch(time + 2950, start, 20_000, queue=thread)
            if luck == 2:
                records.append(build_in_call(time, duration))
        source.record(records, thread=thread)
    path = source.save()
    summed, unsummed = Report(path), call_by_call(path)
    assert summed["time"] == unsummed["time"]
    assert summed["findings"]
    assert str(summed["findings"]) == str(unsummed["findings"])


@pytest.mark.threaded
def test_any_number_of_cores_gives_the_same_report():
    line = f"{LOOPS} call_loop 300000 2 & {LOOPS} launch_loop 30000; wait"
    report = profile("sh", "-c", line, env=INSTANT_KERNELS)
    assert report.calls["clSetKernelArg"] == 2 * (300_000 + 100) + 2 * 4
    one_core = ["taskset", "-c", min(os.sched_getaffinity(0)), GPUTAP]
    assert json.loads(execute(*one_core, "report", "out", "--format=json").stdout) == report
    unsummed = call_by_call("out")
    for table in ("calls", "kernels", "commands", "time"):
        assert unsummed[table] == report[table]


@pytest.mark.parametrize(("loop", "most_bytes"), [("call_loop", 16), ("launch_loop", 64)])
def test_bytes_for_each_event_as_recorded_and_merged(loop, most_bytes):
    count = 200_000
    report = profile(LOOPS, loop, count, env=INSTANT_KERNELS)
    gputap("merge", "out", "-o", "all.gtap")
    assert result_files()[0].stat().st_size <= most_bytes * count
    assert Path("all.gtap").stat().st_size <= most_bytes * count / 4
    assert Report("all.gtap") == report
    gputap("merge", "all.gtap", "-o", "again.gtap")
    assert Path("again.gtap").read_bytes() == Path("all.gtap").read_bytes()
