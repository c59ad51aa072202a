"""Collectives: their bytes, time and bandwidth, and the rank that comes late to them."""

import random

import pytest
from crafted_cuda import MS, NCCL_KERNEL, US, Process

import crafted
from cuda_harness import NVTX_SCENARIOS, needs_toolkit
from harness import Report, as_totals, gputap, named, profile

WORLD, MB = 0xFEDCBA9876543210, 10**6


def job(ranks, **header):
    """Each rank is on its own host, whose clock is an hour off the last one's."""
    processes = []
    for rank in range(ranks):
        began = rank * 3600 * 10**9
        process = Process(
            100 + rank, host=f"n{rank}", rank=rank, ranks=ranks, began=began, **header
        )
        process.call("CommInitRankConfig", comm=WORLD, ranks=ranks, rank=rank)
        processes.append(process)
    return processes


def all_reduce(processes, late=None, times=1, comm=WORLD, wait=4 * MS):
    for process in processes * times:
        process.call("AllReduce", MS + (0 if process is late else wait), comm=comm, size=MB)


def read(*processes):
    """The report, which the totals of the same files must agree with."""
    for process in processes:
        process.save()
    report, totals = Report("out"), as_totals()
    for key in ("collectives", "communicators"):
        assert totals[key] == report[key]
    for key in ("message", "evidence"):
        assert (late_rank(totals) or {}).get(key) == (late_rank(report) or {}).get(key)
    return report


def figures(report):
    keys = ("count", "bytes", "total_ns", "bus_bytes_per_second")
    return {row["name"][4:]: tuple(row[key] for key in keys) for row in report["collectives"]}


def late_rank(report):
    return named(report["findings"], "code").get("late-rank")


def communicator(report, number=WORLD):
    return named(report["communicators"], "id")[hex(number)]


def text():
    return " ".join(gputap("report", "out").stdout.split())


def test_a_profile_without_them_has_empty_lists_and_no_table():
    process = Process()
    process.launch("gemm", MS)
    report = read(process)
    assert (report["collectives"], report["communicators"]) == ([], [])
    assert "Collective" not in text()


def test_bus_bandwidth_is_that_of_nccl_tests():
    factors = {"AllReduce": 1.5, "Broadcast": 1, "Reduce": 1, "Send": 1, "Recv": 1}
    factors |= dict.fromkeys(["AllGather", "ReduceScatter", "AlltoAll", "Gather", "Scatter"], 3)
    process = Process()
    for name in factors:
        with process.range(f"NCCL:nccl{name}", comm=WORLD, size=MB):
            process.launch("helper", 9 * MS)
            process.launch(NCCL_KERNEL, MS // 2)
            process.launch(NCCL_KERNEL, MS // 2)
    process.launch(NCCL_KERNEL, 9 * MS)
    process.call("CommDestroy", comm=WORLD, ranks=4, rank=1)
    assert figures(read(process)) == {
        name: (1, MB, MS, each * 1e9) for name, each in factors.items()
    }
    assert "ncclAllReduce 4 1 977 KiB 1.00 ms 1.50 GB/s" in text()


def test_what_is_not_known_is_null():
    process, *_ = job(2)
    process.call("AllGather", MS, comm=5, size=MB)
    process.call("Reduce", MS)
    process.call("Broadcast", comm=0, size=MB)
    process.call("AllReduce", MS, comm=WORLD, size=MB)
    for name in ("AllReduce", "ReduceScatter"):  # captured in a graph, and then replayed
        process.call(name, comm=WORLD, size=MB)
    for _ in range(6):
        process.launch(NCCL_KERNEL, MS)
    report = read(process)
    assert figures(report) == {
        "AllGather": (1, MB, MS, None),
        "Reduce": (1, None, MS, None),
        "Broadcast": (1, MB, None, None),
        "AllReduce": (2, 2 * MB, MS, 1e9),
        "ReduceScatter": (1, MB, None, None),
    }
    assert named(report["collectives"])["ncclAllReduce"]["timed"] == 1
    assert "Collectives with no timed kernel: 3." in text()


def test_a_group_shares_the_kernels_of_its_outermost_end():
    process, *_ = job(2)
    with process.group(4 * MS):
        process.call("AllReduceConfig", comm=WORLD, size=MB)
        with process.group():
            process.call("AllReduce", comm=WORLD, size=2 * MB)
            process.call("AllGather", comm=WORLD, size=MB)
        process.call("Reduce", comm=0, size=MB)
    with process.group(2 * MS):
        process.call("Send", comm=WORLD, size=MB, peer=1)
        process.call("Recv", comm=WORLD, size=MB, peer=1)
    with process.group(2 * MS):
        process.call("Broadcast", comm=WORLD, size=MB)
        process.call("Broadcast", comm=5, size=MB)
    assert figures(read(process)) == {
        "AllReduce": (2, 3 * MB, 3 * MS, 1e9),
        "AllGather": (1, MB, MS, 1e9),
        "Reduce": (1, MB, None, None),
        "Send": (1, MB, MS, 0.5e9),
        "Recv": (1, MB, MS, 0.5e9),
        "Broadcast": (2, 2 * MB, 2 * MS, None),
    }


def test_a_group_whose_end_was_not_recorded_takes_no_later_kernel():
    process, *_ = job(2)
    process.call("GroupStart")
    process.call("AllGather", comm=WORLD, size=MB)
    process.pause()
    process.call("AllReduce", MS, comm=WORLD, size=MB)
    assert figures(read(process)) == {
        "AllGather": (1, MB, None, None),
        "AllReduce": (1, MB, MS, 1e9),
    }


def test_the_late_rank_is_named_whatever_the_clocks_say():
    ranks = job(4)
    all_reduce(ranks, late=ranks[2], times=9)
    ranks[1].call("AllReduce", comm=WORLD, size=MB)  # it failed, so it has no place in the order
    ranks[0].call("Send", 90 * MS, comm=WORLD, size=MB, peer=1)
    for process in ranks:  # a root need not wait
        process.call("Broadcast", US if process is ranks[3] else 90 * MS, comm=WORLD, size=MB)
    all_reduce(ranks, late=ranks[0])
    report = read(*ranks)
    finding = late_rank(report)
    assert finding["message"] == (
        "Rank 2 (process 102 on n2) comes late to collectives: "
        "the other 3 ranks each waited 36.0 ms for it on average."
    )
    assert late_rank(as_totals())["saving_ns"] == 36 * MS
    assert finding["evidence"][0] == "it came last in 9 of 10 collectives"
    waits = [(each["rank"], each["waited_ns"]) for each in communicator(report)["members"]]
    assert waits == [(0, 36 * MS), (1, 40 * MS), (2, 4 * MS), (3, 40 * MS)]


def test_one_long_wait_is_told_from_a_habit():
    ranks = job(2)
    all_reduce(ranks, ranks[1], wait=90 * MS)
    all_reduce(ranks, times=9, wait=0)
    assert "90.0 ms of the wait was in collective 1 alone" in late_rank(read(*ranks))["evidence"]


def test_a_long_run_is_compared_in_parts_and_loses_none_of_the_wait():
    ranks = job(2)
    for _ in range(150):
        all_reduce(ranks, ranks[0])
        all_reduce(ranks, times=3, wait=0)
    finding = late_rank(read(*ranks))
    assert finding["saving_ns"] == pytest.approx(600 * MS, rel=0.001)
    assert finding["evidence"][0].startswith("600 collectives were summed in parts of 4, ")


def test_ranks_that_are_late_in_turns_are_not_named():
    ranks = job(3)
    for at in range(90):
        all_reduce(ranks, ranks[at % 3])
    finding = late_rank(read(*ranks))
    assert "each waited 240 ms for the last. No one rank" in finding["message"]
    assert finding["saving_ns"] == pytest.approx(240 * MS, rel=0.001)


def test_waiting_that_other_kernels_hide_gains_nothing():
    ranks = job(2, devices=2)
    for process in ranks:
        process.launch("gemm", 100 * MS, device=2)
    all_reduce(ranks, ranks[0], times=9)
    assert late_rank(read(*ranks))["saving_ns"] is None


def test_a_late_rank_and_its_larger_share_of_work_claim_the_time_once():
    ranks = job(2)
    for _ in range(9):
        for process in ranks:
            process.launch("gemm", (5 if process is ranks[0] else 1) * MS)
        all_reduce(ranks, ranks[0])
    savings = {each["code"]: each["saving_ns"] for each in read(*ranks)["findings"]}
    assert savings == {"late-rank": pytest.approx(36 * MS, rel=0.001), "imbalance": None}


def test_no_rank_is_blamed_for_the_usual_differences():
    ranks = job(3)
    all_reduce(ranks, ranks[0], times=90, wait=50 * US)
    report = read(*ranks)
    assert (communicator(report)["matched"], late_rank(report)) == (90, None)


def lose_the_runtime(process):
    process.source.describe((crafted.NOTE, "taken-over", ""))


UNSURE = {
    "paused": (Process.pause, "not recorded from start to end"),
    "unseen": (lose_the_runtime, "not recorded from start to end"),
    "dropped": (lambda each: each.source.losses.update(dropped=1), "not recorded from start"),
    "overwritten": (lambda each: each.source.losses.update(overwritten=1), "not recorded from"),
    "one more": (lambda each: all_reduce([each]), "the ranks' calls differ"),
}


@pytest.mark.parametrize("case", UNSURE)
def test_the_match_is_withheld_where_the_order_is_unsure(case):
    disturb, reason = UNSURE[case]
    ranks = job(3)
    all_reduce(ranks, ranks[2], times=5)
    disturb(ranks[0])
    all_reduce(ranks, ranks[2], times=5)
    report = read(*ranks)
    assert late_rank(report) is None
    assert reason in communicator(report)["unmatched"]
    assert {each["waited_ns"] for each in communicator(report)["members"]} == {None}
    assert f"would not be noticed: 1. In {WORLD:#x}, " in text()


def test_nor_is_it_made_without_a_rank_or_for_other_sizes():
    ranks = job(3)
    all_reduce(ranks, ranks[1], times=5)
    for at, process in enumerate(ranks):
        process.call("AllGather", MS, comm=WORLD, size=MB + at)
    assert communicator(read(*ranks[:2]))["unmatched"] == "some ranks are missing"
    assert communicator(read(ranks[2]))["unmatched"] == "the ranks' calls differ"


def test_a_rank_alone_has_no_bus_and_no_one_to_wait_for():
    ranks = job(1)
    all_reduce(ranks, wait=0)
    report = read(*ranks)
    assert figures(report) == {"AllReduce": (1, MB, MS, None)}
    assert (communicator(report)["matched"], communicator(report)["unmatched"]) == (0, None)


def test_a_killed_job_is_matched_as_far_as_all_ranks_came():
    ranks = job(2, closed=False)
    all_reduce(ranks, ranks[1], times=5)
    for process in (*ranks, ranks[0]):
        with process.range("NCCL:ncclAllReduce", comm=WORLD, size=MB):
            process.launch(NCCL_KERNEL, 90 * MS, timed=process is ranks[1])
    report = read(*ranks)
    assert (communicator(report)["matched"], late_rank(report)["saving_ns"]) == (5, 20 * MS)


def test_one_thread_drives_several_ranks():
    process = Process(devices=3)
    process.call("CommInitAll", comm=WORLD, devices=3)
    for _ in range(5):
        with process.group(4 * MS, MS, 4 * MS):
            for _ in range(6):
                process.call("AllReduce", comm=WORLD, size=9 * MB)
    report = read(process)
    assert figures(report) == {"AllReduce": (30, 270 * MB, 45 * MS, 8e9)}
    assert communicator(report)["matched"] == 10
    assert late_rank(report)["message"].startswith("Device #2 H100 of process 100 (solver) on node")
    assert late_rank(report)["saving_ns"] == pytest.approx(15 * MS, rel=0.001)


@pytest.mark.parametrize("states_parent", [True, False])
def test_a_split_has_its_own_size_and_ranks(states_parent):
    ranks = job(4)
    for rank, process in enumerate(ranks):
        place = {"ranks": 4, "rank": rank} if states_parent else {"ranks": 2, "rank": 1 - rank % 2}
        process.call("CommSplit", comm=10 + rank // 2, parent=WORLD, key=-rank, **place)
    all_reduce(ranks[:2], times=5, comm=10, wait=0)
    all_reduce(ranks[2:], ranks[3], times=5, comm=11)
    all_reduce(ranks, wait=0)
    if states_parent:
        assert communicator(read(*ranks[1:]), 10)["ranks"] is None
    report = read(*ranks)
    sizes = [(each["ranks"], each["communicators"]) for each in report["collectives"][0]["sizes"]]
    assert sizes == [(2, ["0xa", "0xb"]), (4, [hex(WORLD)])]
    assert late_rank(report)["message"].startswith("Rank 3 ")
    assert "in communicator 0xb, where it is rank 0 of 2" in late_rank(report)["evidence"]


def test_a_rank_that_only_passes_a_delay_on_is_not_the_first_suspect():
    ranks = job(3)
    for comm, pair in ((10, ranks[:2]), (11, ranks[1:])):
        for rank, process in enumerate(pair):
            process.call("CommInitRank", comm=comm, ranks=2, rank=rank)
    all_reduce(ranks[1:], ranks[2], times=5, comm=11)
    all_reduce(ranks[:2], ranks[1], times=5, comm=10, wait=5 * MS)
    finding = late_rank(read(*ranks))
    assert finding["message"].startswith("Rank 2 ")
    assert finding["evidence"][-1].startswith("Rank 1 (process 101 on n1) is late too, by 25.0 ms")


def test_filters_and_groups_choose_rows_and_leave_the_match_alone():
    ranks = job(2)
    all_reduce(ranks, ranks[1], times=5)
    ranks[0].launch("gemm", MS)
    ranks[0].now += 100 * MS
    ranks[0].call("Send", MS, comm=WORLD, size=MB, peer=1)
    whole = read(*ranks)
    for source in ("out", "totals.gtap"):
        for by, key, names in (("process", "rank", (0, 1)), ("host", "host", ("n0", "n1"))):
            rows = Report(source, "--by", by)["collectives"][:2]
            assert [(row[key], row["total_ns"]) for row in rows] == [
                (names[0], 25 * MS),
                (names[1], 5 * MS),
            ]
        one = Report(source, "--process", "101")
        assert figures(one) == {"AllReduce": (5, 5 * MB, 5 * MS, 1e9)}
        assert late_rank(one) == late_rank(Report(source))
    assert Report("out", "--by", "shape")["collectives"] == whole["collectives"]
    assert Report("out", "--kernels", "gemm")["collectives"] == whole["collectives"]
    assert figures(Report("out", "--from", "50ms", "--to", "1s")) == {"Send": (1, MB, MS, 1e9)}


@pytest.mark.parametrize("seed", range(6))
def test_waits_agree_with_a_plain_model(seed):
    """The model keeps every collective. It is exact for each, until they are compared in legs."""
    chance = random.Random(seed)
    ranks = job(chance.randint(2, 4))
    rows, calls = [], 0
    while calls < (40, 250, 600)[seed % 3]:
        count, size = chance.choice([1, 1, 3]), chance.randrange(MB)
        name = chance.choice(["AllReduce", "AllGather"])
        rows.append((calls, [chance.randrange(US, MS) for _ in ranks]))
        calls += count
        for process, ns in zip(ranks, rows[-1][1], strict=True):
            if chance.random() < 0.1:
                process.call("Recv", MS, comm=WORLD, size=size, peer=0)
            with process.group(ns):
                for _ in range(count):
                    process.call(name, comm=WORLD, size=size)
    found = communicator(read(*ranks))
    length = (1, 1, 4)[seed % 3]
    assert (found["matched"], found["compared_at_once"]) == (calls, length)
    waited = [0] * len(ranks)
    for leg in {place // length for place, _ in rows}:
        sums = [
            sum(each) for each in zip(*(ns for at, ns in rows if at // length == leg), strict=True)
        ]
        waited = [before + ns - min(sums) for before, ns in zip(waited, sums, strict=True)]
    assert [each["waited_ns"] for each in found["members"]] == waited


@needs_toolkit
def test_a_communicator_that_was_made_before_the_region_has_its_size():
    report = profile(NVTX_SCENARIOS, "communicator_before_step", options=["--capture-range=step"])
    assert sorted(report.counts("ranges")) == ["NCCL:ncclAllReduce", "step"]
    for each in (report, as_totals()):
        assert [size["ranks"] for size in each["collectives"][0]["sizes"]] == [4]


def test_the_csv_report_and_the_tables_by_process():
    processes = job(2)
    all_reduce(processes, times=3, wait=0)
    read(*processes)
    lines = gputap("report", "out", "--format", "csv").stdout.splitlines()
    assert lines[-1] == f"collectives,ncclAllReduce,,,,6,,{6 * MB},{6 * MS},,,,,"
    by_process = " ".join(gputap("report", "out", "--by", "process").stdout.split())
    assert "Kernel Process Group Registers" in by_process
