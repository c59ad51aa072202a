"""Rows for some steps or ranges: --steps, --range and --by range."""

import pytest
from crafted_host import RUNNING, Launcher, Program

import crafted
from harness import Report, gputap, profile, script

MS = 10**6
KERNELS = ("setup", "forward", "backward", "update")
SETUP, FORWARD, BACKWARD, UPDATE = range(1, 5)
WHOLE = ("time", "steps", "findings", "diagnoses", "devices", "active_ns")


def nested(name, start, duration, thread=100):
    return (crafted.RANGE, start, duration, name, crafted.NESTED, thread)


def training(step_range="iteration", pid=100, delay=0):
    """Ten steps, of which the first is slow. The device falls ever further behind the host."""
    source = crafted.Source(pid, kernels=KERNELS, minor=1)
    records, device = source.launch(delay, delay, MS, SETUP), delay + 20 * MS
    for step in range(10):
        now = delay + (step + 1) * MS
        records.append(nested(step_range, now, MS - 1, pid))
        records.append(nested("model", now, MS // 2, pid))
        records.append(crafted.plain_call(now + 100, 10))
        for kernel, offset in ((FORWARD, 0), (BACKWARD, MS // 4), (UPDATE, 3 * MS // 4)):
            duration = (step + 1) * 1000 + (50 if step == 0 else 2) * MS
            records += source.launch(now + offset, device, duration, kernel)
            device += duration
    records += source.launch(delay + 12 * MS, device, MS, SETUP)
    source.record(records)
    source.save()


def each(count):
    return dict.fromkeys(KERNELS[1:], count)


@pytest.mark.parametrize("step_range", ["step", "iteration"])
@pytest.mark.parametrize(
    ("steps", "numbers"),
    [("steady", range(2, 11)), ("3-5", [3, 4, 5]), ("4", [4]), ("9-", [9, 10]), ("9-99", [9, 10])],
)
def test_rows_count_the_steps_that_were_asked_for(step_range, steps, numbers):
    training(step_range)
    report, whole = Report("out", "--steps", steps), Report("out")
    assert report.kernels == each(len(numbers))
    assert {row["total_ns"] for row in report["kernels"]} == {
        sum(2 * MS + 1000 * number for number in numbers)
    }
    assert report.calls == {"launch": 3 * len(numbers), "plain": len(numbers)}
    assert report.counts("ranges") == {step_range: len(numbers), "model": len(numbers)}
    assert [report[field] for field in WHOLE] == [whole[field] for field in WHOLE]


def test_each_process_has_its_own_steps():
    training()
    training(pid=200, delay=3 * MS + 17)
    assert Report("out", "--steps", "9-10").kernels == each(4)


def test_rows_count_what_was_launched_in_a_range():
    training()
    report, whole = Report("out", "--range", "model"), Report("out")
    assert report.kernels == {"forward": 10, "backward": 10}
    assert report.calls == {"launch": 20, "plain": 10}
    assert report.counts("ranges") == {"model": 10}
    assert [report[field] for field in WHOLE] == [whole[field] for field in WHOLE]
    assert Report("out", "--range", "iteration").kernels == each(10)
    assert Report("out", "--range=model", "--steps=2-3", "--kernels=f*").kernels == {"forward": 2}
    gputap("report", "out", "--range=model", "--steps=steady", "--by=range", "-o", "page.html")


def by_range(*flags):
    rows = Report("out", "--by", "range", *flags)["kernels"]
    return {(row["name"], row.get("range")): row["count"] for row in rows}


def test_rows_are_split_by_the_innermost_range():
    training()
    assert by_range() == {
        ("setup", None): 2,
        ("forward", "model"): 10,
        ("backward", "model"): 10,
        ("update", "iteration"): 10,
    }
    assert " Range " in gputap("report", "out", "--by", "range").stdout


def test_other_threads_and_free_ranges():
    source = crafted.Source(kernels=KERNELS, minor=1)
    source.record([nested("main", 0, 1000), *source.launch(500, 510, 10, SETUP)])
    source.record(source.launch(100, 110, 10, FORWARD, thread=101), thread=101)
    for start, kernel in ((200, BACKWARD), (600, UPDATE)):
        launch = source.launch(start + 10, start + 20, 10, kernel, thread=102)
        source.record([nested("own", start, 100, 102), *launch], thread=102)
    free = (crafted.RANGE, 2000, 100, "free", crafted.FREE, 101)
    source.record([free, *source.launch(2050, 3000, 10, SETUP)])
    source.save()
    assert by_range("--range", "main") == {
        ("setup", "main"): 1,
        ("forward", "main"): 1,
        ("backward", "own"): 1,
    }
    assert by_range("--range", "free") == {("setup", "free"): 1}


def test_lines_count_only_what_is_inside():
    def line(number):
        return [("step", "/work/train.py", number)]

    program, launcher = Program(), Launcher()
    launches = [program.launch_from(line(at), at * MS, at * MS, 10) for at in (1, 2)]
    program.record([nested("inner", 2 * MS - 5, MS), *launches[0], *launches[1]])
    thread = launcher.thread(100)
    for at in (1, 2, 3):
        launcher.sample(thread, line(at), at * MS, MS, RUNNING)
    program.save()
    launcher.save()
    rows = Report("out", "--range", "inner")["lines"]
    assert [(row["line"], row["launches"], row["host_ns"]) for row in rows] == [(2, 1, MS)]


@pytest.mark.parametrize(
    ("flag", "complaint"),
    [
        ("--range=other", "no range is named 'other'"),
        ("--steps=11-12", "among the 10 steps"),
        *((f"--steps={bad}", "is not steady") for bad in ("0", "5-3", "-3", "x", "1-2-3")),
    ],
)
def test_what_is_not_there_is_a_usage_error(flag, complaint):
    training()
    assert complaint in gputap("report", "out", flag, status=2).stderr


def test_inputs_without_steps_or_events():
    source = crafted.Source()
    source.record(source.launch(0, 10, 10))
    assert "no steps" in gputap("report", source.save(), "--steps=steady", status=2).stderr
    gputap("merge", "out", "--totals", "-o", "totals.gtap")
    assert "need events" in gputap("report", "totals.gtap", "--range=a", status=2).stderr


LOOP = """
import pyopencl as cl
context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
kernel = cl.Program(context, "kernel void one(global int *x) { *x = 1; }").build().one
buffer, result = cl.Buffer(context, cl.mem_flags.READ_WRITE, 4), bytearray(4)
for step in range(12):
    for _ in range(50):
        kernel(queue, (1,), None, buffer)
    cl.enqueue_copy(queue, result, buffer)
"""


@pytest.mark.uninstrumented
def test_steps_of_pyopencl_on_pocl():
    steps = profile("/usr/bin/python3", script("loop.py", LOOP))["steps"]
    assert (steps["count"], steps["commands"]) == (12, 51)
    report = Report("out", "--steps", "3-5")
    assert (report.kernels, report.counts("transfers", "kind")) == (
        {"one": 150},
        {"device_to_host": 3},
    )
    assert report.calls["clEnqueueNDRangeKernel"] == 150
