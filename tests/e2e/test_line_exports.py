"""Stacks, samples and lines in the exports, on a profile that says exactly what happened."""

import csv
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from crafted_host import MS, RUNNING, SLEEPING, Launcher, Program, training

from harness import SOURCE, STUB, Report, gputap, scenario
from traces import HOSTILE, assert_nested, exported, read_chrome, read_perfetto

MAIN = "<module> (train.py:30)"


def folded(*arguments):
    lines = gputap("export", "out", "--format", "folded", *arguments).stdout.splitlines()
    pairs = [line.rsplit(" ", 1) for line in lines]
    assert len(dict(pairs)) == len(pairs)
    return {stack: int(weight) for stack, weight in pairs}


def query(sql):
    with closing(sqlite3.connect("export.sqlite")) as database:
        return database.execute(sql).fetchall()


def test_folded_stacks_have_exact_nanoseconds():
    training()
    assert folded() == {
        f"[host];{MAIN};load (train.py:5);[running]": 20 * MS,
        f"[host];{MAIN};load (train.py:5);[in I/O]": 10 * MS,
        f"[host];{MAIN};step (train.py:12);[waiting for the device]": 20 * MS,
        f"[host];{MAIN};step (train.py:13);[asleep]": 10 * MS,
        "[host];decode (data.py:7);[running]": 40 * MS,
        "[host];[no stack: no_perf];[running]": 10 * MS,
        f"[device];{MAIN};step (train.py:11);call (ops.py:3);run (ops.py:9);alpha [kernel]": 15
        * MS,
        f"[device];{MAIN};step (train.py:12);alpha [kernel]": 4 * MS,
        "[background];decode (data.py:8);[asleep]": 30 * MS,
    }


def test_filters_cut_folded_stacks_at_the_window():
    training()
    assert folded("--from", "25ms", "--to", "35ms") == {
        f"[host];{MAIN};load (train.py:5);[in I/O]": 5 * MS,
        f"[host];{MAIN};step (train.py:12);[waiting for the device]": 5 * MS,
        "[host];decode (data.py:7);[running]": 10 * MS,
        f"[device];{MAIN};step (train.py:11);call (ops.py:3);run (ops.py:9);alpha [kernel]": 4 * MS,
    }
    other = Program(pid=200)
    other.record(other.launch_from([("f", "/work/b.py", 1)], 0, 10, 7))
    other.save()
    assert folded("--process", "200") == {"[device];f (b.py:1);alpha [kernel]": 7}


def test_no_name_breaks_a_folded_line():
    program = Program(kernels=(HOSTILE + " 12",))
    program.record(program.launch_from([("a;b\nc 1", "/work/x; y.py", 1)], 0, 10, 7))
    program.save()
    [stack] = folded()
    kind, frame, kernel = stack.split(";")
    assert (kind, frame) == ("[device]", r"a\x3bb\x0ac 1 (x\x3b y.py:1)")
    assert kernel.endswith(" 12 [kernel]")
    assert kernel.isprintable()


def test_folded_device_time_is_the_reports():
    report = scenario("kernels", 3, env=STUB)
    on_device = {stack: ns for stack, ns in folded().items() if stack.startswith("[device]")}
    assert sum(on_device.values()) == sum(row["total_ns"] for row in report["kernels"])
    assert all("launch (rig.c:" in stack for stack in on_device)


@pytest.mark.parametrize(
    ("kind", "extension"),
    [("folded", "folded"), ("perfetto", "pftrace"), ("chrome", "json"), ("sqlite", "db")],
)
def test_the_extension_tells_the_format(kind, extension):
    training()
    gputap("export", "out", "-o", f"by-name.{extension}")
    assert Path(f"by-name.{extension}").read_bytes() == exported(kind).read_bytes()


@pytest.mark.parametrize(
    ("command", "file", "start"),
    [
        ("report out", "a.html", "<!"),
        ("report out", "A.HTML", "<!"),
        ("report out", "a.json", "{"),
        ("report out", "a.db", "gputap:"),
        ("report out --format text", "a.json", "gputap:"),
        ("diff out out", "a.json", "{"),
    ],
)
def test_the_extension_tells_the_format_of_a_report_too(command, file, start):
    training()
    gputap(*command.split(), "-o", file)
    assert Path(file).read_text().startswith(start)


@pytest.mark.parametrize(("kind", "read"), [("perfetto", read_perfetto), ("chrome", read_chrome)])
def test_timelines_show_states_stacks_and_sites(kind, read):
    training()
    trace = read(exported(kind), with_samples=True)
    assert_nested(trace)

    def shown(process, *categories):
        slices = sorted(trace.of(*categories), key=lambda each: (each.start, -each.duration))
        return [
            (each.name, each.start // MS, each.duration // MS, *trace.details[each].values())
            for each in slices
            if each.process == process
        ]

    main, worker = "solver (node:100)", "python3 (node:101)"
    assert shown(main, "thread_state") == [
        ("running", 0, 20, "load (train.py:5)"),
        ("in I/O", 20, 10, "load (train.py:5)"),
        ("waiting for the device", 30, 20, "step (train.py:12)"),
        ("asleep", 50, 10, "step (train.py:13)"),
        ("running", 60, 10, "no_perf"),
    ]
    assert [each[:3] for each in shown(main, "own_frame")] == [
        (MAIN, 0, 60),
        ("load (train.py:5)", 0, 30),
        ("step (train.py:12)", 30, 20),
        ("step (train.py:13)", 50, 10),
    ]
    assert shown(worker, "own_frame") == [
        ("decode (data.py:7)", 0, 40, "/work/data.py"),
        ("decode (data.py:8)", 40, 30, "/work/data.py"),
    ]
    assert {each.process for each in trace.slices} == {main, worker}
    sites = [
        (each.category, trace.details[each]["site"])
        for each in trace.of("call", "kernel", "wait", "build", "allocation")
    ]
    assert sites == [
        ("allocation", "step (train.py:10)"),
        ("build", "step (train.py:9)"),
        *((kind, f"step (train.py:{line})") for kind in ("call", "kernel") for line in (11, 12)),
        ("wait", "step (train.py:12)"),
    ]


def test_a_gap_between_samples_stays_a_gap_and_deep_stacks_stay_on_their_track():
    program, launcher = Program(), Launcher()
    thread = launcher.thread(100)
    frames = [("f", "/work/a.py", line) for line in range(1, 201)]
    for start in (0, 10, 30):
        launcher.sample(thread, frames, start * MS, 10 * MS, RUNNING)
    program.save()
    launcher.save()
    trace = read_perfetto(exported("perfetto"), with_samples=True)
    spans = [(each.start, each.duration) for each in trace.of("own_frame")]
    assert sorted(spans) == [(0, 20 * MS)] * 128 + [(30 * MS, 10 * MS)] * 128
    assert len(trace.tracks) == 2


def test_the_database_joins_events_samples_lines_and_frames():
    training()
    exported("sqlite")
    columns = "file, line, function, host_ns, device_ns, launches, waits, wait_ns, allocations"
    assert query(f"SELECT {columns} FROM lines") == [
        tuple(row[column] for column in columns.split(", ")) for row in Report("out")["lines"]
    ]
    assert query("SELECT file, line, host_ns FROM lines WHERE host_ns ORDER BY 1, 2") == query(
        """SELECT site_file, site_line, sum(duration_ns) FROM samples
           WHERE role IN ('host', 'background') AND site_file NOT NULL GROUP BY 1, 2 ORDER BY 1, 2"""
    )
    assert query(
        "SELECT DISTINCT pid, process, role, state, unseen FROM samples ORDER BY 1, 3, 4, 5"
    ) == [
        (100, 0, "device_wait", "sleeping", None),
        (100, 0, "host", "io", None),
        (100, 0, "host", "running", None),
        (100, 0, "host", "running", "no_perf"),
        (100, 0, "host", "sleeping", None),
        (101, None, "background", "sleeping", None),
        (101, None, "host", "running", None),
        (102, None, "other", "sleeping", "no_lines"),
    ]
    for view, line in {"builds": 9, "allocations": 10, "waits": 12}.items():
        assert query(
            f"SELECT site, site_line, line FROM {view} JOIN frames USING (stack) WHERE depth = 0"
        ) == [(f"step (train.py:{line})", line, line)]
    assert query("SELECT site_line FROM kernels ORDER BY start_ns") == [(11,), (12,)]


def test_the_manual_s_queries():
    training()
    exported("sqlite")
    block = re.findall(r"(?s)```sql\n(.*?)```", (SOURCE / "docs/exports.md").read_text())[1]
    busiest, launchers, workers, waits = map(query, block.split("\n\n"))
    assert sorted(busiest) == [
        ("decode (data.py:7)", 40 * MS, 0),
        ("decode (data.py:8)", 30 * MS, 0),
        ("load (train.py:5)", 30 * MS, 0),
    ]
    assert launchers == [("step (train.py:11)", "call", 1)]
    assert workers == [(101, "decode (data.py:7)", 40 * MS)]
    assert waits == [("step (train.py:12)", 1, 20 * MS)]


def test_the_csv_export_has_the_selected_samples_and_waits():
    training()
    with exported("csv", "out", "--from", "31ms", "--to", "39ms").open(newline="") as file:
        rows = [
            (row["table"], row["pid"], row["site_line"], row["state"])
            for row in csv.DictReader(file)
        ]
    assert sorted(row for row in rows if row[0] in ("samples", "waits")) == [
        ("samples", "100", "12", "sleeping"),
        ("samples", "101", "7", "running"),
        ("samples", "102", "", "sleeping"),
        ("waits", "100", "12", ""),
    ]


def test_a_framework_s_launch_is_folded_under_the_stack_that_sleeps_for_it():
    program, launcher = Program(), Launcher()
    backward = ["/env/site-packages/torch/lib/libtorch_cpu.so"]
    program.record(program.launch_from(backward, 100 * MS, 101 * MS, 7, thread=110), thread=110)
    waiting = [("<module>", "/work/train.py", 30), ("step", "/work/train.py", 13)]
    launcher.sample(launcher.thread(100), waiting, 0, 2000 * MS, SLEEPING)
    program.save()
    launcher.save()
    assert folded()[f"[device];{MAIN};step (train.py:13);alpha [kernel]"] == 7
