"""The program cannot tell."""

import shutil
from pathlib import Path

import pytest

from harness import (
    BUILD,
    LAYER,
    SCENARIOS,
    SOURCE,
    STUB,
    Report,
    assert_exact,
    assert_on_timeline,
    by_variable,
    compile_c,
    events,
    execute,
    named,
    printed,
    printed_calls,
    profile,
    scenario,
)

ECHO = {"OCL_ICD_VENDORS": BUILD / "tests/libecho_driver.so"}
COUNTING_LAYER = BUILD / "tests/libcounting_layer.so"


def unchanged(*arguments, env=None):
    reference = execute(SCENARIOS, *arguments, env=env)
    report = scenario(*arguments, env=env)
    assert report.done.stdout == reference.stdout
    return report


def test_profiling_shows_in_no_queue_query_or_error():
    assert unchanged("queue_properties").kernels == {"beta": 9}


def test_reference_counts_are_corrected():
    assert unchanged("reference_counts").kernels == {"alpha": 6}


@pytest.mark.threaded
def test_callbacks_arrive_as_before():
    assert unchanged("callbacks").kernels == {"alpha": 20}


def test_invalid_arguments_give_the_same_errors_and_are_recorded():
    errors = {(each["call"], each["status"]) for each in unchanged("invalid_arguments")["errors"]}
    assert errors >= {
        ("clCreateProgramWithSource", "CL_INVALID_VALUE"),
        ("clCreateSubBuffer", "CL_INVALID_VALUE"),
        ("clEnqueueReadBuffer", "CL_INVALID_EVENT_WAIT_LIST"),
        ("clCreateBuffer", "CL_INVALID_BUFFER_SIZE"),  # the program passed no errcode_ret
        ("clSVMAlloc", "NULL"),
    }


def echoed(output):
    """For each function: the arguments that reached the driver, and what the caller got back."""
    found = {}
    for block in output.split("caller ")[1:]:
        reached = printed(block, "driver")
        found[block.split()[0]] = (reached[-1][1:] if reached else None, printed(block, "result"))
    return found


# Where the layer changes an argument on purpose: the position, and only if the call succeeds.
SUBSTITUTED = {"clCreateCommandQueue": 2, "clCreateCommandQueueWithProperties": 2}
RELAYED = {"clSetEventCallback", "clBuildProgram", "clCompileProgram", "clLinkProgram"}


@pytest.mark.parametrize("arguments", [["0"], ["-5"], ["-5", "no-status"]])
def test_every_function_passes_its_arguments_and_result_through(arguments):
    caller = [BUILD / "tests/echo_caller", *arguments]
    reference = echoed(execute(*caller, env=ECHO).stdout)
    traced = echoed(execute(*caller, env={**ECHO, **by_variable()}).stdout)
    assert len(reference) > 150
    for name, (reached, result) in reference.items():
        seen = traced[name][0]
        if name in SUBSTITUTED and arguments == ["0"]:
            seen[SUBSTITUTED[name]] = reached[SUBSTITUTED[name]]
        if name in RELAYED:
            seen[-1] = reached[-1]
        assert (name, seen, traced[name][1]) == (name, reached, result)

    recorded = named(events("call"))
    assert recorded.keys() == reference.keys()
    without_status = {"clSVMAlloc", "clSVMFree", "clGetExtensionFunctionAddressForPlatform"}
    without_status |= {"clSVMAllocARM", "clSVMFreeARM"}
    for name, (reached, _) in reference.items():
        if reached and name not in without_status:
            assert recorded[name]["status"] == (
                "CL_SUCCESS" if arguments == ["0"] else "CL_OUT_OF_RESOURCES"
            )
            values = [
                value for key, value in recorded[name]["arguments"].items() if key != "return"
            ]
            for position, (value, passed) in enumerate(zip(values, reached, strict=True), 1):
                if passed == str(position) and type(value) is int:
                    assert value == position, name


@pytest.mark.parametrize("fault", ["zero", "reversed", "absurd", "missing", "instant", "long"])
def test_bad_timestamps_are_counted_and_kept_out_of_totals(fault):
    report = unchanged("bursts", env={**STUB, "STUB_FAULT": fault, "STUB_LONG_US": 2_000_000})
    assert (report["commands"]["timed"], report["commands"]["bad_timestamps"]) == (80, 20)
    assert sum(row["total_ns"] for row in report["kernels"]) < report["span_ns"]
    assert "20 commands" in report.only("bad-timestamps")
    assert_on_timeline()


def test_a_queue_that_cannot_be_profiled_is_still_made():
    report = unchanged("bursts", env={**STUB, "STUB_FAULT": "no-profiling"})
    assert report["commands"]["bad_timestamps"] == 100
    report.only("bad-timestamps")


def test_failing_commands_are_counted():
    report = unchanged("bursts", env={**STUB, "STUB_FAULT": "fail"})
    assert (report["commands"]["timed"], report["commands"]["failed"]) == (80, 20)
    assert {each.get("status") for each in events("command")} == {None, "CL_OUT_OF_RESOURCES"}


def test_no_command_is_longer_than_the_host_saw_it_take():
    report = scenario("bursts", env={**STUB, "STUB_FAULT": "long"})
    assert report["commands"]["bad_timestamps"] > 0
    report.only("bad-timestamps")


@pytest.mark.parametrize("rate", [1 / 1000, 1 / 40, 10])
def test_a_clock_that_does_not_count_nanoseconds_gives_no_times(rate):
    report = scenario("bursts", env={**STUB, "STUB_DRIFT_PPM": round((rate - 1) * 1e6)})
    assert (report["commands"]["bad_timestamps"], report["kernels"]) == (100, [])
    assert "does not count nanoseconds" in report.only("bad-timestamps")


def test_a_clock_that_stops_while_the_device_rests_still_gives_times():
    report = scenario("kernels_apart", env={**STUB, "STUB_FAULT": "clock-rests"})
    assert report.kernels == {"alpha": 10}


@pytest.mark.parametrize(
    "clock", [{"STUB_DRIFT_PPM": 2000}, {"STUB_DRIFT_PPM": -2000}, {"STUB_FAULT": "clock-step"}]
)
def test_commands_are_placed_where_they_truly_ran(clock):
    report = scenario("bursts", env={**STUB, **clock, "STUB_TRUTH": "truth"})
    truth = [int(line) - report["start_unix_ns"] for line in Path("truth").read_text().split()]
    errors = sorted(
        command["start_ns"] - true
        for command, true in zip(assert_on_timeline(), truth, strict=True)
    )
    # Drift left uncorrected would spread them over 200 µs.
    assert errors[-10] - errors[10] < 40_000
    assert abs(errors[50]) < 100_000


@pytest.mark.threaded
@pytest.mark.parametrize("fault", ["late-callbacks", "no-callbacks"])
def test_nothing_depends_on_callbacks_coming(fault):
    assert unchanged("callbacks", env={**STUB, "STUB_FAULT": fault}).kernels == {"alpha": 20}


@pytest.mark.threaded
def test_callbacks_from_inside_the_driver_s_lock_do_not_deadlock():
    report = scenario("threads", 1000, env=STUB)
    assert report.counts("transfers", "kind") == {"map": 8000, "unmap": 8000}


def test_the_user_s_own_layer_is_kept():
    report = scenario("kernels", 7, env={"OPENCL_LAYERS": COUNTING_LAYER})
    assert "counted 7" in report.done.stdout
    assert report.kernels == {"alpha": 7}


@pytest.mark.uninstrumented
def test_children_of_an_opencl_process_get_that_layer_too():
    program = f"""import ctypes
ctypes.CDLL("libOpenCL.so.1").clGetPlatformIDs(0, None, ctypes.byref(ctypes.c_uint()))
ctypes.CDLL(None).system(b"{SCENARIOS} kernels 7")"""
    report = profile("/usr/bin/python3", "-c", program, env={"OPENCL_LAYERS": COUNTING_LAYER})
    assert ("counted 7" in report.done.stdout, report.kernels) == (True, {"alpha": 7})


def test_the_layer_works_above_another():
    done = execute(
        SCENARIOS, "kernels", 7, env={**by_variable(), "OPENCL_LAYERS": f"{COUNTING_LAYER}:{LAYER}"}
    )
    assert "counted 7" in done.stdout
    assert Report("out").kernels == {"alpha": 7}


@pytest.mark.parametrize("copy", [False, True])
def test_a_layer_listed_twice_records_each_call_once(copy):
    second = Path(shutil.copy(LAYER, "renamed.so")).resolve() if copy else LAYER
    done = execute(
        SCENARIOS, "kernels", 7, env={**by_variable(), "OPENCL_LAYERS": f"{LAYER}:{second}"}
    )
    report = Report("out")
    assert report.calls == printed_calls(done.stdout)
    report.only()


@pytest.mark.uninstrumented
def test_a_program_built_with_address_sanitizer():
    sources = [SOURCE / f"tests/programs/{name}.c" for name in ("scenario", "rig", "commands")]
    program = compile_c("instrumented", *sources, "-D_GNU_SOURCE", "-fsanitize=address", "-lOpenCL")
    report = profile(program, "every_command")
    assert_exact(report, report.done.stdout)


@pytest.mark.uninstrumented
def test_the_layer_exports_only_its_entry_points():
    exported = execute("nm", "-D", "--defined-only", "--just-symbols", LAYER).stdout.split()
    assert exported == [
        "clDeinitLayer",
        "clGetLayerInfo",
        "clInitLayer",
        "clInitLayerWithProperties",
        "gputap_block",
        "gputap_capture",
        "gputap_woken_for",
    ]


def test_only_an_object_that_may_still_be_in_use_gets_a_destructor_callback():
    env = {**by_variable(), "OPENCL_LAYERS": f"{COUNTING_LAYER}:{LAYER}"}
    for arguments, wanted in ((["kernels", 7], 0), (["temporaries", 3], 3)):
        assert execute(SCENARIOS, *arguments, env=env).stdout.count("destructor callback") == wanted
