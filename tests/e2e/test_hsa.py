"""HSA and HIP programs on the real runtime, over a stand-in driver."""

import collections
import json
import shutil
import statistics
from pathlib import Path

import pytest

from harness import (
    GPUTAP,
    SCENARIOS,
    STUB,
    Report,
    compile_c,
    events,
    execute,
    gputap,
    in_namespaces,
    install,
    named,
    printed,
    printed_calls,
    profile,
    result_files,
)
from hsa_harness import (
    DIRECTORY,
    DRIVER,
    HSA_SCENARIOS,
    TOOLS_LIBRARY,
    Details,
    assert_agrees_with_program,
    assert_described_as_in,
    code_object,
    hip_program,
    hsa_scenario,
    stamped,
    stand_in,
)

INSTANT = {"STUB_KERNEL_US": 0}


def kernel_events(*inputs):
    return [command for command in events("command", *inputs) if command["kind"] == "kernel"]


def kernels_and_stamps():
    """Those of every_command. The runtime runs a kernel of its own first, to load the code."""
    return zip(kernel_events(), stamped()[-40:], strict=True)


def by_tools_variable(library=TOOLS_LIBRARY, **changes):
    return stand_in(HSA_TOOLS_LIB=library, GPUTAP_OUTPUT="out", **changes)


@pytest.mark.parametrize("launcher", [True, False])
def test_counts_bytes_and_durations_are_the_stamped_ones_and_the_program_s_own(launcher):
    if launcher:
        output = hsa_scenario("every_command", env={"STUB_TRUTH": "truth"}).done.stdout
    else:
        output = execute(
            HSA_SCENARIOS, "every_command", env=by_tools_variable(STUB_TRUTH="truth")
        ).stdout
    report = Report("out")
    assert_agrees_with_program(report, output)
    assert report.calls == printed_calls(output)
    report.only()
    for kernel, (_, duration) in kernels_and_stamps():
        assert abs(kernel["end_ns"] - kernel["start_ns"] - duration) <= 2


def test_kernels_are_placed_when_they_ran():
    def median_error():
        origin = hsa_scenario("every_command", env={"STUB_TRUTH": "truth"})["start_unix_ns"]
        return statistics.median(
            abs(origin + kernel["start_ns"] - start) for kernel, (start, _) in kernels_and_stamps()
        )

    # One reading of the wall clock dates a whole run, and an interruption just then shifts it all.
    assert any(median_error() < 15_000 for _ in range(4))


def test_details_of_kernels_devices_calls_memory_and_code():
    report = hsa_scenario("every_command")
    beta = named(report["kernels"])["beta"]
    assert (beta["backend"], beta["device"]) == ("hsa", "Stand-in GPU")
    assert [
        beta[key] for key in ("registers", "scalar_registers", "shared_bytes", "scratch_bytes")
    ] == [44, 64, 4096, 0]
    first = kernel_events()[0]
    assert (first["global_size"], first["local_size"], first["thread"]) == (
        [1024],
        [64],
        first["pid"],
    )
    gpu = named(report["devices"])["Stand-in GPU"]
    assert (gpu["architecture"], gpu["pci_address"], gpu["compute_units"]) == (
        "gfx906",
        "0000:3b:00.1",
        60,
    )
    assert "gfx906.hsaco" in report["modules"][0]["origin"]
    assert report["processes"][0]["peak_bytes"] == {"device": 1 << 20, "shared": 0, "host": 2 << 20}
    calls = named(events("call"))
    assert calls["hsa_executable_get_symbol_by_name"]["arguments"]["symbol_name"] == "beta.kd"
    assert calls["hsa_queue_create"]["arguments"]["size"] == 64
    assert [(each["call"], each["status"]) for each in report["errors"]] == [
        ("hsa_amd_queue_cu_get_mask", "HSA_STATUS_ERROR_INVALID_QUEUE")
    ]
    copy = named(events("command"), "call")["hsa_amd_memory_async_copy_rect"]
    assert copy["call_start_ns"] == calls["hsa_amd_memory_async_copy_rect"]["start_ns"]


def test_code_from_files_and_from_memory_is_kept_once_and_only_when_asked_for():
    original = code_object().read_bytes()
    hsa_scenario("restarts")
    assert Details().code == []
    hsa_scenario("restarts", options=["--code"])
    assert Details().code == [original]
    other = original.replace(b"clang version", b"CLANG VERSION")
    Path("other").write_bytes(other)
    hsa_scenario("code_from_memory", "other", options=["--code"])
    assert Details().code == [original, other]


def test_only_memory_that_the_runtime_does_not_know_is_pageable():
    hsa_scenario("host_memories")
    assert dict(printed(Details().output, "copy")) == {
        "100": "0",
        "200": "0",
        "300": "1",
        "400": "1",
    }


def test_chatty_calls_are_off_until_asked_for():
    assert "hsa_signal_store_screlease" not in hsa_scenario("dispatches", 10, 64).calls
    chatty = hsa_scenario("dispatches", 10, 64, options=["--chatty-calls"])
    assert (chatty.calls["hsa_signal_store_screlease"], chatty.kernels) == (10, {"alpha": 10})


@pytest.mark.parametrize("options", [[], ["--launch-skip", "9990"]])
def test_ten_thousand_dispatches_through_64_slots(options):
    report = hsa_scenario("dispatches", 10000, 64, env={"STUB_KERNEL_US": 5}, options=options)
    assert report.kernels["alpha"] + report["commands"]["filtered"] == 10000
    assert report.kernels["alpha"] == (10 if options else 10000)
    report.only()


@pytest.mark.parametrize("how", [[], ["poll"]])
def test_a_kill_keeps_what_had_finished(how):
    report = hsa_scenario("dispatches", 500, 1024, "kill", *how, env=INSTANT, status=137)
    assert report.kernels == {"alpha": 500}


@pytest.mark.parametrize("overlapping", [200, 1])
def test_kernels_that_overtake_an_unfinished_one_are_recorded(overlapping):
    report = hsa_scenario(
        "overlapping", overlapping, env={"STUB_FAULT": "overtaken", **INSTANT}, status=137
    )
    assert (report.kernels, report["commands"]["unfinished"]) == ({"alpha": 199}, 1)


def test_a_kernel_at_an_unloaded_one_s_address_has_its_own_name():
    Path("other").write_bytes(code_object().read_bytes().replace(b"alpha", b"gamma"))
    report = hsa_scenario("reloads", "other")
    assert int(printed(report.done.stdout, "reused")[0][0]) > 0
    assert report.kernels == {"alpha": 10, "gamma": 10}


def test_a_kill_shows_what_was_in_flight():
    report = hsa_scenario("gated", 3, 64, "kill", status=137)
    assert "still in flight: barrier, kernel beta, kernel beta, kernel beta" in report.only(
        "program-crashed"
    )


def test_a_queue_filled_to_its_last_slot_behind_a_barrier_does_not_deadlock():
    assert hsa_scenario("gated", 63, 64).kernels == {"beta": 63}


def test_the_pool_of_signals_is_bounded_and_the_program_is_unharmed():
    report = hsa_scenario("gated", 66000, 1 << 17, env=INSTANT)
    # The barrier takes one.
    assert (report.kernels, report["dropped_records"]) == ({"beta": 65535}, 465)
    report.only("records-dropped")


def test_running_out_of_events_harms_nothing():
    assert hsa_scenario("gated", 200, 256, env={"STUB_FAULT": "few-events"}).kernels == {
        "beta": 200
    }


def test_the_program_cannot_tell():
    report = hsa_scenario("unasked_times")
    assert report.done.stdout == execute(HSA_SCENARIOS, "unasked_times", env=stand_in()).stdout
    assert report["commands"]["timed"] == report["commands"]["submitted"] == 2


def test_a_refused_intercept_queue_becomes_a_plain_one_and_is_reported():
    report = hsa_scenario("dispatches", 5, 128, env={"STUB_FAULT": "refuse-queue"})
    assert "refused an intercept queue (status 0x1008)" in report.only("records-dropped")


def test_missing_stamps_are_bad_timestamps():
    report = hsa_scenario("dispatches", 50, 64, env={"STUB_FAULT": "zero-times"})
    assert (report.kernels, report["commands"]["bad_timestamps"]) == ({"alpha": 40}, 10)


@pytest.mark.threaded
def test_several_devices_and_threads_and_no_shutdown():
    output = hsa_scenario("threads", env={"STUB_GPUS": 2, **INSTANT}).done.stdout
    assert sorted(row["count"] for row in Report("out", "--by", "device")["kernels"]) == [
        1000,
        1000,
    ]
    threads = {int(thread): 500 for (thread,) in printed(output, "thread")}
    assert collections.Counter(kernel["thread"] for kernel in kernel_events()) == threads
    Report("out").only()


def test_repeated_start_and_shutdown():
    report = hsa_scenario("restarts")
    assert (report.kernels, report.calls) == (
        {"alpha": 2, "beta": 1},
        printed_calls(report.done.stdout),
    )
    assert (len(result_files(collector="hsa")), len(report["devices"])) == (1, 2)


def test_a_gpu_whose_registers_are_unknown_is_still_traced():
    (row,) = hsa_scenario("dispatches", 3, 64, env={"STUB_GFX": 701})["kernels"]
    assert (row["count"], row["registers"]) == (3, None)


@pytest.mark.parametrize("copy", [False, True])
def test_a_library_listed_twice_records_once(copy):
    second = Path(shutil.copy(TOOLS_LIBRARY, "renamed.so")).resolve() if copy else TOOLS_LIBRARY
    done = execute(HSA_SCENARIOS, "restarts", env=by_tools_variable(f"{TOOLS_LIBRARY} {second}"))
    assert Report("out").calls == printed_calls(done.stdout)


def test_a_path_with_spaces_and_the_user_s_own_tools():
    command = install("my tools")
    execute(command, "run", "-o", "my results", HSA_SCENARIOS, "dispatches", 3, 64, env=stand_in())
    assert Report("my results").kernels == {"alpha": 3}
    shown = ["printenv", "HSA_TOOLS_LIB", "HSA_TOOLS_ROCPROFILER_V1_TOOLS"]
    output = execute(
        command, "run", "-o", "out", *shown, env={"HSA_TOOLS_LIB": '"/a b/tool.so"'}
    ).stdout
    assert output.endswith('libgputap_hsa.so" "/a b/tool.so"\n1\n')


@pytest.mark.uninstrumented
@pytest.mark.parametrize("launcher", [True, False])
def test_a_hip_program(launcher):
    if launcher:
        output = profile(hip_program(), env=stand_in()).done.stdout
    else:
        output = execute(hip_program(), env=by_tools_variable()).stdout
    report = Report("out")
    assert report.kernels == {"void saxpy<float>(float, float const*, float*)": 5}
    assert abs(report["kernels"][0]["total_ns"] - 5 * (100_000 + 4096 * 10)) <= 10
    assert int(printed(output, "elapsed")[0][0]) >= report["kernels"][0]["total_ns"]
    moved = {row["kind"]: row["bytes"] for row in report["transfers"]}
    assert moved == {"host_to_device": 1 << 20, "device_to_host": 1 << 20, "fill": 1 << 20}
    report.only()


def on_both_runtimes(*options, **changes):
    env = stand_in(**STUB, STUB_ON_HSA=DIRECTORY / "libunder_opencl.so", **changes)
    return profile(SCENARIOS, "bursts", options=options, env=env)


def test_a_kernel_that_two_collectors_see_counts_once_with_the_details_of_both():
    report = on_both_runtimes()
    assert report["processes"][0]["collectors"] == ["hsa", "opencl"]
    assert report.kernels == {"alpha": 80, "beta": 20}
    assert [report["commands"][key] for key in ("submitted", "matched", "unmatched")] == [
        100,
        100,
        0,
    ]
    beta = named(kernel_events())["beta"]
    assert (beta["call"], beta["registers"], beta["shared_bytes"]) == (
        "clEnqueueNDRangeKernel",
        44,
        4096,
    )
    assert [device["commands"] for device in report["devices"] if device["type"] == "gpu"] == [100]


def test_a_twin_s_times_stand_in_for_bad_ones():
    assert on_both_runtimes(STUB_FAULT="zero")["commands"]["timed"] == 100


def test_kernels_that_find_no_twin_are_reported():
    report = on_both_runtimes(STUB_KERNEL_NAME="alpha")
    assert (report["commands"]["matched"], report["commands"]["unmatched"]) == (80, 40)
    assert "only one of a device's two collectors saw: 40" in report.done.stderr


@pytest.mark.parametrize("layout", [(4, 2, 600), (3, 3, 600), (1, 1, 432)])
def test_an_unknown_table_layout_is_left_alone_and_named(layout):
    report = profile(DIRECTORY / "future_runtime", TOOLS_LIBRARY, *layout)
    assert report.done.stdout == "accepted 1, untouched 1\n"
    assert "gputap stayed passive" in report.only("hsa-unavailable")


@pytest.mark.parametrize(
    ("set_up", "said"),
    [
        ("true", "there is no /dev/kfd, and the amdgpu driver is not loaded"),
        ("mkdir /sys/module/amdgpu", "--device /dev/kfd --device /dev/dri"),
        ("install -m 0 /dev/null /dev/kfd", "you may not open /dev/kfd"),
    ],
)
def test_a_runtime_that_cannot_start(set_up, said):
    private = "mkdir dev; touch dev/null; mount --bind /dev/null dev/null; mount --rbind dev /dev; mount -t tmpfs none /sys/module"
    unprivileged = "setpriv --bounding-set=-all --inh-caps=-all"
    line = f"{private}; {set_up}; {unprivileged} {GPUTAP} run -o out {HSA_SCENARIOS} starts_twice; {unprivileged} {GPUTAP} doctor || true"
    output = in_namespaces(line, "--mount", env=STUB).stdout
    assert "init 0x1008" in output
    assert said in Report("out").only("hsa-unavailable")
    assert said in output


def test_a_runtime_without_a_gpu():
    assert "lists no GPU" in hsa_scenario("starts_twice", env={"STUB_GPUS": 0}).only("no-device")


def test_a_lost_variable():
    report = profile("env", "-u", "HSA_TOOLS_LIB", HSA_SCENARIOS, "starts_twice", env=stand_in())
    assert "no longer in its HSA_TOOLS_LIB" in report.only("collector-not-loaded")


@pytest.mark.uninstrumented
def test_a_runtime_that_skipped_the_tools_library():
    skips = '#include <stdlib.h>\n__attribute__((constructor)) static void skip(void) { unsetenv("HSA_TOOLS_LIB"); }'
    register = compile_c("librocprofiler-register.so.0", skips, "-shared", "-fPIC")
    preload = f"LD_PRELOAD={register}:{DRIVER}"
    report = profile("env", preload, HSA_SCENARIOS, "starts_twice", env=stand_in())
    assert "HSA_TOOLS_DISABLE_REGISTER=1" in report.only("collector-not-loaded")


def test_doctor_profiles_a_job_on_each_gpu():
    checks = json.loads(
        gputap("doctor", "--format", "json", env=stand_in(STUB_GPUS=2, **STUB)).stdout
    )["checks"]
    trials = [
        check["detail"] for check in checks if (check["area"], check["name"]) == ("hsa", "trial")
    ]
    assert len(trials) == 2
    assert all("profiled a barrier" in trial for trial in trials)


def test_the_description_has_the_header_s_functions_in_their_order():
    assert_described_as_in(Path("/usr/include"))


def test_nothing_is_recorded_while_paused():
    report = hsa_scenario("dispatches", 10, 64, options=["--paused"])
    assert (report["commands"]["filtered"], report.calls) == (10, {})
    report.only("all-filtered")
