"""export --format kineto, as the real Holistic Trace Analysis reads it."""

import collections
import json
import re
from pathlib import Path

import pytest

import crafted
from harness import SCENARIOS, SOURCE, Report, follow, gputap, mode_of
from kineto import STEPS, read_with_hta, write_job, write_late_rank, write_rank
from traces import RECORDINGS

COPIES = {"Memcpy HtoD": "host_to_device", "Memcpy DtoH": "device_to_host", "Memset": "fill"}


def export(*arguments, to="traces/", **options):
    return gputap("export", *arguments, "--format", "kineto", "-o", to, **options)


def own_name(name):
    return re.sub(r"^(compute:\n|ncclKernel: )", "", name)


def assert_same_totals(analysis, *inputs):
    """For each name, rounding may take half a microsecond from each rank."""
    report, ranks = Report(*inputs), len(analysis["ranks"])
    ours, theirs = collections.Counter(), collections.Counter()
    for row in report["kernels"] + report["transfers"]:
        kind = row.get("kind")
        ours[row.get("name", kind if kind in COPIES.values() else "other")] += row["total_ns"]
    for row in analysis["kernels"]:
        is_copy = row["kernel_type"] == "MEMORY"
        name = COPIES.get(row["name"], "other") if is_copy else own_name(row["name"])
        theirs[name] += 1000 * row["sum (us)"]
    assert theirs.keys() == ours.keys()
    for name, ns in ours.items():
        assert abs(theirs[name] - ns) <= 500 * ranks * (6 if name == "other" else 1), name
    count = sum(row["count"] for row in report["kernels"] + report["transfers"])
    assert sum(len(rank["launches"]) for rank in analysis["ranks"].values()) == count
    assert all(rank["queued"][0] == 0 for rank in analysis["ranks"].values())


@pytest.mark.uninstrumented
def test_every_analysis_agrees_with_the_report():
    write_job()
    Path("out").rename("results")
    follow("exports.md", "traces/")
    export("results", "--steps=2-3", to="some/")
    whole, some = read_with_hta("traces", "some").values()
    assert_same_totals(whole, "results")
    assert_same_totals(some, "results", "--steps=2-3")
    assert (whole["steps"], some["steps"]) == (list(range(1, STEPS + 1)), [2, 3])
    assert {own_name(row["name"])[:5]: row["kernel_type"] for row in whole["kernels"]} == {
        **dict.fromkeys(["tiny", "roadm", "gemm"], "COMPUTATION"),
        **dict.fromkeys(["ncclD", "cross"], "COMMUNICATION"),
        "Memcp": "MEMORY",
    }
    assert [row["comp_comm_overlap_pctg"] for row in whole["overlap"]] == [25, 25]
    for row in whole["time"]:
        compute = STEPS * (173 + 100 * (row["rank"] + 1)) + 7
        assert row["compute_time(us)"] == compute
        assert row["non_compute_time(us)"] == STEPS * 160
        idle = row["idle_time(us)"]
        assert idle == pytest.approx(9008 - 1030.3 - compute - STEPS * 160, abs=1)
    first = whole["ranks"]["0"]
    assert collections.Counter(first["steps"]) == dict.fromkeys(whole["steps"], 204) | {-1: 1}
    assert first["queued"] == [0, 202]
    assert {row["memory_bw_gbps"] for row in first["bandwidth"]} == {0, 5}
    waits = {row["idle_category"]: row["idle_time"] for row in first["idle"] if row["stream"] == 1}
    assert waits["host_wait"] == pytest.approx((STEPS - 1) * 380 + 2351, abs=STEPS)
    ranges = {row["name"]: row["sum (us)"] for row in whole["ranges"] if row["rank"] == 0}
    assert (ranges["step"], ranges["range: ProfilerStep"]) == (STEPS * 991, STEPS * 12)
    on_device = {row["name"]: row["sum (us)"] for row in whole["device_ranges"] if not row["rank"]}
    assert on_device == pytest.approx(
        {"range: ProfilerStep": STEPS * 173, "step": STEPS * (350 + 200)}, abs=STEPS
    )


@pytest.mark.uninstrumented
def test_real_recordings_have_the_same_totals():
    for rank in range(2):
        env = {"RANK": rank, "WORLD_SIZE": 2, "MASTER_PORT": 1}
        gputap("run", "-o", "pocl", SCENARIOS, "every_command", env=env)
    samples = ("1.0/counters", "1.0/cuda", "1.1/cuda", "1.1/collectives-clocks", "1.1/merged")
    inputs = ["pocl", *(SOURCE / f"tests/samples/{name}.gtap" for name in samples)]
    for number, path in enumerate(inputs):
        export(path, to=f"{number}/")
    for analysis, path in zip(read_with_hta(*range(len(inputs))).values(), inputs, strict=True):
        assert_same_totals(analysis, path)


@pytest.mark.uninstrumented
def test_operators_and_the_late_rank_of_a_cuda_job():
    write_late_rank()
    export("out")
    analysis = read_with_hta("traces")["traces"]
    assert_same_totals(analysis, "out")
    assert analysis["operators"]["stragglers"] == [1]
    assert {row["name"] for row in analysis["device_ranges"]} == {"forward", "NCCL:ncclAllReduce"}


@pytest.mark.parametrize("record", RECORDINGS)
def test_each_command_has_one_launch_before_it(record):
    record()
    export("out", to="trace.json")
    events = json.loads(Path("trace.json").read_text())["traceEvents"]
    assert all(type(each["ts"]) is type(each.get("dur", 0)) is int for each in events)
    calls = [each for each in events if each.get("cat") in ("cuda_runtime", "cuda_driver")]
    by_correlation = {each["args"]["correlation"]: each for each in calls}
    assert len(by_correlation) == len(calls)
    commands = [each for each in events if each["args"].get("stream", -1) > 0]
    report = Report("out")
    rows = report["kernels"] + report["transfers"]
    assert sum(each["args"]["duration_ns"] for each in commands) == sum(r["total_ns"] for r in rows)
    for command in commands:
        launch = by_correlation[command["args"]["correlation"]]
        assert launch["ts"] < command["ts"]
        assert launch["dur"] > 0


def test_only_a_wait_for_all_work_is_marked():
    source = crafted.Source()
    source.describe((crafted.FUNCTION, 2, "finish", "", crafted.WAITS))
    records = source.launch(0, 5000, 5000) + source.launch(2000, 5000, 50_000, queue=2)
    records += [(crafted.FIRST_CALL + 2, start, 30_000, 0) for start in (4000, 40_000)]
    source.record(records)
    events = json.loads(export(source.save(), to="-").stdout)["traceEvents"]
    waits = [(each["name"], each["ts"] % 1000) for each in events if each.get("dur") == 30]
    assert waits == [("finish", 4), ("cudaDeviceSynchronize", 40), ("Context Sync", 40)]


def ranks_in(directory):
    traces = {path.name: json.loads(path.read_text()) for path in Path(directory).glob("rank-*")}
    return {name: trace["distributedInfo"] for name, trace in traces.items()}


def test_ranks_never_share_a_trace():
    write_job()
    assert "-o DIR/" in export("out", to="one.json", status=1).stderr
    assert not Path("one.json").exists()
    alone = export("out", "--process=rank:1", to="-")
    assert (alone.stderr, export("out").stderr) == ("", "")
    assert alone.stdout == Path("traces/rank-1.json").read_text()
    assert ranks_in("traces") == {f"rank-{at}.json": {"rank": at, "world_size": 2} for at in (0, 1)}


def test_what_would_be_misread_is_told():
    write_rank(1).chmod(0o600)
    idle = crafted.Source(200, rank=0)
    idle.record([crafted.plain_call(0, 10)])
    assert "no trace was written" in export(idle.save(), status=1).stderr
    for pid in (300, 301):
        source = crafted.Source(pid)
        source.record(source.launch(0, 10, 10) + source.launch(20, 30, 10)[:2])
        source.save()
    Path("traces/old.json").touch()
    said = export("out", to="traces").stderr
    assert ranks_in("traces").keys() == {"rank-1.json", "rank-2.json", "rank-3.json"}
    assert mode_of("traces/rank-1.json") == 0o600
    for words in ("and so no trace: 1", "301 on node has no rank", "for idle", "traces: old.json"):
        assert words in said
    assert "the work of 2 processes" in export("out", "--process=30?", to="both.json").stderr
