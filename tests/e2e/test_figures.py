"""A figure is true of what its label says, and a cause rests on what was seen."""

import re
import tempfile

import pytest

import crafted
from harness import (
    SCENARIOS,
    STUB,
    Report,
    by_variable,
    compile_c,
    events,
    execute,
    gputap,
    in_namespaces,
    named,
    needs_root,
    scenario,
    started,
    wait_until,
)

MS = 10**6
WALL_CLOCK_30_S_BEHIND = """
#define _GNU_SOURCE
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>
int clock_gettime(clockid_t clock, struct timespec *now) {
  int status = (int)syscall(SYS_clock_gettime, clock, now);
  now->tv_sec -= clock == CLOCK_REALTIME ? 30 : 0;
  return status;
}
"""


def headline(*inputs):
    text = gputap("report", *inputs, env={"COLUMNS": 300}).stdout
    return re.search(r"\d process recorded over .*", text)[0]


def idle_gaps(source, records):
    source.record(records)
    return named(Report(source.save())["findings"], "code")["idle-gaps"]


def test_the_headline_s_share_is_of_the_time_that_it_names():
    source = crafted.Source(minor=1)
    source.record([crafted.plain_call(0, 5), *source.launch(989 * MS, 990 * MS, 10 * MS)])
    assert headline(source.save()).endswith("over 1.00 s; devices were busy 1.0% of the time")
    assert Report("out")["devices"][0]["busy_share"] == 1


def test_the_headline_claims_nothing_of_time_that_was_not_recorded():
    source = crafted.Source(minor=1)
    paused = (crafted.PAUSE, 0, 900 * MS, 1, 0, 1)
    source.record([paused, *source.launch(989 * MS, 990 * MS, 10 * MS)])
    assert headline(source.save()).endswith(
        "busy 100.0% of the 10.0 ms from the first recorded command to the last"
    )


def test_a_barrier_that_waits_is_no_work():
    source = crafted.Source(minor=1)
    barrier = source.launch(0, 10, 900 * MS, kernel=None, kind=crafted.BARRIER)
    source.record(barrier + source.launch(20, 900 * MS, 100 * MS))
    gputap("merge", source.save(), "--totals", "-o", "totals.gtap")
    assert headline("out").endswith("busy 10.0% of the time")
    assert headline("totals.gtap") == headline("out")


def has_imbalance(*processes, run=None):
    """Each process is its rank and its milliseconds of work. By default they are one run."""
    out = tempfile.mkdtemp(dir=".")
    for pid, (rank, ms) in enumerate(processes, 1):
        source = crafted.Source(pid, rank=rank, run=run or f"run-{pid}")
        source.record(source.launch(0, 10, ms * MS))
        source.save(out)
    return "imbalance" in named(Report(out, "--run=all")["findings"], "code")


def test_imbalance_is_among_whole_ranks_of_one_run():
    assert has_imbalance((0, 100), (1, 10), run="job")
    assert not has_imbalance((0, 100), (1, 10))
    assert not has_imbalance((0, 100), (1, 90), (1, 10), run="job")


def test_a_process_may_be_in_a_call_that_was_filtered_out():
    source = crafted.Source(closed=False)
    source.describe((crafted.SETTING, "exclude-calls", "plain"))
    source.record(source.launch(0, 10, MS)[:2])
    assert "in no recorded GPU call" in Report(source.save())["triage"][0]


def test_a_slow_step_is_blamed_on_what_grew_beside_an_outlier():
    source, records, now = crafted.Source(kernels=("a", "b")), [], 0
    for step in range(20):
        duration, idle = {8: (MS, 900 * MS), 12: (4 * MS, MS), 15: (MS, 5 * MS)}.get(step, (MS, MS))
        records += source.launch(now, now + 10, 100)
        records += source.launch(now + 200, now + 210, duration, kernel=2)
        now += duration + idle
    source.record(records)
    slow = Report(source.save())["steps"]["slow"]
    assert {each["number"]: each["cause"] for each in slow} == {
        9: "idle",
        13: "compute",
        16: "idle",
    }


def test_a_gap_is_blamed_on_the_call_inside_it():
    source = crafted.Source()
    records = [
        *source.launch(0, 10, MS),
        crafted.plain_call(2 * MS, 40 * MS),
        *source.launch(43 * MS, 43 * MS + 10, MS),
        (crafted.FIRST_CALL, 45 * MS, 900 * MS, 0),
    ]
    assert "the host is in plain, for up to 40.0 ms" in idle_gaps(source, records)["message"]


def test_the_host_is_not_blamed_for_work_that_it_had_launched():
    source = crafted.Source()
    finding = idle_gaps(source, source.launch(0, 10, MS) + source.launch(2 * MS, 92 * MS, MS))
    assert "had been launched, and did not start for 90.0 ms" in finding["message"]
    assert "host work" not in finding["remedy"]


def test_a_query_that_is_refused_is_no_finding():
    report = scenario("asks_too_much")
    assert named(report["calls"])["clGetDeviceInfo"]["errors"] == 1
    assert "failing-calls" not in named(report["findings"], "code")


def assert_in_turn():
    """The first process launched one kernel, and the second two, within the test's time."""
    first, *second = events("command")
    assert [each["pid"] != first["pid"] for each in second] == [True, True]
    assert first["end_ns"] < second[0]["start_ns"] < first["end_ns"] + 25_000 * MS


@pytest.mark.uninstrumented
def test_setting_the_wall_clock_moves_no_process_and_no_run():
    behind = {"LD_PRELOAD": compile_c("behind.so", WALL_CLOCK_30_S_BEHIND, "-shared", "-fPIC")}
    for count, env in ((1, STUB), (2, STUB | behind)):
        execute(SCENARIOS, "kernels", count, env=env | by_variable())
        latest = scenario("kernels", count, out="runs", env=env)
    assert_in_turn()
    assert latest.kernels == {"alpha": 2}


@needs_root
def test_a_time_namespace_moves_no_process():
    execute(SCENARIOS, "kernels", 1, env=STUB | by_variable())
    elsewhere = ["--time", "--fork", "--monotonic=5000", "--boottime=9000"]
    in_namespaces(f"{SCENARIOS} kernels 2", *elsewhere, env=STUB | by_variable())
    assert_in_turn()


def test_top_has_no_figure_while_work_is_in_flight():
    with started(SCENARIOS, "stuck", "pause", env=by_variable()):
        frame = gputap("top", "out", "-n", 1, "--interval", "200ms").stdout
    assert re.search(r"(?m)^ +#0 .* 1 +unknown +unknown$", frame)
    assert re.search(r"(?m)^ +beta +unknown +unknown$", frame)


def test_top_counts_only_the_part_of_a_kernel_in_its_time():
    """Each kernel outlasts the interval, and the next is launched at once."""
    env = STUB | by_variable() | {"STUB_KERNEL_US": 250_000}
    with started(SCENARIOS, "one_by_one", env=env):
        frames = gputap("top", "out", "-n", 12, "--interval", "100ms").stdout
    shares = re.findall(r"(?m)^ +(?:#0|alpha) .* (unknown|[\d.]+)(?: +\D+)?$", frames)
    known = [float(share) for share in shares if share != "unknown"]
    assert "unknown" in shares
    assert 50 < max(known) <= 100


@pytest.mark.parametrize("slow", [1, 5, 10])
@pytest.mark.parametrize("before_launch", [True, False])
def test_host_time_in_a_step_s_range_belongs_to_that_step(slow, before_launch):
    source, records, time, starts = crafted.Source(), [], 0, []
    for number in range(1, 11):
        extra = 300 * MS * (number == slow)
        launched = time + 20 * MS + extra * before_launch
        records += source.launch(launched, launched + 10, 5 * MS)
        records.append((crafted.RANGE, time, 26 * MS + extra, "step", crafted.NESTED, 100))
        starts.append(time)
        time += 26 * MS + extra
    source.record(records)
    steps = Report(source.save())["steps"]
    assert (steps["count"], steps["warm_up"]) == (10, int(slow == 1))
    assert [(each["number"], each["start_ns"], each["duration_ns"]) for each in steps["slow"]] == (
        [] if slow == 1 else [(slow, starts[slow - 1], 326 * MS)]
    )


def test_a_device_s_share_is_unknown_if_its_last_work_has_no_time():
    source = crafted.Source(minor=1)
    *launch, completion = source.launch(2 * MS, 2 * MS, 300 * MS)
    seen_at_once = (*completion[:2], 1000, *completion[3:])
    source.record([*source.launch(0, 10, MS), *launch, seen_at_once])
    report = Report(source.save())
    assert (report["commands"]["bad_timestamps"], report["devices"][0]["busy_share"]) == (1, None)


def test_top_gives_no_rate_for_maps_which_may_move_nothing():
    with started(SCENARIOS, "maps_and_reads", env=by_variable()):
        frames = gputap("top", "out", "-n", 3, "--interval", "200ms").stdout
    assert re.search(r"(?m)^ +device_to_host .*B/s$", frames)
    assert re.search(r"(?m)^ +map +[\d,.]+$", frames)


def test_a_wait_that_never_returned_is_time_spent_waiting():
    source = crafted.Source(closed=False, minor=1)
    source.describe((crafted.FUNCTION, 2, "wait", "", crafted.WAITS))
    source.record(source.launch(0, 10, MS), open_call=(crafted.FIRST_CALL + 2, 2 * MS))
    source.record([crafted.plain_call(99 * MS, MS)], thread=101)
    time = Report(source.save())["time"]
    assert (time["wall_ns"], time["host_waiting_ns"]) == (100 * MS, 98 * MS)
    assert time["idle_without_calls_ns"] < MS


def test_a_blocking_transfer_is_waited_for_until_its_call_returns():
    source = crafted.Source()
    call, command, completion = source.launch(0, 10, MS, kernel=None, kind=3, bytes=4)
    fields = list(command[3:])
    fields[crafted.BLOCKING_FIELD] = 1
    done = (*completion[:3], *fields, *completion[3 + len(fields) :])
    source.record([(call[0], 0, 3 * MS, 0), (command[0], 0, 3 * MS, *fields), done])
    assert Report(source.save())["time"]["host_waiting_ns"] == 3 * MS


def test_top_s_rates_are_of_the_time_that_a_flight_recorder_still_has():
    """The kernels follow each other at once, so one is running at almost any time."""
    variables = {"GPUTAP_MAX_SIZE": "256K", "GPUTAP_KEEP": "latest", "STUB_KERNEL_US": 20}
    with started(SCENARIOS, "one_by_one", env=STUB | by_variable() | variables):
        wait_until(lambda: Report("out")["commands"]["overwritten"] > 20_000)
        frame = gputap("top", "out", "-n", 1, "--interval", "1min").stdout
    report = Report("out")
    (kernel,) = report["kernels"]
    share = float(re.search(r"(?m)^ +alpha .* ([\d.]+)(?: +\D+)?$", frame)[1])
    assert share > 100 * kernel["total_ns"] / report["active_ns"] / 4
