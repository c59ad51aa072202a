"""The finding that device memory grows."""

import math
import random

import pytest
from crafted_host import Program

import crafted
from harness import Report, profile, script

KIB, MIB, MS = 1 << 10, 1 << 20, 10**6


class Run:
    """A program on a device of 1 GiB, whose commands take a millisecond each."""

    def __init__(self):
        self.source = Program(kernels=[f"k{number}" for number in range(8)])
        self.source.describe((crafted.DEVICE, 2, 1, "large", *[None] * 5, 1, 1024 * MIB))
        self.records, self.now, self.device_free, self.in_use, self.handles = [], 0, 0, 0, 0

    def change(self, freed, handle, size, stack):
        self.in_use += -size if freed else size
        self.now += 10
        fields = freed, 0, handle, size, self.in_use, 2, None, None, stack
        self.records.append((crafted.ALLOCATION, self.now, 0, *fields))

    def allocate(self, size, line=20):
        self.handles += 1
        self.change(0, self.handles, size, self.source.stack([("step", "/work/train.py", line)]))
        return self.handles, size

    def free(self, *allocations):
        for handle, size in allocations:
            self.change(1, handle, size, None)

    def launch(self, *kernels, waits=True):
        for kernel in kernels or (1, 2):
            self.now += 10
            start = max(self.now, self.device_free)
            self.records += self.source.launch(self.now, start, MS - 10, kernel)
            self.device_free = start + MS - 10
            self.now = self.device_free if waits else self.now

    def finding(self):
        for at in range(0, len(self.records), 30_000):
            self.source.record(self.records[at : at + 30_000])
        return growth(Report(self.source.save()))


def growth(report):
    return next((each for each in report["findings"] if each["code"] == "memory-growth"), None)


def following(level, count, run=None):
    """A run that holds `level(step)` MiB in each step."""
    run, held = run or Run(), None
    for step in range(count):
        old, held = held, run.allocate(round(level(step) * MIB))
        run.free(*[old] * bool(old))
        run.launch()
    return run


@pytest.mark.parametrize("waits", [True, False])
def test_a_leak_is_told_with_its_rate_its_line_and_its_end(waits):
    run = Run()
    kept = [run.allocate(100 * MIB, line=5)]
    for _ in range(50):
        kept.append(run.allocate(2 * MIB, line=12))
        run.launch(1, waits=waits)
        scratch = run.allocate(64 * MIB, line=14)
        run.launch(2, waits=waits)
        run.free(scratch)
    run.free(*kept)
    finding = run.finding()
    assert finding["message"] == (
        "Device memory grows by 2.00 MiB a step, from 102 MiB to 200 MiB in 50 steps. It is allocated at train.py:12."
    )
    assert finding["evidence"] == [
        "what stays is allocated at step (train.py:12)",
        "at this rate the device's 1.00 GiB are full after about 412 more steps, or 824 ms",
    ]
    assert finding["saving_ns"] is None


def test_more_allocations_than_are_remembered():
    run = Run()
    for _ in range(7000):
        scratch = run.allocate(MIB, line=14)
        for _ in range(10):
            run.allocate(2 * KIB, line=12)
        run.launch()
        run.free(scratch)
    finding = run.finding()
    assert "20.0 KiB a step" in finding["message"]
    assert finding["evidence"][0].endswith("(train.py:12)")


def test_two_lines_share_a_leak():
    run = Run()
    for _ in range(20):
        run.allocate(MIB, line=12)
        run.allocate(3 * MIB, line=13)
        run.launch()
    assert run.finding()["evidence"][0] == "75.0% of what stays is allocated at step (train.py:13)"


def test_growth_without_steps():
    run = Run()
    for kernel in random.Random(0).choices(range(1, 9), k=200):
        run.allocate(MIB)
        run.launch(kernel)
    assert run.finding()["message"] == (
        "Device memory grows steadily through the run, from 1.00 MiB to 200 MiB. It is allocated at train.py:20."
    )


# MiB by the step and the number of steps.
GROWING = {
    "evenly": lambda at, count: 10 + at,
    "after an optimizer's state": lambda at, count: 10 + at + 300 * (at > 0),
    "from a third of the run": lambda at, count: 10 + max(at - count // 3, 0),
    "in large pieces": lambda at, count: 10 + at - at % (count // 10),
}
HARMLESS = {
    "constant": lambda at, count: 100,
    "a pool that is full early": lambda at, count: 1 + min(at, count // 4),
    "a pool that is full late": lambda at, count: 1 + min(at, count * 0.85),
    "a cache that fills": lambda at, count: 101 - 100 * math.exp(-3 * at / count),
    "a sawtooth": lambda at, count: 1 + at % 5,
    "two teeth": lambda at, count: 1 + at % (count // 2 + 1),
    "a long last tooth": lambda at, count: 1 + (at + count // 5) % (count * 3 // 5 + 1),
    "one rise": lambda at, count: 10 + 100 * (at > count / 2),
    "a trivial amount": lambda at, count: 10 + at / 2048,
    "shrinking": lambda at, count: 1 + count - at,
}


@pytest.mark.parametrize("count", [20, 50, 3000])
@pytest.mark.parametrize("shape", GROWING)
def test_what_is_growth(shape, count):
    message = following(lambda at: GROWING[shape](at, count), count).finding()["message"]
    number, unit = message.split()[4:6]
    assert float(number) / {"MiB": 1, "KiB": 1024}[unit] == pytest.approx(1, rel=0.12)


@pytest.mark.parametrize("count", [20, 50, 3000])
@pytest.mark.parametrize("shape", HARMLESS)
def test_what_is_no_growth(shape, count):
    assert following(lambda at: HARMLESS[shape](at, count), count).finding() is None


@pytest.mark.parametrize("seed", range(10))
def test_batches_of_any_size_are_no_growth(seed):
    chance, count = random.Random(seed), 12 * (seed + 1) ** 2
    sizes = [chance.uniform(10, 500) for _ in range(count)]
    level = (lambda at: max(sizes[: at + 1])) if seed % 2 else sizes.__getitem__
    assert following(level, count).finding() is None


def test_loading_at_the_start_is_no_growth():
    run = Run()
    for kernel in random.Random(0).choices(range(3, 9), k=200):
        run.allocate(MIB, line=5)
        run.launch(kernel)
    assert following(lambda _: 10, 100, run).finding() is None


def test_a_loop_that_loads_is_no_growth():
    run = following(lambda at: 10 + at, 100)
    for kernel in random.Random(0).choices(range(3, 9), k=200):
        run.launch(kernel)
    assert run.finding() is None


def test_nothing_is_said_where_frees_may_be_missing():
    run = following(lambda at: 10 + at, 50)
    run.records.append((crafted.PAUSE, 20 * MS, MS, 1, 0, 1))
    assert run.finding() is None


def test_a_command_that_never_finished_hides_no_growth():
    run = following(lambda at: 10 + at, 50)
    run.records += run.source.launch(run.now + 10, run.now + 20, MS)[:2]
    assert run.finding()


LOOP = """
import sys
import pyopencl as cl
import pyopencl.tools
context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
kernel = cl.Program(context, "kernel void one(global int *x) { *x = 1; }").build().one
pool = cl.tools.MemoryPool(cl.tools.ImmediateAllocator(queue))
kept = []
for step in range(40):
    result = cl.Buffer(context, cl.mem_flags.READ_WRITE, 1 << 20) if sys.argv[1] == "buffers" else pool(1 << 20)
    kernel(queue, (1,), None, result)
    queue.finish()
    kept = [*kept, result][-int(sys.argv[2]):]
"""


@pytest.mark.uninstrumented
@pytest.mark.parametrize("allocator", ["buffers", "pool"])
@pytest.mark.parametrize("kept", [8, 1000])
def test_pyopencl_on_pocl(allocator, kept):
    report = profile("/usr/bin/python3", script("loop.py", LOOP), allocator, kept)
    assert report["steps"]["count"] == 40
    finding = growth(report)
    assert bool(finding) == (kept > 40)
    if finding:
        assert "MiB a step" in finding["message"]
        assert finding["evidence"][0].endswith("(loop.py:11)")
