"""gputap export, report --calls, the filters, and progress."""

import collections
import csv
import json
import os
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import crafted
from harness import (
    GPUTAP,
    SCENARIOS,
    SOURCE,
    STUB,
    Report,
    by_variable,
    events,
    execute,
    follow,
    gputap,
    in_terminal,
    scenario,
    script,
)
from traces import (
    HOSTILE_AS_UTF8,
    RECORDINGS,
    assert_shows_the_events,
    awkward,
    exported,
    read_chrome,
    read_perfetto,
    short_lived,
)

READERS = {"perfetto": read_perfetto, "chrome": read_chrome}
FORMATS = [*READERS, "sqlite", "csv"]
MANUAL = (SOURCE / "docs/exports.md").read_text()


def query(sql, path="export.sqlite"):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(sql).fetchall()


def csv_rows(*arguments):
    with exported("csv", *arguments).open(newline="") as file:
        return list(csv.DictReader(file, strict=True))


def detailed():
    source = crafted.Source(kernels=("alpha", "_Z4axpyIfEvPT_"), rank=3)
    source.describe(
        (crafted.FUNCTION, 2, "allocate", "size:uint"),
        (crafted.LIBRARY, 1, "gone.so", "ab"),
        (crafted.STACK, 1, "1+10"),
        (crafted.COUNTER_NAME, 1, "read", "bytes"),
    )
    source.record(
        [
            (crafted.RANGE, 90, 60, "step", crafted.NESTED, 100),
            *source.launch(100, 1000, 300, stack=1, readings={1: 2.5}),
            *source.launch(200, 2000, 400, kernel=2),
            (crafted.DEPENDENCY, 200, 0, 2, 0x10, 0x20),
            *source.launch(300, 3000, 100, kind=2, bytes=800),
            (crafted.FIRST_CALL + 2, 400, 10, crafted.signed(-4), 77),
            crafted.plain_call(500, 1500, 1, 3, 1, 255, 'a"\n\x1b', 7, 1, 2),
        ],
        open_call=(crafted.FIRST_CALL + 1, 2500),
    )
    source.save()


# A report's total leaves out such ranges.
IS_RECURSION = """kind = 'nested' AND EXISTS (
    SELECT 1 FROM ranges AS o
    WHERE (o.name, o.kind, o.process, o.thread) = (r.name, r.kind, r.process, r.thread)
    AND o.start_ns <= r.start_ns AND o.end_ns >= r.end_ns AND o.duration_ns > r.duration_ns)"""


@pytest.mark.parametrize("record", RECORDINGS)
def test_every_format_has_every_event(record):
    record()
    for kind, read in READERS.items():
        assert_shows_the_events(read(exported(kind), with_samples=True), "out")
    exported("sqlite")
    report, rows = Report("out"), csv_rows()
    for table in ("kernels", "transfers", "other_commands", "calls", "ranges"):
        totals = collections.Counter()
        for row in report[table]:
            name = row.get("name", row.get("kind"))
            totals.update({(name, "count"): row["count"], (name, "ns"): row["total_ns"]})
        ns = f"iif({IS_RECURSION}, 0, duration_ns)" if table == "ranges" else "end_ns - start_ns"
        sql = f"SELECT name, count(*), sum({ns}) FROM {table} AS r GROUP BY name"
        assert query(sql) == sorted({(n, totals[n, "count"], totals[n, "ns"]) for n, _ in totals})
        in_csv = [(int(r["start_ns"]), int(r["duration_ns"])) for r in rows if r["table"] == table]
        assert in_csv == query(f"SELECT start_ns, duration_ns FROM {table}")
    starts = [int(row["start_ns"]) for row in rows if row["start_ns"]]
    assert starts == sorted(starts)
    commands = report["commands"]
    assert query("SELECT count(*) FROM untimed_commands") == [
        (commands["submitted"] - commands["timed"],)
    ]


@pytest.mark.parametrize("kind", READERS)
def test_slices_carry_their_details_and_waits_are_named_apart(kind):
    detailed()
    trace = READERS[kind](exported(kind))
    alpha = trace.of("kernel")[0]
    assert alpha.process == "solver (rank 3, node:100)"
    assert trace.details[alpha] == {
        "id": 1,
        "call": "launch",
        "waited_ns": 900,
        "global_size": "64x2",
        "local_size": "8x1",
        "site": "gone.so+0x10 (missing or rebuilt)",
        "read": 2.5,
    }
    arguments = {"n": 1, "i": -2, "b": True, "p": "0xff", "t": 'a"\n\x1b', "f": "READ|WRITE|0x4"}
    assert trace.details[trace.of("call")[-1]] == arguments | {"l": [1, 2], "returned": "OK"}
    assert [each[1:4] for each in trace.of("queued", "unfinished_call")] == [
        ("queued: alpha", 100, 900),
        ("queued: host_to_device", 2000, 1000),
        ("queued: void axpy<float>(float*)", 1000, 1000),
        ("unfinished: plain", 2500, 600),
    ]


@pytest.mark.parametrize("kind", READERS)
def test_a_trace_has_no_negative_time_and_no_arrow_from_outside_its_window(kind):
    source = crafted.Source()
    source.record([*source.launch(-50, 1000, 10), *source.launch(900, 1100, 10)])
    source.save()
    assert [each.start for each in READERS[kind](exported(kind)).of("kernel")] == [1050, 1150]
    late = READERS[kind](exported(kind, "out", "--from", "800ns"))
    assert [each.start for each in late.of("kernel")] == [1000, 1100]
    assert [(call.start, work.start) for call, work in late.flows] == [(900, 1100)]


def test_the_manual_s_commands_and_queries_work():
    detailed()
    Path("out").rename("results")
    follow("exports.md", "solver.pftrace")
    queries = re.search(r"(?s)```sql\n(.*?)```", MANUAL)[1].split("\n\n")
    axpy = "void axpy<float>(float*)"
    assert [query(sql, "solver.db") for sql in queries] == [
        [(axpy, 1, 400), ("alpha", 1, 300)],
        [("host_to_device", 8.0)],
        [(axpy, 700), ("alpha", None)],
        [("step", 300)],
        [(None, None, 400), (None, "step", 300)],
        [("allocate", "-4", 77)],
        [("alpha", "gone.so+0x10 (missing or rebuilt)", "read", 2.5)],
        [(axpy, "0x10"), (axpy, "0x20")],
    ]


def test_dependencies_join_their_commands_in_every_process():
    execute(
        GPUTAP, "run", "-o", "out", "sh", "-c", '"$0" after_others; "$0" after_others', SCENARIOS
    )
    exported("sqlite")
    pairs = query(
        """SELECT k.name, earlier.name FROM other_events AS d
        JOIN kernels AS k ON (k.process, k.recorded_id) = (d.process, d.arguments ->> 'recorded_id')
        LEFT JOIN kernels AS earlier
        ON (earlier.process, earlier.signal) = (d.process, d.arguments ->> '$.handles[0]')"""
    )
    assert collections.Counter(pairs) == {("alpha", None): 2, ("beta", "alpha"): 2}


def test_the_manual_has_exactly_the_schema():
    detailed()
    exported("sqlite")
    section = MANUAL[MANUAL.index("## SQLite") : MANUAL.index("## CSV")]
    rows = dict(re.findall(r"(?m)^\| [`*](\w+)[`*] \| (.*) \|$", section))
    public = query("SELECT name, type FROM sqlite_master WHERE name NOT LIKE 'stored%'")
    groups = {"span", "command", "launch", "place", "scope"}
    assert {name for name, _ in public} == rows.keys() - groups
    for name, kind in public:
        text = re.sub(r"\*(\w+)\*", lambda group: rows[group[1]], rows[name])
        columns = set(re.findall(r"`(\w+)`", text))
        if kind == "view" and name not in ("counters", "device_states"):
            columns |= {"process", "host", "pid", "rank", "thread", "backend"}
        assert {row[1] for row in query(f"PRAGMA table_info({name})")} == columns
    assert query("SELECT DISTINCT registers FROM kernels") == [(None,)]


def test_recorded_stacks_become_sites_and_frames():
    scenario("kernels", 2, env=STUB, options=["--stacks"])
    exported("sqlite")
    sql = (
        "SELECT DISTINCT site, function, line FROM kernels JOIN frames USING (stack) WHERE depth=0"
    )
    ((site, function, line),) = query(sql)
    assert (site, function) == (f"launch (rig.c:{line})", "launch")


def test_hostile_names_stay_text():
    awkward()
    exported("sqlite")
    assert query("SELECT DISTINCT name FROM kernels") == [("alpha",), (HOSTILE_AS_UTF8,)]
    assert json.loads(query("SELECT arguments FROM calls")[-1][0])["t"] == HOSTILE_AS_UTF8
    rows = csv_rows()
    assert not [cell for row in rows for cell in row.values() if cell.startswith(tuple("=+-@"))]
    assert sum(row["name"].startswith('\'=cmd|"/c",x\\x1b') for row in rows) == 30
    for command in (["report", "--calls"], *(["export", "--format", f] for f in ("csv", "chrome"))):
        assert not re.search("[\0-\t\v-\x1f\u202e\udcff]", gputap(*command, "out").stdout)


def test_calls_read_as_in_strace_and_in_order_across_threads_and_hosts():
    detailed()
    other = crafted.Source(host="far")
    other.record([crafted.plain_call(450, 1), crafted.plain_call(2 * 10**9, 1)], thread=7)
    other.record([crafted.plain_call(460, 1)], thread=8)
    other.save()
    unknown = "plain(n=?, i=?, b=?, p=?, t=?, f=?, l=?) = OK <0.000000001>"
    assert gputap("report", "--calls", "out", "--from", "400ns").stdout.splitlines() == [
        "0.000000400 node:100/100 allocate(size=77) = -4 <0.000000010>",
        f"0.000000450 far:100/7 {unknown}",
        f"0.000000460 far:100/8 {unknown}",
        '0.000000500 node:100/100 plain(n=1, i=-2, b=true, p=0xff, t="a\\"\\n\\x1b", '
        "f=READ|WRITE|0x4, l=[1, 2]) = OK <0.000001500>",
        "0.000002500 node:100/100 plain(...) = ? <unfinished>",
        f"2.000000000 far:100/7 {unknown}",
    ]
    moved = gputap("report", "--calls", "out", "--host-offset", "far=1s", "--to", "1.1s").stdout
    assert moved.splitlines()[-1].startswith("1.000000460 far")
    gputap("report", "--calls", "--format", "json", "out", status=2)


@pytest.mark.parametrize(
    ("flags", "starts"),
    [
        (["--from", "1300ns"], [1000, 2000, 5000]),
        (["--from", "1301ns", "--to", "2us"], [2000]),
        (["--process", "far:*"], [5000]),
        (["--process", "rank:3"], [1000, 2000]),
        (["--process", "200", "--process", "solv*"], [1000, 2000, 5000]),
        (["--kernels", "al*"], [1000, 5000]),
        (["--kernels", "_Z4axpy*"], [2000]),
        (["--kernels", "@list", "--process", "100"], [1000]),
        (["--from", "1h"], []),
    ],
)
def test_filters_narrow_exports_reports_and_events_alike(flags, starts):
    detailed()
    other = crafted.Source(pid=200, host="far", program="other")
    other.record(other.launch(4000, 5000, 10))
    other.save()
    script("list", "# wanted\nalpha\n")
    rows = csv_rows("out", *flags)
    assert [int(row["start_ns"]) for row in rows if row["table"] == "kernels"] == starts
    commands = events("command", "out", *flags)
    assert sorted(each["start_ns"] for each in commands if each["kind"] == "kernel") == starts
    report = Report("out", *flags)
    assert sum(report.kernels.values()) == len(starts)
    assert "no-kernels" not in report.codes


def test_mistakes_are_told_and_leave_no_file():
    detailed()
    gputap("merge", "out", "--totals", "-o", "totals.gtap")
    mistakes = {
        "--format perfetto|chrome|sqlite|csv": ["out"],
        "the nearest is 'sqlite'": ["out", "--format", "sqllite"],
        "is not a time": ["out", "--format", "csv", "--from", "soon"],
        "later than --to": ["out", "--format", "csv", "--from", "2s", "--to", "1s"],
        "no process matches '7'": ["out", "--format", "csv", "--process", "7"],
        "no kernel matches 'x'": ["out", "--format", "csv", "--kernels", "x"],
        "No such file": ["out", "--format", "csv", "--kernels", "@missing"],
        "merged with --totals": ["totals.gtap", "--format", "csv", "--to", "1s"],
    }
    for said, arguments in mistakes.items():
        assert said in gputap("export", *arguments, "-o", "file", status=2).stderr
    assert not list(Path().glob("file*"))
    assert "regular file" in gputap("export", "out", "--format", "sqlite", status=1).stderr
    assert "is not text" in in_terminal(GPUTAP, "export", "out", "--format", "perfetto")[0]
    assert "have no events" in gputap("export", "totals.gtap", "--format", "csv").stderr


def test_losses_are_told():
    limited = ["prlimit", "--fsize=131072", SCENARIOS, "calls", 50000]
    execute(*limited, env=STUB | by_variable())
    said = gputap("export", "out", "--format", "perfetto", "-o", "trace").stderr
    assert f"{Report('out')['dropped_records']:,} records were dropped" in said


@pytest.mark.parametrize("kind", FORMATS)
def test_a_failed_export_leaves_the_old_file_as_it_was(kind):
    awkward()
    script("old", "precious")
    export = [GPUTAP, "export", "out", "--format", kind, "-o", "old"]
    assert "cannot write" in execute("prlimit", "--fsize=4096", *export, status=1).stderr
    assert {path.name for path in Path().iterdir()} == {"old", "out"}
    assert Path("old").read_text() == "precious"


def interleaved(threads, calls):
    """Each thread's one chunk spans the whole run, so nothing can be written before all is read."""
    source = crafted.Source()
    step = crafted.encode([crafted.plain_call(threads, 1)])
    for thread in range(threads):
        first = crafted.encode([(crafted.THREAD, thread, 0, thread + 1)])
        source.add_chunk(crafted.EVENT_CHUNK, first + step * calls, (0, threads * (calls + 1)))
    source.save()


def test_order_holds_beyond_what_is_sorted_in_memory():
    interleaved(7, 140_000)
    gputap("report", "--calls", "out", "-o", "calls")
    with Path("calls").open() as lines:
        for time, line in enumerate(lines, 7):
            assert line.startswith(f"0.{time:09} 100/{time % 7 + 1} plain(")
    assert time == 7 * 140_001 - 1
    Path("calls").unlink()
    done = gputap("report", "--calls", "out", "-o", "calls", env={"TMPDIR": "missing"}, status=1)
    assert "cannot sort the events in missing" in done.stderr
    assert [path.name for path in Path().iterdir()] == ["out"]


def within_80_mib(*arguments):
    execute("prlimit", "--nofile=256", f"--data={80 << 20}", GPUTAP, *arguments)


@pytest.mark.uninstrumented
def test_memory_stays_flat():
    interleaved(30, 100_000)
    within_80_mib("export", "out", "--format", "perfetto", "-o", "/dev/null")


@pytest.mark.uninstrumented
@pytest.mark.parametrize("command", ["export --format=perfetto", "report"])
def test_memory_stays_flat_with_commands_and_long_ranges(command):
    source, length = crafted.Source(), 1_000_000
    records = [each for at in range(0, length, 500) for each in source.launch(at, at + 100, 300)]
    for chunk in range(400):
        since_the_start = (crafted.RANGE, -chunk * length, (chunk + 1) * length, "all", 1, 100)
        if not chunk:
            launches = crafted.encode([(crafted.THREAD, 0, 0, 100), *records, records[0]])
        payload = launches + crafted.encode([since_the_start])
        span = (-chunk * length, length)
        source.add_chunk(crafted.EVENT_CHUNK, payload, span, at=chunk * length)
    within_80_mib(*command.split(), source.save(), "-o", "/dev/null")


@pytest.mark.uninstrumented
def test_there_may_be_more_files_than_descriptors():
    for pid in range(1, 301):
        source = crafted.Source(pid)
        source.record(source.launch(pid, 1000, 10))
        source.save()
    for kind in FORMATS:
        within_80_mib("export", "out", "--format", kind, "-o", f"export.{kind}")
    assert query("SELECT count(DISTINCT process) FROM kernels") == [(300,)]


@pytest.mark.parametrize("command", ["events", "export --format chrome", "report --calls"])
def test_long_work_shows_progress_on_a_terminal_and_erases_it(command):
    interleaved(4, 3000)
    os.mkfifo("slow")
    line = f"(exec <slow; sleep 0.7; cat >/dev/null) & {GPUTAP} {command} out -o slow"
    output, _ = in_terminal("sh", "-c", line)
    assert re.fullmatch(r"(\rgputap: pass \d \[#* +\] +\d+%)+\r\x1b\[K", output)
    if command == "events":
        assert not execute("sh", "-c", line).stderr


@pytest.mark.parametrize("kind", READERS)
def test_short_lived_threads_and_queues_take_turns_on_tracks(kind):
    short_lived()
    trace = READERS[kind](exported(kind))
    assert_shows_the_events(trace, "out")
    for category in ("kernel", "call"):
        tracks = [each for each in trace.tracks.values() if each[0].category == category]
        assert sorted(map(len, tracks)) == [2, 150, 150]
    owners = [trace.details[each].get("queue_id") for each in trace.of("kernel")]
    assert set(owners) == {None, *range(10, 310)}


def test_a_program_s_short_lived_threads_share_tracks():
    scenario("short_threads", 500, env=STUB)
    trace = read_chrome(exported("chrome"))
    assert_shows_the_events(trace, "out")
    assert len(trace.tracks) < 10
    assert len({details.get("thread_id") for details in trace.details.values()}) > 495
