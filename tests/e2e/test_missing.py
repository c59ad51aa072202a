"""Time that was not recorded is never idle, and causes no finding. A report's filters change
neither."""

import json
import time

import pytest

import crafted
from harness import GPUTAP, SCENARIOS, STUB, Report, execute, gputap, profile, server

MS = 1_000_000
PARTS = ("kernels_ns", "communication_ns", "transfers_ns", "idle_ns", "not_recorded_ns")
ABOUT_PACE = {"idle-gaps", "tiny-kernels", "wait-after-launch", "no-overlap", "imbalance"}


def findings(report):
    return {finding["code"] for finding in report["findings"]}


def time_of(report):
    assert report["time"]["wall_ns"] == sum(report["time"][part] for part in PARTS)
    return report["time"]


def back_to_back(source, first, count):
    """Kernels of 20 ms that leave the device no gap."""
    return [
        record
        for at in range(first, first + count)
        for record in source.launch(at * 20 * MS, at * 20 * MS, 20 * MS, kernel=1 + at % 2)
    ]


@pytest.mark.parametrize(
    "flags", ["--kernels alpha", "--from 100ms --to 150ms", "--to 1ms", "--process 101"]
)
def test_a_filter_of_a_report_changes_only_its_rows(flags):
    for pid in (100, 101):
        source = crafted.Source(pid, kernels=("alpha", "beta"), rank=pid - 100, ranks=2)
        source.record(back_to_back(source, 0, 20))
        source.save()
    whole, filtered = Report("out"), Report("out", *flags.split())
    assert 0 < sum(filtered.kernels.values()) < 40
    assert time_of(whole)["idle_ns"] == whole["time"]["not_recorded_ns"] == 0
    for field in ("time", "steps", "findings", "diagnoses", "devices", "active_ns", "processes"):
        assert filtered[field] == whole[field]
    assert "those of the whole profile" in gputap("report", "out", *flags.split()).stdout


def test_a_pause_lasts_until_later_work_starts():
    source = crafted.Source(kernels=("alpha", "beta"), minor=1)
    pause = (crafted.PAUSE, 230 * MS, 470 * MS, 1, 0, 1)
    records = [*back_to_back(source, 0, 10), pause, *back_to_back(source, 40, 10)]
    source.record([(crafted.PAUSE, 230 * MS, 0, 1, 0, 0), *records])
    report = Report(source.save())
    assert (time_of(report)["idle_ns"], report["time"]["not_recorded_ns"]) == (30 * MS, 570 * MS)
    assert not findings(report)
    assert (report["steps"]["count"], report["steps"]["slow"]) == (9, [])
    assert report["devices"][0]["busy_share"] is None
    assert report["processes"][0]["missing"] == ["paused"]
    assert "Not everything was recorded (paused)" in gputap("report", "out").stdout
    assert "not every command was recorded (paused)" in gputap("diff", "out", "out").stdout
    gputap("merge", "out", "--totals", "-o", "totals.gtap")
    reduced = Report("totals.gtap")
    assert reduced["devices"][0]["busy_share"] is None
    assert reduced["processes"][0]["missing"] == ["paused"]
    assert "was recorded (paused)" in gputap("report", "totals.gtap").stdout
    assert "was recorded (paused)" in gputap("report", "out", "--format", "csv").stderr


def test_a_real_gap_beside_a_pause_is_still_found():
    source = crafted.Source(kernels=("alpha", "beta"), minor=1)
    source.record([*back_to_back(source, 0, 4), *back_to_back(source, 10, 4)])
    source.record([(crafted.PAUSE, 280 * MS, 120 * MS, 1, 0, 1), *back_to_back(source, 20, 4)])
    (finding,) = Report(source.save())["findings"]
    assert (finding["code"], finding["saving_ns"]) == (
        "idle-gaps",
        pytest.approx(120 * MS, rel=0.001),
    )


def test_a_period_with_a_hole_in_every_turn_gives_no_steps():
    source = crafted.Source(kernels=("alpha", "beta"), minor=1)
    for turn in range(10):
        hole = (crafted.PAUSE, (turn * 200 + 45) * MS, 150 * MS, turn, 2, 1)
        source.record([*back_to_back(source, 10 * turn, 2), hole])
    assert Report(source.save())["steps"] is None


def test_what_is_recorded_inside_a_hole_causes_no_finding_and_no_device_time():
    """After --launch-count, transfers and ranges are still recorded."""
    source = crafted.Source(kernels=("alpha", "beta"), minor=1)
    ranges = [
        (crafted.RANGE, 0, 40 * MS, "early", 1, 100),
        (crafted.RANGE, 0, 900 * MS, "all", 1, 100),
    ]
    copies = [
        source.launch((100 + at) * MS, (100 + at) * MS, MS, kind=2, bytes=8) for at in range(300)
    ]
    source.record([*back_to_back(source, 0, 2), (crafted.PAUSE, 50 * MS, 0, 1, 3, 0), *ranges])
    source.record([record for copy in copies for record in copy])
    report = Report(source.save())
    assert not findings(report)
    assert {row["name"]: row["device_ns"] for row in report["ranges"]} == {
        "early": 40 * MS,
        "all": None,
    }
    gputap("merge", "out", "--totals", "-o", "totals.gtap")
    assert Report("totals.gtap")["ranges"] == report["ranges"]


def test_a_build_explains_a_gap_though_its_call_was_filtered_out():
    source = crafted.Source(kernels=("alpha", "beta"))
    source.describe((crafted.SETTING, "device-only", "yes"))
    build = (crafted.BUILD, 50 * MS, 140 * MS, 1, 1, 0)
    source.record([*back_to_back(source, 0, 2), build, *back_to_back(source, 10, 2)])
    report = Report(source.save())
    assert report["time"]["compiling_ns"] == 140 * MS
    assert report["critical_path"]["steady"]["compiling_ns"] == 140 * MS


@pytest.mark.parametrize("run", ["run{}", "manual"])
def test_the_time_between_runs_is_not_idle(run):
    for pid, first in ((100, 0), (101, 50)):
        source = crafted.Source(pid, kernels=("alpha", "beta"), run=run.format(pid))
        source.record(back_to_back(source, first, 10))
        source.save()
    report = Report("out", "--run", "all")
    assert (time_of(report)["idle_ns"], report["time"]["not_recorded_ns"]) == (0, 800 * MS)
    assert report["time"]["between_runs_ns"] == 800 * MS
    assert (report["active_ns"], report["devices"][0]["busy_share"]) == (400 * MS, 1)
    assert not findings(report)
    assert "800 ms passed between the runs" in gputap("report", "out", "--run", "all").stdout


def diff_of(before, after, status):
    """Each side is its count of kernels, and the option that left the others out."""
    for name, (count, option) in (("before", before), ("after", after)):
        source = crafted.Source(kernels=("alpha", "beta"), minor=1)
        records = back_to_back(source, 0, count)
        if option:
            source.describe((crafted.SETTING, option, "1"))
            reason = 1 if option == "duration" else 3
            records.append((crafted.PAUSE, count * 20 * MS, 0, 1, reason, 0))
        source.record(records)
        source.save(name)
    flags = ["--fail-above", "5", "--format", "json"]
    return json.loads(gputap("diff", "before", "after", *flags, status=status).stdout)


@pytest.mark.parametrize(
    ("before", "after"),
    [("launch-count", None), ("launch-count", "launch-skip"), ("duration", "duration")],
)
def test_diff_takes_nothing_that_was_left_out_for_a_change(before, after):
    diff = diff_of((1, before), (20, after), status=0)
    verdicts = {row["name"]: row["verdict"] for row in diff["kernels"] + diff["overall"]}
    assert verdicts.pop("alpha") == "same"
    assert set(verdicts.values()) == {"unknown"}
    (step,) = (row for row in diff["overall"] if row["name"] == "median step")
    assert step["total_ns"]["before"] is None
    assert {row["total_ns"]["change"] for row in diff["kernels"]} == {None}
    assert any("only medians are compared" in warning for warning in diff["warnings"])


def test_diff_compares_the_totals_of_runs_with_the_same_filter():
    diff = diff_of((1, "launch-skip"), (20, "launch-skip"), status=1)
    assert {row["name"]: row["verdict"] for row in diff["kernels"]} == {
        "alpha": "slower",
        "beta": "new",
    }


def test_a_kernel_that_never_finished_is_not_idle_time():
    source = crafted.Source(closed=False)
    unfinished = source.launch(30, 40, 10)[:2]
    source.record([*source.launch(0, 0, 20), *unfinished, crafted.plain_call(1000, 30)])
    report = Report(source.save())
    assert (time_of(report)["idle_ns"], report["time"]["not_recorded_ns"]) == (10, 1000)


def test_a_step_that_a_crash_cut_short_is_not_counted():
    source = crafted.Source(minor=1, closed=False)
    for step, start in enumerate(range(0, 4000, 1000), 1):
        ended = [(crafted.RANGE, start, 900, "step", crafted.NESTED, 100, step)] * (step < 4)
        begun = (crafted.RANGE_BEGIN, start, 0, step, "step", crafted.NESTED)
        source.record([begun, *source.launch(start + 10, start + 20, 500), *ended])
    assert Report(source.save())["steps"]["count"] == 3


def test_lost_chunks_leave_no_time_known_to_be_idle():
    source = crafted.Source(kernels=("alpha", "beta"))
    for first in (0, 10, 20):
        source.record(back_to_back(source, first, 10))
    source.chunks[2] = bytes(len(source.chunks[2]))
    report = Report(source.save())
    assert (time_of(report)["idle_ns"], report["time"]["not_recorded_ns"]) == (0, 200 * MS)
    assert not findings(report)
    assert report["processes"][0]["missing"] == ["damaged"]


@pytest.mark.parametrize(
    ("options", "missing"),
    [
        ("--kernels beta", "filtered_commands"),
        ("--exclude-kernels alpha", "filtered_commands"),
        ("--launch-skip 40 --launch-count 5", "launch_count"),
        ("--duration 150ms", "time_window"),
    ],
)
def test_a_filter_at_recording_makes_no_idle_time(options, missing):
    """Without the filter, the device is busy for 95% of the time."""
    slow_kernels = STUB | {"STUB_KERNEL_US": 20_000}
    report = profile(SCENARIOS, "bursts", options=options.split(), env=slow_kernels)
    assert report["processes"][0]["missing"] == [missing]
    assert report["commands"]["filtered"]
    assert time_of(report)["not_recorded_ns"] >= 19 * MS * report["commands"]["filtered"]
    assert not findings(report) & ABOUT_PACE


def test_a_pause_from_outside_makes_no_idle_time():
    with server(GPUTAP, "run", "-q", "-o", "out") as run_kernels:
        run_kernels(1)
        gputap("pause", "out")
        run_kernels(1)
        time.sleep(0.3)
        gputap("resume", "out")
        run_kernels(1)
    report = Report("out")
    assert report["processes"][0]["missing"] == ["paused"]
    assert time_of(report)["not_recorded_ns"] >= 300 * MS


def test_what_follows_a_cap_is_not_recorded():
    loops = SCENARIOS.with_name("loops")
    record = [GPUTAP, "run", "-q", "-o", "out", "--max-size", "256K"]
    execute(*record, loops, "launch_loop", 20_000, env=STUB | {"STUB_KERNEL_US": 5})
    report = Report("out")
    assert "dropped" in report["processes"][0]["missing"]
    lost_launches = 20_000 - report["commands"]["submitted"]
    assert time_of(report)["not_recorded_ns"] >= 5000 * lost_launches > 0
    assert "leaked-objects" not in findings(report)
