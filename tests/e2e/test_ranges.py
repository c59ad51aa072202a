"""Ranges: what they carry, how they nest and end, and whose device time they get."""

import csv
import json
import re
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

import crafted
from cuda_harness import NVTX_SCENARIOS, needs_toolkit
from harness import SCENARIOS, STUB, Report, as_totals, events, gputap, named, profile
from traces import exported, read_chrome, read_perfetto

pytestmark = needs_toolkit


def annotated(*arguments, env=STUB, **keywords):
    return profile(NVTX_SCENARIOS, *arguments, env=env, **keywords)


def markers(*inputs):
    return events("mark", *inputs) + events("range", *inputs)


def carried(item):
    return tuple(item.get(key) for key in ("payload", "category", "color"))


CARRIED = {
    "u64": (2**64 - 1, None, None),
    "i64": (-(2**63), "solver", None),
    "double": (0.1 + 0.2, "lösung", None),
    "nan": ("nan", "3", None),
    "plain mark": (None, None, None),
    "u32": (2**32 - 1, None, "#102030"),
    "plain range": (None, None, None),
    "i32": (-7, None, "#000000"),
    "net:float": (0.1, "sends", "#00ff00"),
}


def test_payloads_categories_and_colours_are_in_every_export():
    annotated("attributes", "kill", status=137)
    gputap("merge", "out", "-o", "merged.gtap")
    for source in ("out", "merged.gtap"):
        assert {each["name"]: carried(each) for each in markers(source)} == CARRIED
    assert named(markers())["double"]["category_id"] == 2

    for trace in (read_perfetto(exported("perfetto")), read_chrome(exported("chrome"))):
        found = {
            piece.name.removeprefix("unfinished: "): [str(each) for each in carried(details)]
            for piece, details in trace.details.items()
        }
        assert found == {name: [str(each) for each in row] for name, row in CARRIED.items()}

    with closing(sqlite3.connect(exported("sqlite"))) as database:
        rows = database.execute("SELECT name, payload, category, color FROM ranges").fetchall()
    assert {name: tuple(rest) for name, *rest in rows} == CARRIED | {"u64": (2.0**64, None, None)}

    with exported("csv").open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["table"] == "ranges"]
        assert {row["name"]: carried(row) for row in rows} == {
            name: tuple("" if each is None else str(each) for each in row)
            for name, row in CARRIED.items()
        }


def test_extended_payloads_are_decoded_by_their_schemas():
    annotated("extended_payloads")
    payloads = {each["name"]: each["payload"] for each in events("mark")}
    cut = payloads.pop("lib:long list")
    assert (cut["value"][:3], cut["..."]) == ([7, 8, 0], "the rest was cut off")
    assert payloads == {
        "lib:struct": {
            "at.x": -3,
            "at.y": 2.5,
            "operation": "Max",
            "half": -2.5,
            "sizes": [4, -5],
            "code": "abcd",
            "note": "<?>",
            "registered": "known",
            "wide": "𝄞",
        },
        "lib:short": {"at.x": -3, "at.y": "(not decoded)"},
        "lib:no schema": "(not decoded)",
        "lib:raw": b"abcd".hex(),
        "lib:list": [7, 8] + [0] * 98,
        "lib:from a payload": {"bytes": 4096},
    }
    whole = ("lib:from a payload", None, {"bytes": 4096, "rank": 3}, "io", "#0000ff")
    assert [(each["name"], each.get("unfinished"), *carried(each)) for each in events("range")] == [
        whole,
        ("lib:popped with one", None, {"rank": 3}, None, None),
        whole,
    ]
    details = {
        piece.name: each for piece, each in read_perfetto(exported("perfetto")).details.items()
    }
    assert details["lib:list"] == {"payload": payloads["lib:list"]}
    assert details["lib:popped with one"] == {"payload.rank": 3}
    with closing(sqlite3.connect(exported("sqlite"))) as database:
        (text,) = database.execute(
            "SELECT payload FROM ranges WHERE name = 'lib:struct'"
        ).fetchone()
    assert json.loads(text) == payloads["lib:struct"]


def test_no_schema_makes_a_payload_unreadable():
    annotated("random_payloads", 2000)
    marks = events("mark")
    assert len(marks) == len(read_perfetto(exported("perfetto")).of("mark")) == 2000
    assert len({json.dumps(each.get("payload")) for each in marks}) > 300


@pytest.mark.parametrize(("length", "kept", "end"), [(5000, 5000, "az"), (70_000, 65_536, "a...")])
def test_a_long_name_is_whole_or_shows_its_cut(length, kept, end):
    report = annotated("long_names", length)
    assert [each["count"] for each in report["limits_passed"]] == [3] * (kept < length)
    found = sorted((len(each["name"]), each["name"].endswith(end)) for each in markers())
    assert found == [(kept, True), (kept, True), (min(kept + len("d:"), 65_536), True)]


def test_each_domain_nests_by_itself():
    report = annotated("interleaved", 20_000)
    assert report.counts("ranges") == dict.fromkeys(["a:same", "b:same", "same"], 20_000)
    assert not any(row["unfinished"] for row in report["ranges"])


def test_a_range_that_its_thread_leaves_open_ends_with_the_thread():
    report = annotated("thread_leaves_ranges_open")
    (joined,) = events("mark")
    assert [
        (each["name"], each["unfinished"], each["end_ns"] <= joined["start_ns"])
        for each in events("range")
    ] == [("left open", True, True), ("left open inside", True, True)]
    row = named(report["ranges"])["left open"]
    assert (row["unfinished"], row["device_ns"]) == (1, 0)


def test_a_thread_that_ends_inside_the_captured_range_ends_the_capture():
    report = annotated("thread_leaves_ranges_open", options=["--capture-range", "left open"])
    assert (report.kernels, len(report["ranges"])) == ({}, 2)


def test_a_period_has_a_range_that_began_long_before_and_never_ended():
    annotated("many_ranges", 30_000, 1, "return")
    late = max(each["start_ns"] for each in events("range")) - 1000
    found = Counter(
        (each["name"], bool(each.get("unfinished")))
        for each in events("range", "out", "--from", f"{late}ns")
    )
    assert found.pop(("step", False)) < 1000
    assert found == {("never ends", True): 1, ("whole thread", False): 1}


def test_a_forked_child_does_not_end_its_parents_ranges_again():
    report = annotated("ranges_open_at_a_fork")
    assert report.counts("ranges") == {"free": 1, "nested": 1}
    assert not any(row["unfinished"] for row in report["ranges"])


def test_a_signal_handler_may_jump_out_of_a_range_call():
    assert annotated("jumps_out_of_ranges", 2000).counts("ranges")["last"] == 1


def device_times(report):
    return {row["name"]: row["device_ns"] for row in report["ranges"]}


def kernel_times(report):
    return {row["name"]: row["total_ns"] for row in report["kernels"]}


def test_a_range_gets_what_a_helper_thread_launches():
    report = annotated("helper_thread")
    ran = kernel_times(report)
    assert device_times(report) == {
        "forward": ran["alpha"],
        "backward": ran["beta"],
        "both": ran["alpha"] + ran["beta"],
    }


def test_ranges_get_what_a_forked_child_launches():
    report = annotated("ranges_open_at_a_fork")
    wanted = dict.fromkeys(["free", "nested"], kernel_times(report)["beta"])
    assert device_times(report) == device_times(as_totals()) == wanted


@pytest.mark.parametrize(
    "command",
    [[SCENARIOS, "kernels", 3], [NVTX_SCENARIOS, "opencl_phases"]],
    ids=["plain", "ranges"],
)
def test_a_range_gets_what_a_command_launches_behind_a_shell(command):
    report = annotated("round_a_command", "sh", "-c", '"$@"; true', "sh", *command)
    work = report["kernels"] + report["transfers"] + report["other_commands"]
    found = device_times(report)
    assert (found["before"], found["command"]) == (0, sum(row["total_ns"] for row in work))
    assert found.get("phase") in (None, kernel_times(report)["alpha"])
    assert device_times(as_totals()) == found


def test_a_name_that_parent_and_child_share_gets_each_command_once():
    inner = [NVTX_SCENARIOS, "round_a_command", SCENARIOS, "kernels", 3]
    report = annotated("round_a_command", *inner)
    work = report["kernels"] + report["transfers"] + report["other_commands"]
    wanted = {"before": 0, "command": sum(row["total_ns"] for row in work)}
    assert device_times(report) == device_times(as_totals()) == wanted


def test_a_parents_range_has_no_device_time_if_its_childs_work_was_left_out():
    options = ["--launch-count", "1"]
    report = annotated("round_a_command", SCENARIOS, "kernels", 300, options=options)
    assert device_times(report)["command"] is None
    assert device_times(as_totals())["command"] is None


@pytest.mark.parametrize(
    ("name", "wanted"), [("task", {"map": 700, "task": 700}), ("map", {"map": 700})]
)
def test_a_helpers_own_range_counts_for_the_main_threads(name, wanted):
    source = crafted.Source()
    source.record([(crafted.RANGE, 1000, 9000, "map", crafted.NESTED, 100)])
    source.record([(crafted.RANGE, 100, 100, name, crafted.NESTED, 100)])
    task = (crafted.RANGE, 2000, 5000, name, crafted.NESTED, 101)
    source.record([task, *source.launch(3000, 50_000, 700, thread=101)], 101)
    source.save()
    assert device_times(Report("out")) == device_times(as_totals()) == wanted


@pytest.mark.parametrize(
    ("kind", "thread", "length", "steps"),
    [
        pytest.param(crafted.NESTED, 100, 2000, 5, id="recursion"),
        pytest.param(crafted.NESTED, 101, 4000, 5, id="threads"),
        pytest.param(crafted.FREE, 100, 4000, 10, id="pipeline"),
    ],
)
def test_steps_from_ranges_that_overlap(kind, thread, length, steps):
    source = crafted.Source()
    for start in range(10_000, 60_000, 10_000):
        for begin, ns, on in ((start, 6000, 100), (start + 3000, length, thread)):
            launch = source.launch(begin + 100, begin + 200, 500, thread=on)
            source.record([(crafted.RANGE, begin, ns, "step", kind, on), *launch], on)
    source.save()
    assert Report("out")["steps"]["count"] == steps


def test_recursion_counts_no_time_twice():
    source = crafted.Source()
    spans = [(1000, 9000), (2000, 5000), (3000, 1000), (20_000, 1000)]
    records = [(crafted.RANGE, *span, "solve", crafted.NESTED, 100) for span in spans]
    records += [(crafted.RANGE, *span, "request", crafted.FREE, 100) for span in spans]
    source.record(records + source.launch(3500, 50_000, 700))
    source.save()
    for report in (Report("out"), as_totals()):
        assert {
            row["name"]: (row["count"], row["total_ns"], row["device_ns"])
            for row in report["ranges"]
        } == {"solve": (4, 10_000, 700), "request": (4, 16_000, 700)}
    for results in ("out", "totals.gtap"):
        assert re.search(r"solve +4 +10.0 [uµ]s +4.00 [uµ]s", gputap("report", results).stdout)


def test_work_that_either_of_two_ranges_may_have_asked_for_is_unknown():
    source = crafted.Source()
    for thread, name in ((101, "one"), (102, "other")):
        records = source.launch(thread * 10, 2000, 1, thread=thread)
        source.record([*records, (crafted.RANGE, 3000, 5000, name, crafted.NESTED, thread)], thread)
    source.record(source.launch(4000, 50_000, 700, thread=103), 103)
    source.save()
    assert device_times(Report("out")) == device_times(as_totals()) == {"one": None, "other": None}


@pytest.mark.parametrize(
    ("scenario", "wanted", "said"),
    [
        (["helper_thread"], "bakward", "ranges are: backward, forward, both."),
        (["attributes", "return"], "float", "ranges are: net:float, "),
        (["helper_thread"], "forward:4", "No process had that many"),
        (["helper_thread"], "cudaProfilerApi", "did not call cudaProfilerStart"),
        (["random_payloads", 1], "step", "no range of any name"),
    ],
)
def test_a_capture_range_that_never_began_is_named(scenario, wanted, said):
    report = annotated(*scenario, options=["--capture-range", wanted])
    codes = ["all-filtered"] if scenario == ["helper_thread"] else ["no-gpu-api", "all-filtered"]
    assert f"The capture range {wanted} never began" in report.only(*codes)
    assert said in report.only(*codes) == as_totals().only(*codes)


def test_a_capture_range_in_another_process_than_the_kernels():
    options = ["--capture-range", "command"]
    report = annotated("round_a_command", SCENARIOS, "kernels", 3, options=options)
    assert "applies only to that process" in report.only("all-filtered")


def test_the_captured_range_has_its_device_time():
    report = annotated("helper_thread", options=["--capture-range", "backward"])
    assert device_times(report) == {"backward": kernel_times(report)["beta"]}
    holes, ranges = events("not_recorded"), events("range")
    assert holes
    assert ranges
    for inside in ranges:
        for hole in holes:
            assert hole["end_ns"] <= inside["start_ns"] or hole["start_ns"] >= inside["end_ns"]


def test_a_capture_range_that_began_and_had_no_kernel_is_not_called_misspelt():
    report = annotated("thread_leaves_ranges_open", options=["--capture-range", "left open:1"])
    assert "never began" not in report.only("all-filtered")


def test_a_forked_child_is_not_left_inside_its_parent_s_capture_range():
    report = annotated("ranges_open_at_a_fork", options=["--capture-range", "nested"])
    assert (report.kernels, device_times(report)["nested"]) == ({}, None)
    assert "applies only to that process" in report.only("all-filtered")


def test_a_capture_range_s_name_may_end_in_a_number():
    assert annotated("left_open", "gpu:1", options=["--capture-range", "gpu:1"]).kernels == {
        "beta": 1
    }


@pytest.mark.parametrize("line", ["{left}; sleep 0.5; {next}", "exec {left} {next}"])
def test_an_open_range_does_not_outlive_its_program(line):
    line = line.format(left=f"{NVTX_SCENARIOS} left_open first", next=f"{SCENARIOS} kernels 1")
    report = profile("sh", "-c", line, env=STUB)
    (left,) = events("range", "out")
    (later,) = (each for each in events("command", "out") if each.get("name") == "alpha")
    assert left["unfinished"]
    assert left["end_ns"] < later["call_start_ns"]
    assert device_times(report) == {"first": kernel_times(report)["beta"]}
