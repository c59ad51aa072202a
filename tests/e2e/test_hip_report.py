"""What the report says of programs on the real HIP, and on AMD's OpenCL."""

import collections
import fnmatch
import re
import runpy

import pytest

from harness import (
    BUILD,
    SOURCE,
    Report,
    counts_by_line,
    events,
    execute,
    printed,
    printed_calls,
    profile,
    script,
)
from hip_harness import Run, compiled_for_device, device, newer
from hsa_harness import PROGRAMS, ROCM, Details, amd_opencl, hip_program, on_release, stand_in

pytestmark = pytest.mark.uninstrumented
needs_roctx = pytest.mark.skipif(not ROCM.has("libroctx64"), reason="needs libroctx64")
needs_opencl = pytest.mark.skipif(not ROCM.has("libamdocl64"), reason="needs AMD's OpenCL")

OWN_OBJECTS = {"leaked-objects", "failing-calls", "allocation-in-loop"}


def run(*arguments, options=(), **env):
    return Run(arguments, env, options)


def own_findings(report):
    return {finding["code"] for finding in report["findings"]} & OWN_OBJECTS


@pytest.mark.newer_rocm
@pytest.mark.parametrize(
    "arguments",
    [("launches", 50), ("graphs", 300, 2, 2), ("events", 3), ("cooperative", 2), ("mix", 1, 2, 40)],
    ids=lambda arguments: arguments[0],
)
def test_the_calls_are_the_program_s_and_each_command_has_its_call(arguments):
    done = run(*arguments)
    made = printed_calls(done.output)
    assert done.report.calls == {name: made[name] for name in made if "LastError" not in name}
    calls = {(call["thread"], call["start_ns"]): call["name"] for call in events("call")}
    commands = events("command")
    assert len(commands) >= done.launched > 0
    for command in commands:
        assert calls[command["thread"], command["call_start_ns"]] == command["call"]
        # On older GPUs, HIP sets up a cooperative launch with a kernel of its own.
        makers = {"kernel": "Launch", "other": "LaunchCooperative|Memcpy|Memset"}
        assert re.search(makers.get(command["kind"], "Memcpy|Memset"), command["call"])


@pytest.mark.newer_rocm
@pytest.mark.parametrize("options", [[], ["--inner-calls"]])
def test_launches_and_waits_have_the_program_s_lines(options):
    report = profile(hip_program("saxpy", "-g"), env=stand_in(), options=options)
    assert counts_by_line(report, PROGRAMS / "saxpy.hip") == {
        "CHECK(hipMemcpy(x, host, sizeof host, hipMemcpyHostToDevice));": (0, 1),
        "saxpy<<<16, 256>>>(2.0f, x, y);": (5, 0),
        "CHECK(hipDeviceSynchronize());": (0, 1),
        "CHECK(hipMemcpy(host, y, sizeof host, hipMemcpyDeviceToHost));": (0, 1),
    }


@pytest.mark.newer_rocm
def test_what_hsa_calls_for_itself_on_a_gfx90a_is_not_the_program_s():
    program = hip_program(architecture="gfx90a")
    report = profile(program, env=stand_in(STUB_GFX="90a"), status=None)
    assert {name[:3] for name in report.calls} == {"hip"}


@pytest.mark.parametrize("variable", ["ROCR_VISIBLE_DEVICES", *newer("HIP_VISIBLE_DEVICES")])
def test_a_variable_that_hides_every_gpu_is_named(variable):
    program, hidden = compiled_for_device("saxpy"), device(**{variable: 99})
    alone = execute(program, env=hidden, status=None)
    report = profile(program, env=hidden, status=128 - alone.returncode)
    codes = {each["code"]: each["message"] for each in report["diagnoses"]}
    assert codes.keys() == {"no-device", "program-crashed"}
    assert f"{variable}=99" in codes["no-device"]
    profile(program, env=device(**{variable: 0}), out="seen").only()


def test_a_kernel_filter_takes_the_name_that_it_suggests():
    program = compiled_for_device("saxpy")
    missed = profile(program, options=["--kernels", "saxpi"], env=device(), out="missed")
    assert "The nearest names are: saxpy." in missed.only("all-filtered")
    report = profile(program, options=["--kernels", "saxpy"], env=device())
    assert sum(report.kernels.values()) == 5
    assert Report("out", "--kernels", "saxpy").kernels == report.kernels


def test_stacks_have_lines_though_clang_writes_no_index_of_addresses():
    report = profile(compiled_for_device("saxpy", "-g"), options=["--stacks"], env=device())
    assert all(re.match(r"main \(saxpy.hip:\d+\)", each["site"]) for each in report["sites"])
    assert report["sites"]


def test_hip_s_own_objects_and_probes_cause_no_finding():
    for options in [(), ("--inner-calls",)]:
        report = run("launches", 3, options=options).report
        assert not own_findings(report)
        report.only()


@pytest.mark.newer_rocm
def test_streams_that_come_and_go_are_no_allocations_of_the_program():
    assert run("streams", 12).report["processes"][0]["allocations"] == 12
    handles = [each["handle"] for each in events("allocation")]
    assert len(handles) - handles.count(None) == 12 < len(handles)


@pytest.mark.parametrize(
    "kind",
    [
        *["pinned", "pinned_async", "default", "device", "2d", "memset", "graph"],
        # HIP does small ones of these with the CPU, so only its calls show them.
        *newer("pageable", "pageable_async", "named", "symbol"),
    ],
)
def test_every_copy_has_its_direction_and_bytes(kind):
    done = run("copies", kind)
    asked = collections.Counter()
    for direction, size, _ in printed(done.output, "copy"):
        asked[direction] += int(size)
    assert {row["kind"]: row["bytes"] for row in done.report["transfers"]} == asked
    done.report.only()


@pytest.mark.newer_rocm
def test_a_copy_s_call_has_its_size_and_direction():
    asked = [(int(size), call) for _, size, call in printed(run("copies", "device").output, "copy")]
    calls = [call for call in events("call") if "Memcpy" in call["name"]]
    assert [(call["arguments"]["sizeBytes"], call["name"]) for call in calls] == asked
    assert [call["arguments"]["kind"] for call in calls[:3]] == [
        f"hipMemcpy{way}" for way in ("HostToDevice", "DeviceToDevice", "DeviceToHost")
    ]


@pytest.mark.newer_rocm
@pytest.mark.skipif(ROCM.version < (6,), reason="this HIP leaves unregistered memory locked")
def test_memory_is_pinned_only_while_it_is_registered():
    run("registered")
    by_pageable = collections.Counter()
    for size, is_pageable in printed(Details().output, "copy"):
        by_pageable[is_pageable] += int(size)
    assert by_pageable == {"1": 10 << 20, "0": 5 << 20}


@pytest.mark.parametrize("kind", ["plain", *newer("pooled", "virtual", "managed")])
def test_each_kind_of_memory_counts_in_the_peak(kind):
    def peak(mib):
        (process,) = run(f"{kind}_memory", 3, mib).report["processes"]
        return process["peak_bytes"]

    Run([f"{kind}_memory", 1, 32], {})  # skips the test if this release lacks the kind
    small, large = peak(32), peak(128)
    space = "shared" if kind == "managed" else "device"
    grown = {name: large[name] - small[name] for name in large if large[name] != small[name]}
    assert grown == {space: 3 * 96 << 20}


@pytest.mark.newer_rocm
def test_failed_calls_have_their_errors():
    done = run("failures")
    failed = [name for name, _ in printed(done.output, "failed")]
    assert [each["call"] for each in done.report["errors"]] == failed
    assert done.report["errors"][0]["status"] == "hipErrorOutOfMemory"


@pytest.mark.newer_rocm
def test_without_direct_dispatch_the_commands_have_no_call():
    done = run("launches", 5, AMD_DIRECT_DISPATCH=0)
    assert [command["call"] for command in events("command")] == ["(doorbell)"] * 5
    assert done.report.calls["hipLaunchKernel"] == 5
    done.report.only()


@pytest.mark.newer_rocm
def test_the_arguments_lie_where_this_release_s_header_has_them():
    generator = runpy.run_path(SOURCE / "hsa_tools/generate.py")
    header = (ROCM.include / "hip/amd_detail/hip_prof_str.h").read_text()
    described = generator["read"]("hip.api")
    checks = [f"sizeof(hip_api_data_t) == {1520 if ROCM.version >= (6,) else 840}"]
    for name in re.findall(r"(?m)^    \} (\w+);", header):
        function = next(each for each in described if fnmatch.fnmatchcase(name, each.name))
        for parameter, offset in generator["hip_offsets"](function).items():
            checks.append(f"offsetof(hip_api_data_t, args.{name}.{parameter}) == 16 + {offset}")
    assert len(checks) > 150
    lines = "".join(f'static_assert({check}, "");\n' for check in checks)
    includes = "#include <hip/hip_runtime.h>\n#include <hip/amd_detail/hip_prof_str.h>\n"
    source = script("layout.cpp", includes + lines)
    flags = ["-D__HIP_PLATFORM_AMD__", "-idirafter", "/usr/include", "-fsyntax-only", "-w"]
    execute("mkdir", "include")
    execute("ln", "-s", ROCM.include / "hip", "include/hip")
    execute("c++", "-Iinclude", *flags, source)


@pytest.mark.newer_rocm
@needs_roctx
def test_roctx_ranges_get_their_device_time():
    report = profile(compiled_for_device("annotated", "-lroctx64"), env=device())
    assert report.counts("ranges") == {"step": 3}
    assert report["ranges"][0]["device_ns"] == report["kernels"][0]["total_ns"]
    report.only()


@pytest.mark.newer_rocm
@needs_opencl
def test_amd_s_opencl_counts_each_kernel_once():
    program = on_release(BUILD / "examples/heat")
    report = profile(program, env=device(**amd_opencl()), status=None)
    assert report["processes"][0]["collectors"] == ["hsa", "opencl"]
    assert sum(report.kernels.values()) == report["commands"]["matched"] == 1005
    assert report["commands"]["unmatched"] == 0
    assert not [name for name in report.calls if name.startswith("hsa_")]
    assert not own_findings(report)


@pytest.mark.newer_rocm
@needs_opencl
def test_without_the_layer_opencl_s_calls_to_hsa_stand_for_its_own():
    program = on_release(BUILD / "examples/heat")
    env = device(**amd_opencl())
    report = profile(program, options=("--apis", "hsa"), env=env, status=None)
    assert sum(report.kernels.values()) == 1005
    assert report.calls["hsa_signal_wait_scacquire"] >= 5
    assert not own_findings(report)


@pytest.mark.parametrize("how", ["stream", "device"])
def test_a_skipped_warm_up_that_was_waited_for_hides_no_later_gap(how):
    report = run("warm_up", how, options=["--launch-skip", "3"]).report
    assert sum(report.kernels.values()) == 2
    (pause,) = events("not_recorded")
    first = next(each for each in events("command") if each["kind"] == "kernel")
    assert report["time"]["not_recorded_ns"] <= first["start_ns"] - pause["start_ns"]
