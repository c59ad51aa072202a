"""exit, longjmp, cancellation and fork in the middle of a call never hold the program up."""

import pytest

from harness import SCENARIOS, STUB, Report, by_variable, execute, printed, scenario
from hsa_harness import hsa_scenario

# Sanitizers have locks of their own, which these programs would leave held.
pytestmark = pytest.mark.uninstrumented
both_writes = pytest.mark.parametrize("writes", ["mapped", "plain"])


def assert_went_on(report, output):
    """A lock that is lost costs later records, which are counted."""
    assert "went on" in output
    if report["dropped_records"]:
        assert "longjmp or exit" in report.only("records-dropped")
    else:
        assert report.kernels == {"beta": 2}
        report.only()


@both_writes
@pytest.mark.parametrize("work", ["calls", "locks"])
def test_exit_from_a_signal_handler(work, writes):
    for microseconds in range(500, 3000, 100):
        env = STUB | by_variable(f"out/{microseconds}") | {"GPUTAP_WRITES": writes}
        done = execute(SCENARIOS, "handler_exits", work, microseconds, env=env)
        assert_went_on(Report(f"out/{microseconds}"), done.stdout)


@both_writes
@pytest.mark.parametrize("work", ["calls", "locks"])
@pytest.mark.parametrize(("how", "times"), [("handler_jumps", 1000), ("cancels", 100)])
def test_leaving_a_call_again_and_again(how, times, work, writes):
    report = scenario(how, work, times, env=STUB, options=["--writes", writes])
    if work == "calls":  # only the result file's locks, which are taken over
        assert not report["dropped_records"]
    assert_went_on(report, report.done.stdout)


@both_writes
def test_jumps_on_a_real_driver_cost_neither_kernels_nor_descriptors(writes):
    report = scenario("handler_jumps", "calls", 1000, options=["--writes", writes])
    assert report.kernels == {"beta": 2}
    [[descriptors]] = printed(report.done.stdout, "descriptors")
    assert int(descriptors) < 20


@both_writes
def test_a_handler_that_makes_a_call_and_returns(writes):
    report = scenario("handler_calls", "locks", 40, env=STUB, options=["--writes", writes])
    [[calls]] = printed(report.done.stdout, "set")
    assert_went_on(report, report.done.stdout)
    in_child = writes == "mapped"  # it ends without a wait
    missing = int(calls) + 5 + in_child - report.calls["clSetKernelArg"]
    assert 0 <= missing <= report["dropped_records"]


def test_hsa_s_signals_still_fire():
    assert "went on" in hsa_scenario("jumps_out_of_waits", 300).done.stdout
