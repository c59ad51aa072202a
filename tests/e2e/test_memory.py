"""Peaks of memory, and which devices are one."""

import json
import random
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import crafted
from cuda_harness import NVTX_SCENARIOS, cuda_scenario, needs_toolkit, run_script
from harness import SCENARIOS, STUB, Report, as_totals, events, gputap, profile, scenario
from hsa_harness import hsa_scenario

MIB, RIG = 1 << 20, 1 << 16
TWINS = {"POCL_DEVICES": "pthread pthread", "POCL_MAX_PTHREAD_COUNT": 2}


def peaks(report):
    (process,) = report["processes"]
    return process["peak_bytes"]


def peaks_by_device(report):
    return [each["process_peak_bytes"] for each in report["devices"] if each["process_peak_bytes"]]


@pytest.mark.parametrize("options", [[], ["--device-only"]])
def test_a_buffer_lives_until_it_is_destroyed(options):
    report = scenario("temporaries", 16, options=options)
    assert peaks(report)["device"] == RIG + 16 * MIB
    # The driver may still be destroying the last one when the program ends.
    assert len(events("free")) >= 16


def test_what_a_creation_uploads_is_shown_and_is_no_command():
    report = scenario("temporaries", 3)
    assert "while creating 3 buffers or images: 3.00 MiB" in report.text
    assert (report["transfers"], report["commands"]["submitted"]) == ([], 4)
    assert [each["uploaded_bytes"] for each in events("allocation")] == [0, MIB, MIB, MIB]
    for (process,) in (report["processes"], as_totals()["processes"]):
        assert (process["uploads_at_creation"], process["uploaded_bytes"]) == (3, 3 * MIB)


def test_shared_memory_lives_until_its_free_has_run():
    assert peaks(scenario("enqueued_frees", 5))["shared"] == 5 * MIB
    assert [each["in_use_bytes"] for each in events("free") if each["space"] == "shared"][-1] == 0


def test_each_byte_counts_once_and_where_it_lies():
    report = scenario("kinds_of_memory")
    assert peaks(report) == {"device": RIG + 4096 + 800, "shared": MIB, "host": 30000}
    assert report["processes"][0]["uploaded_bytes"] == 800


def test_buffers_over_the_same_bytes_count_them_once():
    chance = random.Random(1)
    starts = [chance.randrange(50_000) for _ in range(100)]
    spans = [(start, start + chance.choice([1, 64, 999, 8192])) for start in starts]
    spans += spans[:5]

    def covered(some):
        return len({byte for span in some for byte in range(*span)})

    report = scenario("overlapping_buffers", *(edge for span in spans for edge in span))
    assert peaks(report)["host"] == covered(spans)
    rising, falling = (
        [each["in_use_bytes"] for each in events(kind) if each["space"] == "host"]
        for kind in ("allocation", "free")
    )
    assert rising == [covered(spans[: at + 1]) for at in range(len(spans))]
    assert falling == [covered(spans[at + 1 :]) for at in range(len(spans))]


def test_a_copy_goes_from_where_its_source_lies_to_where_its_target_does():
    scenario("copies_between_places")
    assert {each["bytes"]: each["kind"] for each in events("command")} == {
        **dict.fromkeys([1, 4, 8], "host_to_device"),
        **dict.fromkeys([2, 6, 12], "device_to_host"),
        3: "host_to_host",
        5: "device_to_device",
    }


def test_a_driver_that_does_not_say_when_it_destroys():
    scenario("kernels", 1, env=STUB)
    assert [each["in_use_bytes"] for each in events("free")] == [0]


def use_two_devices(kind):
    line = f'"$0" devices {kind} 2; "$0" devices {kind} 2 1; "$0" devices {kind} 1'
    report = profile("sh", "-ec", line, SCENARIOS, env=TWINS)
    assert sorted(Report("out", "--by", "device").counts("transfers", "group").values()) == [2, 4]
    return report


def test_sub_devices_stay_apart_and_each_stays_whole():
    assert [each["commands"] for each in use_two_devices("split")["devices"]] == [0, 0, 4, 2]


def test_devices_of_one_name_stay_apart_and_each_stays_whole():
    report = use_two_devices("whole")
    for each in (report, as_totals()):
        used = [(row["commands"], row["process_peak_bytes"]) for row in each["devices"]]
        assert used == [(2, MIB), (4, 2 * MIB)]
    assert report["processes"][1]["peak_bytes"]["device"] == 2 * MIB
    assert "2.00 MiB on the fullest device" in report.text
    gputap("export", "out", "--format", "sqlite", "-o", "out.db")
    query = "SELECT max(in_use_bytes) FROM allocations GROUP BY device_id ORDER BY 1"
    with closing(sqlite3.connect("out.db")) as database:
        assert database.execute(query).fetchall() == [(MIB,), (2 * MIB,)]
    gputap("export", "out", "--format", "chrome", "-o", "out.json")
    samples = json.loads(Path("out.json").read_text())["traceEvents"]
    assert len({each["name"] for each in samples if each["ph"] == "C"}) == 2


@pytest.mark.parametrize(
    ("first", "second", "count"),
    [
        (("A", "u1", "p1"), ("A", "u1", "p1"), 1),
        (("A", "u1", "p1"), ("B", "other", "p1"), 1),
        (("A", "u1", None), ("B", "u1", "p1"), 1),
        (("A", "u1", "p1"), ("A", "u2", "p1"), 2),
        (("A", "u1", "p1"), ("A", "u1", "p2"), 2),
        (("A", None, None), ("B", None, None), 2),
    ],
)
def test_which_descriptions_are_of_one_device(first, second, count):
    for pid, (platform, uuid, address) in enumerate((first, second, second, first), 1):
        source = crafted.Source(pid)
        device = (crafted.DEVICE, 2, 2, "gpu", None, None, None, uuid, address)
        source.describe((crafted.PLATFORM, 2, platform), device)
        source.save()
    assert [each["name"] for each in Report("out")["devices"]].count("gpu") == count


def test_hsa_has_a_peak_for_each_gpu():
    report = hsa_scenario("fills_each_gpu", env={"STUB_GPUS": 2})
    assert peaks_by_device(report) == peaks_by_device(as_totals()) == [MIB, 2 * MIB]
    assert peaks(report)["device"] == 2 * MIB


@needs_toolkit
def test_cuda_has_a_peak_for_each_gpu():
    words = [f"{device}:{device}:{device + 1}:750" for device in range(9)]
    report = cuda_scenario("memory_records", *words, env={"STUB_DEVICES": 9})
    assert peaks_by_device(report) == [750 * MIB] * 9
    assert peaks(report)["device"] == 750 * MIB
    assert "750 MiB on #7, and no more on the other 1." in report.text


@needs_toolkit
@pytest.mark.parametrize("seed", range(4))
def test_cuda_s_records_may_come_in_any_order(seed):
    chance = random.Random(seed)
    live, words, levels = {}, [], []
    for time in range(200):
        address = chance.randint(1, 6)
        size = -live.pop(address) if address in live else chance.randint(1, 999)
        live |= {address: size} if size > 0 else {}
        words.append(f"{time}:0:{address}:{size}")
        levels.append(sum(live.values()) * MIB)
    chance.shuffle(words)
    assert peaks(cuda_scenario("memory_records", *words))["device"] == max(levels)
    lines = map(json.loads, gputap("events", "out").stdout.splitlines())
    assert [each["in_use_bytes"] for each in lines if "in_use_bytes" in each] == levels


@needs_toolkit
def test_opencl_memory_that_is_only_held_during_a_region_counts():
    report = profile(NVTX_SCENARIOS, "helper_thread", options=["--capture-range=backward"])
    assert (peaks(report)["device"], report["processes"][0]["allocations"]) == (RIG, 0)


@needs_toolkit
@pytest.mark.parametrize("rest", ["", "sleep:150"], ids=["heard-late", "heard-in-time"])
@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("hold:80 | push:step launch:a pop", [80]),
        ("hold:80 hold:500 release:500 | push:step launch:a pop | hold:600", [80]),
        ("hold:10 hold:20:1 | push:step hold:1 launch:a release:1 pop | release:10", [11, 20]),
        ("push:step launch:a pop | hold:7 | push:step launch:a pop | release:7 hold:9", [7]),
    ],
)
def test_so_does_cuda_memory_and_no_other(words, expected, rest):
    report = run_script(
        words.replace(" ", " sleep:1 ").replace("|", rest),
        options=["--capture-range=step"],
        env={"STUB_DEVICES": 2},
    )
    for each in (report, as_totals()):
        assert peaks_by_device(each) == [mib * MIB for mib in expected]
