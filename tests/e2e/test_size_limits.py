"""--max-size, the flight recorder, and --max-total-size."""

import random
import subprocess
import time

import pytest

from harness import (
    SCENARIOS,
    STUB,
    Report,
    by_variable,
    environment,
    events,
    execute,
    gputap,
    printed_calls,
    result_files,
    scenario,
    server,
    wait_until,
)

CAP = 256 << 10
FAST = STUB | {"STUB_KERNEL_US": 0}
RING = ["--max-size", "256K", "--keep", "latest"]
RING_VARIABLES = {"GPUTAP_MAX_SIZE": "256K", "GPUTAP_KEEP": "latest"}


def size_of_results():
    return sum(path.stat().st_size for path in result_files())


def values_set():
    calls = [call for call in events("call") if call["name"] == "clSetKernelArg"]
    return [int(call["arguments"]["value"], 16) for call in calls if call["arguments"]["index"]]


def test_the_first_events_are_kept_and_the_rest_counted():
    whole = scenario("calls", 100_000, env=FAST, out="whole")
    report = scenario("calls", 100_000, env=FAST, options=["--max-size", "256K"])
    assert CAP * 0.9 < size_of_results() <= CAP
    assert report.kernels == {"beta": 1}
    assert sum(report.calls.values()) + report["dropped_records"] == sum(whole.calls.values())
    assert "max-size" in report.only("storage-full")


@pytest.mark.parametrize("writes", ["mapped", "plain"])
def test_the_latest_calls_are_kept_without_a_gap(writes):
    report = scenario("calls", 200_000, env=FAST, options=[*RING, "--writes", writes])
    assert CAP * 0.9 < size_of_results() <= CAP
    kept = values_set()
    assert len(kept) > 5000
    assert kept == [at % 1000 for at in range(1, 200_000, 2)][-len(kept) :]
    assert report["overwritten_records"] >= 200_000 - 2 * len(kept) - 1
    assert (report["commands"]["overwritten"], report["dropped_records"]) == (1, 0)
    report.only()


def test_names_and_counts_survive_many_wraps_and_a_kill():
    with server(env=by_variable() | FAST | RING_VARIABLES, status=-9) as run_kernels:
        run_kernels(50_000)
        run_kernels.process.kill()
    report = Report("out")
    assert report["commands"]["overwritten"] + report.kernels["beta"] == 50_000
    assert 1000 < report.kernels["beta"] < 10_000
    assert report.calls.keys() == {"clEnqueueNDRangeKernel", "clFinish"}
    assert "overwrote" in gputap("report", "out").stdout
    report.only()
    gputap("merge", "out", "-o", "merged.gtap")
    assert Report("merged.gtap") == report


@pytest.mark.threaded
@pytest.mark.parametrize("writes", ["mapped", "plain"])
def test_threads_share_a_flight_recorder(writes):
    report = scenario("threads", 1500, options=[*RING, "--writes", writes])
    commands = report["commands"]
    assert commands["overwritten"] > 0
    assert commands["overwritten"] + commands["timed"] == 8 * 1500 * 2
    report.only()


def test_a_flight_recorder_is_never_seen_damaged_alive_or_killed():
    chance = random.Random(6)
    for attempt in range(6):
        out = f"out{attempt}"
        env = environment(by_variable(out) | FAST | RING_VARIABLES)
        with subprocess.Popen([SCENARIOS, "calls", str(10**10)], env=env) as process:
            try:
                wait_until(lambda out=out: result_files(out) and Report(out)["overwritten_records"])
                Report(out).only("still-running")
                assert "file-damaged" not in gputap("merge", out, "-o", f"{out}.gtap").stderr
                assert "file-damaged" not in Report(f"{out}.gtap").codes
                time.sleep(chance.random() / 50)
            finally:
                process.kill()
        assert set(Report(out).codes) <= {"cut-short"}


def test_a_directory_stops_growing_at_its_total_size():
    env = by_variable() | FAST | {"GPUTAP_MAX_TOTAL_SIZE": "1M"}
    for _ in range(8):
        done = execute(SCENARIOS, "calls", 25_000, env=env)
        assert printed_calls(done.stdout)
        assert not done.stderr
    assert 0.95 < size_of_results() / (1 << 20) <= 1
    assert len(list(result_files()[0].parent.glob("*.unwritten"))) == 1
    assert set(Report("out").codes) == {"storage-full"}
    assert all("max-total-size" in each["message"] for each in Report("out")["diagnoses"])


@pytest.mark.parametrize("text", ["100", "255K", "1X", "-1M", "M", "1,5G"])
def test_a_bad_size(text):
    assert "not a size of 256K or more" in gputap("env", f"--max-size={text}", status=2).stderr
