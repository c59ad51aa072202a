"""HSA programs on the mock of newer runtimes, which tests/hsa/newer/newer.h describes."""

import signal
from pathlib import Path

import pytest

from harness import events, execute, printed, profile
from hsa_harness import DIRECTORY, ROCM, TOOLS_LIBRARY, Details, stamped, stand_in

pytestmark = pytest.mark.skipif(ROCM.version != (5, 2), reason="the mock builds on ROCm 5.2")
MOCK = DIRECTORY / "newer/libnewer_hsa.so"
OTHER_TOOL = DIRECTORY / "newer/libother_tool.so"
PROGRAM = DIRECTORY / "newer/newer_scenarios"
COUNTERS = ["--counters", "Wavefronts"]


def command(arguments, tools):
    listed = " ".join(f'"{tool}"' for tool in tools)
    return ["env", f"HSA_TOOLS_LIB={MOCK}", f"STUB_TOOLS={listed}", PROGRAM, *arguments]


def settings(changes):
    Path("truth").unlink(missing_ok=True)
    env = stand_in(**{"STUB_KERNEL_US": 0, "STUB_TRUTH": "truth", **changes})
    libraries = [env.get("LD_LIBRARY_PATH"), DIRECTORY / "aqlprofile"]
    return env | {"LD_LIBRARY_PATH": ":".join(str(each) for each in libraries if each)}


def without_gputap(*arguments, tools=(), status=0, **changes):
    return execute(*command(arguments, tools), env=settings(changes), status=status)


def with_gputap(*arguments, tools=(TOOLS_LIBRARY,), options=(), status=0, **changes):
    return profile(
        *command(arguments, tools), options=options, env=settings(changes), status=status
    )


def unchanged(*arguments, **changes):
    """The report, and the results that the program prints both with gputap and without."""
    results = printed(without_gputap(*arguments, **changes).stdout, "result")
    report = with_gputap(*arguments, **changes)
    assert printed(report.done.stdout, "result") == results
    return report, [" ".join(words) for words in results]


def assert_ran_in_order(count, first=1, kernel_us=0):
    """A kernel's duration tells its grid. The runtime runs a kernel of its own beforehand."""
    grids = [(duration - 1000 * kernel_us) // 10 for _, duration in stamped()[-count:]]
    assert grids == list(range(first, first + count))


def assert_all_counted(report, count, options=()):
    assert report.kernels == {"alpha": count}
    assert report["commands"]["timed"] == report["commands"]["submitted"]
    report.only()
    if options:
        assert sum("Wavefronts" in readings for _, readings in Details().kernels) == count


# The slots of the queue, the size of a batch, the rounds, the threads, and microseconds a kernel.
BATCHES = {
    "one": (1024, 700, 1, 1, 0),
    "short-wraps": (256, 100, 8, 1, 0),
    "long-wraps": (1024, 600, 3, 1, 0),
    "whole-ring": (64, 64, 5, 1, 100),
    "threads": (1024, 90, 5, 4, 0),
    "full": (64, 1, 500, 1, 100),
    "full-of-batches": (64, 24, 20, 1, 100),
    "full-with-backlog": (512, 1, 1600, 1, 100),
    "full-with-threads": (64, 5, 25, 4, 100),
}


@pytest.mark.parametrize(
    ("name", "options"),
    [*((name, []) for name in BATCHES), ("short-wraps", COUNTERS), ("full-of-batches", COUNTERS)],
    ids=lambda value: value if isinstance(value, str) else "counters" if value else "times",
)
def test_batches_and_full_queues_run_in_order_and_are_counted(name, options):
    slots, size, rounds, threads, kernel_us = BATCHES[name]
    arguments = ("batches", slots, size, rounds, threads)
    count = size * rounds * threads
    without_gputap(*arguments, STUB_KERNEL_US=kernel_us)
    assert_ran_in_order(count, kernel_us=kernel_us)
    report = with_gputap(*arguments, options=options, STUB_KERNEL_US=kernel_us)
    assert_ran_in_order(count, kernel_us=kernel_us)
    assert_all_counted(report, count, options)


@pytest.mark.parametrize("options", [[], COUNTERS], ids=["times", "counters"])
@pytest.mark.parametrize("handlers", ["free", "blocked"])
@pytest.mark.parametrize("batch", [1, 63])
def test_a_queue_filled_to_its_last_slot_behind_a_gate(batch, handlers, options):
    without_gputap("filled", 64, batch, handlers)
    report = with_gputap("filled", 64, batch, handlers, options=options)
    assert_ran_in_order(63, first=2)
    assert report.kernels == {"alpha": 63}


@pytest.mark.parametrize("seen_by", ["wait", "poll", "queue"])
@pytest.mark.parametrize("signals", ["each", "shared"])
@pytest.mark.parametrize("work", ["kernels", "copies"])
def test_signals_fire_while_a_handler_of_the_program_is_blocked(work, signals, seen_by):
    without_gputap("signalled", work, signals, seen_by)
    report = with_gputap("signalled", work, signals, seen_by)
    if work == "kernels":
        assert_ran_in_order(8)
        assert report.kernels == {"alpha": 8}
    else:
        assert [(row["kind"], row["count"], row["bytes"]) for row in report["transfers"]] == [
            ("host_to_device", 8, 8 * 4096)
        ]


def test_a_cooperative_queue_is_created_and_destroyed_twice():
    report, _ = unchanged("cooperative")
    assert_all_counted(report, 6)


def test_priority_and_mask_reach_the_hardware_queue():
    report, results = unchanged("queue_settings")
    assert results == ["queue 64 2 0xf0"]
    assert_all_counted(report, 3)


def test_queues_from_descriptors():
    report, results = unchanged("described_queues", STUB_RELEASE=10)
    assert results[:13] == [
        *["created 0", "queue 64 1 0xffffffff", "sdma 4096", "queue 256 2 0xf0"],
        *["created 0x1002", *["refused"] * 3, "queue 64 0 0xffffffff", *["refused"] * 4],
    ]
    assert_all_counted(report, 9)


def test_counted_queues():
    report, results = unchanged("counted_queues", STUB_RELEASE=10)
    assert [line.split()[2] for line in results[:7]] == list("2000000")
    assert_all_counted(report, 21)


def test_batches_of_copies_have_their_directions_and_bytes():
    report, _ = unchanged("batch_copies", STUB_RELEASE=10)
    moved = {row["kind"]: row["bytes"] for row in report["transfers"]}
    assert moved == {"host_to_device": 1230, "device_to_host": 2460}


def test_a_kill_keeps_what_a_wait_for_all_saw_finish():
    without_gputap("waits_for_all", status=-signal.SIGKILL)
    report = with_gputap("waits_for_all", status=128 + signal.SIGKILL)
    assert (report.kernels, report["commands"]["timed"]) == ({"alpha": 2}, 2)
    assert report.calls["hsa_amd_signal_wait_all"] >= 2
    (wait,) = events("wait")
    assert sorted(wait["handles"]) == sorted(command["signal"] for command in events("command"))


def test_a_clustered_dispatch_has_its_name_and_grid():
    report, _ = unchanged("vendor_packet", 3, STUB_RELEASE=10)
    assert stamped()[-1][1] == 320 * 10
    assert report.kernels == {"beta": 1}
    (kernel,) = events("command")
    assert (kernel["global_size"], kernel["local_size"]) == ([320, 12], [32, 2])
    assert (kernel["outcome"], kernel["shared_bytes"]) == ("timed", 4096)


def test_a_packet_of_an_unknown_format_is_named():
    report, _ = unchanged("vendor_packet", 77, STUB_RELEASE=10)
    assert "format 77" in report.only("records-dropped")


def test_a_queue_from_an_unknown_function_is_missed_and_not_idle():
    report, _ = unchanged("unheard_of_queue", STUB_RELEASE=99)
    report.only("records-dropped")


def beside_other_tool(way, place):
    """The report, and the queues, dispatches and markers that the other tool saw."""
    tools = [OTHER_TOOL, TOOLS_LIBRARY] if place == "before" else [TOOLS_LIBRARY, OTHER_TOOL]
    report = with_gputap("batches", 64, 10, 3, 1, tools=tools, STUB_OTHER_TOOL=way)
    assert_ran_in_order(30)
    return report, [int(count) for count in printed(report.done.stdout, "tool")[0]]


@pytest.mark.parametrize("place", ["before", "after"])
def test_another_tool_that_intercepts_sees_its_packets_and_so_does_gputap(place):
    report, seen = beside_other_tool("intercepts", place)
    # An earlier tool also sees the marker with which gputap asks for the hardware queue.
    assert seen == [1, 30, 2 if place == "before" else 1]
    assert_all_counted(report, 30)


@pytest.mark.parametrize(
    ("way", "place"), [("wraps", "before"), ("wraps", "after"), ("bypasses", "before")]
)
def test_another_tool_that_only_hooks_the_creation_of_queues(way, place):
    report, (queues, _, _) = beside_other_tool(way, place)
    assert queues == 1
    assert_all_counted(report, 30)


def test_a_tool_that_cuts_gputap_out_is_named():
    report, _ = beside_other_tool("bypasses", "after")
    assert str(OTHER_TOOL) in report.only("hsa-unavailable")


@pytest.mark.parametrize("name", ["short-wraps", "full-of-batches"])
def test_the_mock_carries_a_tool_that_writes_once_for_each_batch(name):
    slots, size, rounds, threads, kernel_us = BATCHES[name]
    done = without_gputap(
        "batches", slots, size, rounds, threads, tools=[OTHER_TOOL], STUB_KERNEL_US=kernel_us
    )
    assert_ran_in_order(size * rounds, kernel_us=kernel_us)
    assert printed(done.stdout, "tool") == [["1", str(size * rounds), "1"]]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [(["batches", 1024, 600, 2, 1], "staging buffer"), (["cooperative"], "cooperative queue")],
)
def test_the_mock_has_the_faults_that_any_intercepting_tool_meets(arguments, said):
    assert said in without_gputap(*arguments, tools=[OTHER_TOOL], status=-signal.SIGABRT).stderr
