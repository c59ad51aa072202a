"""Rows for some steps or ranges: --steps, --range, --by range, and the exports' columns."""

import csv
import sqlite3
from contextlib import closing

import pytest
from crafted_host import RUNNING, Launcher, Program

import crafted
from harness import GPUTAP, Report, events, execute, gputap, profile, script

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


def in_export(sql, *flags):
    gputap("export", "out", "-o", "out.db", *flags)
    with closing(sqlite3.connect("out.db")) as database:
        return database.execute(sql).fetchall()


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


def assert_exported_steps_are_the_report_s(numbers, *flags):
    sql = """SELECT step, name, count(*), sum(duration_ns) FROM
        (SELECT step, name, duration_ns FROM kernels UNION ALL SELECT step, name, duration_ns FROM calls)
        WHERE step IS NOT NULL GROUP BY 1, 2"""
    expected = []
    for number in numbers:
        report = Report("out", "--steps", number, *flags)
        rows = report["kernels"] + report["calls"]
        expected += [(number, row["name"], row["count"], row["total_ns"]) for row in rows]
    assert in_export(sql, *flags) == sorted(expected)


@pytest.mark.parametrize(
    ("step_range", "flags"),
    [("step", []), ("iteration", []), ("iteration", ["--step-range=model"])],
)
def test_exports_number_the_steps_as_the_report_does(step_range, flags):
    training(step_range)
    training(step_range, pid=200, delay=3 * MS + 17)
    loader = crafted.Source(300)
    loader.record([crafted.plain_call(time, 7) for time in range(0, 20 * MS, MS // 3)])
    loader.save()
    assert_exported_steps_are_the_report_s(range(1, 11), *flags)
    assert in_export("SELECT DISTINCT step FROM kernels WHERE name = 'setup'") == [(None,)]
    assert in_export("SELECT count(DISTINCT step) FROM calls WHERE pid = 300") == [(10,)]


def test_a_step_that_is_not_counted_has_no_rows():
    source = crafted.Source(minor=1)
    for start in range(MS, 6 * MS, MS):
        launch = source.launch(start + 10, start + 20, 10)
        never_ends = source.launch(start + 50, start + 60, 10, status=0)[:2]
        source.record([nested("step", start, 900), *launch, *never_ends * (start == 3 * MS)])
    source.save()
    steps = [step for (step,) in in_export("SELECT step FROM kernels")]
    assert steps[:3] == [1, 2, None]
    gputap("report", "out", "--steps=3", status=2)
    assert_exported_steps_are_the_report_s(filter(None, steps))


def test_exports_and_events_take_the_flags():
    training()
    flags = "--steps=2-3", "--range=model"
    rows = csv.DictReader(gputap("export", "out", "--format=csv", *flags).stdout.splitlines())
    assert [(row["name"], row["step"], row["range"]) for row in rows if row["id"]] == [
        (name, step, "model") for step in "23" for name in ("forward", "backward")
    ]
    assert len(events("command", "out", *flags)) == 4
    assert len(events("command", "out", "--steps=2-3", "--step-range=model")) == 6
    done = gputap("export", "out", "--format=csv", "--step-range=other")
    assert "no steps were found in ranges named 'other'" in done.stderr


def test_a_window_changes_no_step_and_no_range():
    """The main thread launched before the window, so the other thread does not work for it."""
    source = crafted.Source(kernels=KERNELS, minor=1)
    source.record([nested("main", 0, 10 * MS)])
    source.record([nested("early", 5, 100), *source.launch(10, 6 * MS, 10, SETUP)])
    source.record(source.launch(200, 210, 10, FORWARD))
    launch = source.launch(7 * MS + 1, 8 * MS, 10, BACKWARD, thread=101)
    source.record([nested("own", 7 * MS, 100, 101), *launch], thread=101)
    source.save()
    assert by_range("--from=5ms", "--range=main") == {("setup", "early"): 1}
    training(pid=200)
    sql = "SELECT DISTINCT step FROM calls WHERE pid = 200"
    assert in_export(sql, "--from=4.9ms", "--to=6.1ms") == [(5,), (6,)]


def many_steps(thousands):
    """Each range has a name of its own, and the device is 300 steps behind."""
    source = crafted.Source(minor=1)
    launches = [each for at in range(0, MS, 1000) for each in source.launch(at, at + 300_100, 300)]
    steps = [nested("step", at, 999) for at in range(0, MS, 1000)]
    names = [nested(f"batch ????{at // 1000:03}" + "." * 100, at, 9) for at in range(0, MS, 1000)]
    payload = crafted.encode([(crafted.THREAD, 0, 0, 100), *launches, *steps, *names])
    for chunk in range(thousands):
        named = payload.replace(b"????", b"%04d" % chunk)
        source.add_chunk(crafted.EVENT_CHUNK, named, (0, 2 * MS), at=chunk * MS)
    source.save()


def test_more_steps_than_stay_in_memory():
    many_steps(40)
    sql = """SELECT count(*) FROM kernels
        WHERE step = call_start_ns / 1000 + 1 AND substr(range, 7, 7) + 1 = step"""
    assert in_export(sql) == [(40_000,)]
    done = gputap("export", "out", "-o", "out.csv", env={"TMPDIR": "missing"}, status=1)
    assert "cannot keep the steps in missing" in done.stderr


@pytest.mark.uninstrumented
def test_a_million_steps_take_no_more_memory():
    many_steps(1000)
    flags = "--format=csv", "--from=999.999ms", "--to=999.999001ms"
    done = execute("prlimit", f"--data={60 << 20}", GPUTAP, "export", "out", *flags)
    rows = [row for row in csv.DictReader(done.stdout.splitlines()) if row["table"] == "calls"]
    assert [(row["step"], row["range"][:13]) for row in rows] == [("1000000", "batch 0999999")]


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
    counts = {(row["name"], row.get("range")): row["count"] for row in rows}
    exported = in_export("SELECT name, range, count(*) FROM kernels GROUP BY 1, 2", *flags)
    assert {(name, inside): count for name, inside, count in exported} == counts
    return counts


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
    assert_exported_steps_are_the_report_s(range(1, 13))
    waits = sum(row["waits"] for row in report["lines"])
    assert waits >= 3
    assert in_export("SELECT count(*) FROM waits WHERE step BETWEEN 3 AND 5") == [(waits,)]
