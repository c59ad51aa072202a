"""CUDA work as CUPTI really reports it: late, out of order, in graphs, batches and contexts."""

import random
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from cuda_harness import (
    CUDA_SCENARIOS,
    DIRECTORY,
    cuda_scenario,
    driver,
    needs_toolkit,
    release,
    run_script,
)
from harness import Report, as_totals, events, execute, gputap, named
from traces import exported

pytestmark = needs_toolkit

WORK_NS = 100_000
TO_DEVICE, TO_HOST, WITHIN_DEVICE, TO_PEER = 1, 2, 8, 10
PAGEABLE, PINNED = 1, 2


def query(sql):
    with closing(sqlite3.connect(exported("sqlite"))) as database:
        return database.execute(sql).fetchall()


def test_a_record_that_comes_after_the_ring_has_gone_round_keeps_its_launch():
    report = run_script("launch:hangs copy:1 launch:tiny:66000 finish", options=["--no-lines"])
    assert report.kernels == {"hangs": 1, "tiny": 66_000}
    assert report["commands"]["submitted"] == 66_002
    assert query("SELECT count(*) FROM kernels WHERE waited_ns IS NULL") == [(0,)]
    assert query("SELECT call FROM transfers") == [("cudaMemcpy",)]
    assert not report["limits_passed"]
    report.only()


@pytest.mark.threaded
@pytest.mark.parametrize("seed", range(1, 7))
def test_any_order_of_buffers_gives_the_same_profile(seed):
    chance = random.Random(seed)
    words, launched = [], Counter()
    for thread in range(3):
        words += ["(", f"push:r{thread}"]
        for _ in range(8):
            count = chance.randrange(1, 400)
            launched[f"r{thread}"] += count
            verb = chance.choice(["launch", "by-driver", "operator"])
            words += [f"{verb}:tiny:{count}", f"sleep:{chance.randrange(20)}"]
        words += ["pop", ")"]
    version = ["12.8", "13.0.1", "13.3.1"][seed % 3]
    env = release(version) | {"STUB_SEED": seed, "STUB_FAULT": "own-ids" * (seed % 2)}
    report = run_script(" ".join(words), env=env, options=["--calls=*"] * (seed > 4))
    assert report["commands"]["submitted"] == report["commands"]["timed"] == launched.total()
    assert {row["name"]: row["device_ns"] // 100 for row in report["ranges"]} == launched
    assert sum(row["launches"] for row in report["lines"] if row["file"]) == launched.total()
    report.only()


@pytest.mark.parametrize("fault", ["", "own-ids"])
@pytest.mark.parametrize(
    ("word", "waits"),
    [
        (f"copy:{TO_DEVICE}", 1),
        (f"copy:{TO_HOST}", 1),
        (f"copy:{WITHIN_DEVICE}", 0),
        (f"copy:{TO_PEER}", 0),
        (f"read-async:{PAGEABLE}", 1),
        (f"read-async:{PINNED}", 0),
    ],
)
def test_only_a_copy_that_blocks_is_a_wait(word, waits, fault):
    report = run_script(f"launch:a {word}", env={"STUB_FAULT": fault})
    assert sum(row["waits"] for row in report["lines"]) == waits
    assert (report["time"]["host_waiting_ns"] >= WORK_NS) == waits
    assert query("SELECT duration_ns >= 100000, thread = pid FROM waits") == [(1, 1)] * waits


def test_a_batch_says_how_many_copies_each_command_stands_for():
    report = run_script("batch:30:1")
    assert (report["transfers"][0]["count"], report["transfers"][0]["bytes"]) == (2, 31_000)
    assert [each.get("copies") for each in events("command")] == [30, None]
    assert query("SELECT copies FROM transfers") == [(30,), (None,)]


def test_streams_of_different_contexts_are_different_queues():
    run_script("launch:a context:2:0 launch:b context:1:0 launch:c")
    a, b, c = (each["queue"] for each in events("command"))
    assert a == c != b


def test_instances_of_one_gpu_are_devices_of_their_own():
    report = run_script(
        "launch:a context:2:1 launch:b:2", env={"STUB_FAULT": "mig", "STUB_DEVICES": 2}
    )
    assert [(each["commands"], each["compute_units"]) for each in report["devices"]] == [
        (1, 16),
        (2, 16),
    ]


@pytest.mark.parametrize(
    ("pool", "peak", "held", "is_advised"),
    [(0, 1 << 20, None, True), (1, 1 << 20, 32 << 20, False), (2, 0, None, False)],
    ids=["none", "own", "imported"],
)
def test_memory_from_a_pool(pool, peak, held, is_advised):
    report = run_script(f"allocate:{pool}:30")
    for (process,) in (report["processes"], as_totals()["processes"]):
        assert (process["peak_bytes"]["device"], process["largest_pool_bytes"]) == (peak, held)
    assert ("allocation-in-loop" in named(report["findings"], "code")) == is_advised
    assert ("largest memory pool held 32" in report.text) == bool(held)


def test_what_streams_and_the_host_wait_for():
    run_script(
        "launch:a:1:3 record:160:3 after:160:4 launch:b:1:4 record:176:0 launch:c launch:d:1:8 "
        "await-event:176 await-stream:4 await-stream:0 await-own-stream await"
    )
    queues = {each["name"]: each["queue"] for each in events("command")}
    assert [(each["signal"], each["queue"]) for each in events("other_signal")] == [
        ("0xa0", queues["a"]),
        ("0xb0", queues["c"]),
    ]
    (dependency,) = events("dependency")
    assert (dependency["queue"], dependency["handles"]) == (queues["b"], ["0xa0"])
    waited = [
        (each.get("handles"), each.get("queue"), each.get("device_id")) for each in events("wait")
    ]
    assert waited == [
        (["0xb0"], None, None),
        (None, queues["b"], None),
        (None, queues["c"], None),
        (None, queues["d"], None),
        (None, None, 0),
    ]


def test_a_wait_for_a_stream_of_another_device():
    run_script(
        "await-stream:15 launch:a:1:15 context:2:1 await-stream:15 await", env={"STUB_DEVICES": 2}
    )
    queue = events("command")[0]["queue"]
    waited = [(each.get("queue"), each.get("device_id")) for each in events("wait")]
    assert waited == [(queue, None), (queue, None), (None, 1)]


def test_events_in_a_capture_are_no_dependency_of_a_stream():
    run_script("launch:a capture record:160:3 after:160:4 end-capture")
    assert (events("dependency"), events("other_signal")[0].get("queue")) == ([], None)


GRAPH = (
    "capture push:step push:attention launch:q by-driver:k pop push:mlp push:mlp launch:m pop copy:2 pop pop "
    "launch:rest end-capture instantiate"
)


@pytest.mark.parametrize("options", [[], ["--capture-range=cudaProfilerApi"]])
def test_a_graph_s_work_keeps_the_line_and_ranges_of_its_capture(options):
    report = run_script(
        f"{GRAPH} start push:step replay:2 pop push:other replay pop", options=options
    )
    for each in (report, as_totals()):
        assert {row["name"]: row["device_ns"] // WORK_NS for row in each["ranges"]} == {
            "step": 2 * 5 + 4,
            "attention": 3 * 2,
            "mlp": 3 * 2,
            "other": 5,
        }
    found = {
        (each.get("name"), each.get("captured_in"), each["site"].split()[0], each["call"])
        for each in events("command")
    }
    assert found == {
        ("q", "attention", "launch", "cuGraphLaunch"),
        ("k", "attention", "launch_by_driver", "cuGraphLaunch"),
        ("m", "mlp", "launch", "cuGraphLaunch"),
        (None, "mlp", "copy", "cuGraphLaunch"),
        ("rest", None, "launch", "cuGraphLaunch"),
    }
    assert not any(row["waits"] for row in report["lines"])
    unseen = named(report["ranges"])["mlp"]
    assert (unseen["count"], unseen["min_ns"] is None) == ((0, True) if options else (2, False))
    gputap("merge", "out", "-o", "merged.gtap")
    assert Report("merged.gtap")["ranges"] == report["ranges"]


def test_a_graph_that_the_device_may_launch_is_known_to_be_missing():
    report = run_script("capture launch:n end-capture instantiate:4 launch:a sleep:50 launch:a")
    assert "launched from the GPU" in report.only("records-dropped")
    assert report["time"]["idle_ns"] == 0


def test_work_is_collected_before_its_context_ends():
    assert run_script("launch:a:3 reset end:_exit").kernels == {"a": 3}


def test_cupti_s_own_messages_are_shown_once():
    report = run_script("launch:a notice:slow.:3 notice:first:2 notice:first:2 notice::2 launch:a")
    said = report.only("cupti-unavailable")
    assert said.count("CUPTI_ERROR_MIG_DEVICE_NOT_SUPPORTED: first") == 1
    assert "and then CUPTI_ERROR_MIG_DEVICE_NOT_SUPPORTED\n" in said
    assert "warning: CUPTI_ERROR_MIG_DEVICE_NOT_SUPPORTED: slow." in " ".join(
        report.done.stderr.split()
    )
    assert report.kernels == {"a": 2}


def test_a_warning_is_no_diagnosis():
    run_script("launch:a notice:slow:3").only()


def test_after_a_fatal_error_the_rest_is_not_recorded():
    report = run_script(
        "launch:a until:flushed notice:why:1 sleep:50 push:r launch:b pop end:_exit"
    )
    said = report.only("cupti-unavailable")
    assert "why. It then shut itself down" in said
    assert "into the run to its end" in said
    assert [each["reason"] for each in events("not_recorded")] == ["runtime_failed"]
    assert (report.kernels, report["ranges"][0]["device_ns"]) == ({"a": 1}, None)


def totals_of(report):
    rows = report["kernels"] + report["transfers"]
    return sorted((row.get("name") or row["kind"], row["count"], row["total_ns"]) for row in rows)


def test_raw_buffers_that_the_gpu_check_saves_can_be_replayed():
    floor = {
        "CUDA_INJECTION64_PATH": DIRECTORY / "libcupti_floor.so",
        "FLOOR_CUPTI": "libcupti.so.13",
        "FLOOR_SAVE": "saved",
    }
    execute(CUDA_SCENARIOS, "every_command", env=driver(**floor))
    replayed = cuda_scenario("replay", "saved", out="replayed")
    assert totals_of(replayed) == totals_of(cuda_scenario("every_command"))
    assert replayed["processes"][0]["peak_bytes"]["device"] == 1 << 20
