"""What the OpenCL layer records on PoCL."""

import itertools
import json

import pytest

from harness import (
    LAYER,
    SANITIZERS,
    SCENARIOS,
    STUB,
    STUB_DRIVER,
    Report,
    assert_exact,
    assert_on_timeline,
    by_variable,
    events,
    execute,
    gputap,
    named,
    pocl_library,
    printed,
    printed_calls,
    register_drivers,
    result_files,
    scenario,
    started,
    wait_until,
)


def test_counts_bytes_and_durations_are_exact_through_run():
    report = scenario("every_command")
    assert_exact(report, report.done.stdout)
    report.only()
    assert report["processes"][0]["state"] == "closed"
    assert report["processes"][0]["collectors"] == ["opencl"]


def test_the_variable_alone_gives_the_same():
    done = execute(SCENARIOS, "every_command", env={"OPENCL_LAYERS": LAYER})
    assert done.stderr == ""
    assert_exact(Report("gputap-results"), done.stdout)


@pytest.mark.parametrize("clock", ["auto", "system"])
def test_commands_lie_between_their_enqueue_and_their_wait(clock):
    report = scenario("bursts", options=["--clock", clock])
    commands = assert_on_timeline()
    assert report.kernels == {"alpha": 80, "beta": 20}
    assert report["commands"]["misfit"] == 0
    assert all(a["end_ns"] <= b["start_ns"] for a, b in itertools.pairwise(commands))
    assert report["devices"][0]["busy_ns"] == sum(row["total_ns"] for row in report["kernels"])
    assert report["active_ns"] == commands[-1]["end_ns"] - commands[0]["start_ns"]


def test_arguments_are_recorded_and_named():
    scenario("every_command")
    calls = named(events("call"))
    assert calls["clCreateKernel"]["arguments"]["name"] == "beta"
    assert calls["clBuildProgram"]["arguments"]["options"] == "-DRIG=1"
    assert calls["clCreateBuffer"]["arguments"]["flags"] == "CL_MEM_READ_WRITE"
    assert calls["clGetDeviceIDs"]["arguments"]["type"] == "CL_DEVICE_TYPE_ALL"
    assert calls["clGetEventProfilingInfo"]["arguments"]["name"] == "CL_PROFILING_COMMAND_START"
    assert calls["clEnqueueReadBufferRect"]["arguments"]["region"] == [16, 4, 2]
    assert calls["clSetKernelArg"]["arguments"]["value"] == hex(1490)
    launch = calls["clEnqueueNDRangeKernel"]["arguments"]
    assert (launch["global_size"], launch["local_size"], launch["global_offset"]) == (
        [16, 4],
        [8, 2],
        None,
    )
    assert launch["kernel"] == calls["clCreateKernel"]["arguments"]["return"]


def test_kernels_overtake_one_that_waits_for_a_user_event():
    report = scenario("user_event", "0", "return")
    assert report.kernels == {"alpha": 10, "beta": 1}
    commands = events("command")
    gated = named(commands)["beta"]
    assert gated["id"] == 1
    assert gated["start_ns"] > max(each["end_ns"] for each in commands if each["name"] == "alpha")


def test_a_command_failed_through_its_user_event_is_kept_out_of_totals():
    report = scenario("user_event", "-5", "_exit")
    assert report.kernels == {"alpha": 10}
    assert report["commands"]["failed"] == 1
    report.only()


def test_a_long_queue_is_recorded_while_the_program_waits_for_it():
    with started(SCENARIOS, "long_finish", 0, "stuck", env=by_variable()):
        wait_until(lambda: result_files() and Report("out").kernels.get("alpha", 0) >= 88)
        report = Report("out")
    assert "inside clFinish" in report["triage"][0]
    assert "clWaitForEvents" not in report.calls


@pytest.mark.parametrize(("status", "timed", "failed"), [(0, 100, 0), (-5, 0, 100)])
def test_the_wait_for_a_long_queue_ends(status, timed, failed):
    commands = scenario("long_finish", status, "free")["commands"]
    assert (commands["timed"], commands["failed"]) == (timed, failed)


def test_several_platforms_at_once():
    report = scenario(
        "two_platforms", env=register_drivers("both", pocl=pocl_library(), stub=STUB_DRIVER)
    )
    assert [row["count"] for row in report["kernels"]] == [10, 10]
    assert len({row["device"] for row in report["kernels"]}) == len(report["platforms"]) == 2
    stub = named(report["devices"])["Stub GPU"]
    assert (stub["uuid"], stub["pci_address"]) == ("abcd" + "0" * 27 + "1", "0000:3b:00.1")
    assert stub["compute_units"] is None
    assert_on_timeline()


def test_command_buffers():
    report = scenario("command_buffer")
    assert report.calls == printed_calls(report.done.stdout)
    assert report.counts("other_commands", "kind") == {"command_buffer": 5}
    assert named(events("call"))["clCommandCopyBufferKHR"]["arguments"]["size"] == 321
    report.only()


def test_memory_in_use_over_time():
    report = scenario("memory")
    steps = [
        json.loads(line)
        for line in gputap("events", "out").stdout.splitlines()
        if "in_use_bytes" in line
    ]
    rig = 65536
    assert [step["in_use_bytes"] for step in steps if step["space"] == "device"] == [
        rig,
        rig + 1000000,
        rig + 1002000,
        rig + 1000000,
        rig,
        0,
    ]
    assert report["processes"][0]["peak_bytes"] == {
        "device": rig + 1002000,
        "shared": 4096,
        "host": 0,
    }


def test_reused_kernel_handles_get_their_new_names():
    assert scenario("kernel_handles").kernels == {"alpha": 20, "beta": 20}


def test_builds_have_time_options_and_on_failure_a_log():
    good, bad = scenario("bad_build", "return", "recover")["builds"]
    assert (good["options"], good["status"], good["log"]) == ("-DRIG=1", "CL_SUCCESS", None)
    assert (bad["options"], bad["status"]) == ("-DBROKEN", "CL_BUILD_PROGRAM_FAILURE")
    assert "undeclared_name" in bad["log"]
    assert (
        good["total_ns"] + bad["total_ns"]
        == named(Report("out")["calls"])["clBuildProgram"]["total_ns"]
    )


def test_a_build_with_a_callback_is_recorded_once():
    builds = scenario("bad_build", "return", "callback")["builds"]
    assert [build["count"] for build in builds] == [1, 1]
    assert "undeclared_name" in builds[1]["log"]


def test_a_build_that_outlasts_its_call_is_timed_to_its_callback():
    scenario("bad_build", "return", "callback", env=STUB)
    build = events("build")[-1]
    assert (build["status"], build["log"]) == ("CL_BUILD_PROGRAM_FAILURE", "error: undeclared_name")
    assert build["end_ns"] > named(events("call"))["clBuildProgram"]["end_ns"]


def test_calls_from_exit_handlers_are_recorded():
    report = scenario("exit_handlers")
    assert report.kernels == {"alpha": 3}
    report.only()


def test_commands_that_finished_unseen_are_collected_at_exit():
    assert scenario("never_looks").kernels == {"alpha": 11}


@pytest.mark.threaded
def test_threads_and_callbacks_keep_exact_counts():
    rounds = 500 if SANITIZERS else 5000
    report = scenario("threads", rounds)
    assert report.calls == printed_calls(report.done.stdout)
    assert report.counts("transfers", "kind") == {"map": 8 * rounds, "unmap": 8 * rounds}
    threads = {int(thread) for (thread,) in printed(report.done.stdout, "thread")}
    assert {command["thread"] for command in events("command")} == threads
    assert report["devices"][0]["busy_ns"] <= report["active_ns"]


@pytest.mark.uninstrumented
@pytest.mark.parametrize("order", [[], ["unordered"]])
def test_memory_stays_flat_in_a_program_that_never_waits(order):
    report = scenario("never_waits", 1000000, *order, env={**STUB, "STUB_KERNEL_US": 0})
    (early,), (late,) = printed(report.done.stdout, "resident")
    assert int(late) - int(early) < 512
    assert report.kernels == {"alpha": 1000000}
    assert result_files()[0].stat().st_size <= 64 * 1000000
