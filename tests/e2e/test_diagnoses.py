"""Every empty or partial profile names its cause. Each test provokes one for real."""

import os
import re
import shutil
import signal
import struct
from pathlib import Path

import pytest

from harness import (
    BASE_ENVIRONMENT,
    GPUTAP,
    LAYER,
    SCENARIOS,
    SOURCE,
    STUB,
    STUB_DRIVER,
    Report,
    compile_c,
    copy_of_gputap,
    events,
    execute,
    gputap,
    named,
    profile,
    register_drivers,
    result_files,
    scenario,
    script,
)

LIBRARY = "int answer(void) { return 42; }"
LIST_PLATFORMS = SOURCE / "tests/programs/list_platforms.c"


def refused(program, status=126, code="not-executable"):
    report = profile(program, status=status)
    assert f"[{code}]" in report.done.stderr
    return report.only(code)


def test_a_script_that_uses_no_gpu():
    report = profile("/usr/bin/python3", "-c", "print('hello')")
    assert report.done.stdout == "hello\n"
    assert "under 50 ms can be missed" in report.only("no-gpu-api")


def test_a_program_that_links_opencl_and_never_calls_it():
    assert "never called it" in scenario("no_opencl", "return").only("no-gpu-api")


def test_a_program_that_only_lists_platforms():
    assert "launched no kernel" in scenario("looks_around").only("no-kernels")


def test_a_command_that_does_not_exist():
    script("here", "#!/bin/sh\n")
    assert "./here is in the current directory" in refused("here", 127, "command-not-found")
    assert "does not exist" in refused("./missing", 127, "command-not-found")


def test_libraries_and_object_files_are_not_programs():
    compile_c("part.o", LIBRARY, "-c")
    execute("ar", "rc", "libpart.a", "part.o")
    compile_c("libpart.so", LIBRARY, "-shared")
    for name, kind in (
        ("part.o", "object file"),
        ("libpart.a", "static library"),
        ("libpart.so", "shared library"),
    ):
        Path(name).chmod(0o755)
        assert kind in refused(f"./{name}")


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"#!/nowhere/python\n", "its interpreter, /nowhere/python, does not exist"),
        (b"#!/bin/sh\r\ntouch ran\r\n", "CRLF"),
        (b"#!/usr/bin/env python3\r\n", "CRLF"),
        (b"\xef\xbb\xbf#!/bin/sh\ntouch ran\n", "byte-order mark"),
        (b"MZ\x90\0\ntouch ran\n", "Windows program"),
        (b"\x01\x02\0\ntouch ran\n", "neither a program nor a script"),
    ],
)
def test_files_that_cannot_start_never_reach_a_shell(content, said):
    assert said in refused(script("file", content))
    assert not Path("ran").exists()


def test_another_architecture():
    image = bytearray(Path("/bin/true").read_bytes())
    struct.pack_into("<H", image, 18, 22)
    assert "built for s390" in refused(script("foreign", bytes(image)))


def test_a_missing_dynamic_linker():
    program = compile_c("musl", "int main(void) {}", "-Wl,--dynamic-linker=/lib/ld-none.so.1")
    assert "/lib/ld-none.so.1, does not exist" in refused(program)


def test_no_permission_and_a_directory():
    assert "chmod +x" in refused(script("plain", "#!/bin/sh\n", 0o644))
    assert "it is a directory" in refused("/tmp")


@pytest.mark.parametrize("flag", ["-static", "-static-pie"])
def test_static_programs_are_not_mistaken_for_libraries(flag):
    profile(compile_c("static", "int main(void) { return 0; }", flag)).only("no-gpu-api")


@pytest.mark.parametrize("wrapper", [[], ["env", "A=1"], ["env", *["A=1"] * 40]])
def test_a_missing_library_is_named(wrapper):
    library = compile_c("libgone.so", LIBRARY, "-shared")
    program = compile_c(
        "needy", "int answer(void); int main(void) { return answer(); }", "-L.", "-lgone"
    )
    library.unlink()
    assert "cannot find libgone.so" in profile(*wrapper, program, status=127).only(
        "missing-library"
    )


def test_a_crash_before_any_opencl_call():
    said = scenario("no_opencl", "segv", status=139).only("program-crashed")
    assert "SIGSEGV" in said
    assert "no GPU call was recorded" in said


def test_a_crash_shows_each_thread_s_call_the_last_calls_and_what_was_in_flight():
    report = scenario("stuck", "abort", status=134)
    said = report.only("program-crashed")
    assert f"process {report['processes'][0]['pid']} (scenarios) was killed by SIGABRT" in said
    assert f"thread {events('unfinished_call')[0]['thread']} was inside clFinish" in said
    assert "still in flight: kernel beta" in said
    assert "clEnqueueNDRangeKernel, clSetKernelArg = CL_INVALID_ARG_INDEX" in said
    assert f"gputap run --passthrough -- {SCENARIOS} stuck abort" in said
    assert f"--args {SCENARIOS} stuck abort" in said


def test_a_crash_inside_the_driver_and_its_control_run():
    crashing = {**STUB, "STUB_FAULT": "crash-in-finish"}
    assert "was inside clFinish" in scenario("bursts", env=crashing, status=139).only(
        "program-crashed"
    )
    control = scenario("bursts", env=crashing, options=["--passthrough"], status=139)
    assert "gputap intercepted nothing" in control.only("program-crashed", "all-filtered")
    assert (control.calls, len(control["processes"])) == ({}, 1)


def test_a_crash_behind_a_wrapper_script_names_the_program():
    said = profile("sh", "-c", f"{SCENARIOS} kernels 2 finish segv; exit $?", status=139).only(
        "program-crashed"
    )
    assert re.search(r"process \d+ \(scenarios\) was (most likely )?killed by SIGSEGV", said)


def test_a_crash_of_an_orphan():
    line = f"({SCENARIOS} kernels 2 finish segv & echo $! >pid); while kill -0 $(cat pid); do sleep 0.05; done"
    assert "(scenarios) was killed by SIGSEGV" in profile("sh", "-c", line).only("program-crashed")


def test_a_worker_that_leaves_work_unfinished():
    assert "1 command and 1 call unfinished" in scenario("stuck", "_exit").only("cut-short")


def test_a_failure_after_api_errors_lists_them_in_order():
    said = scenario("bad_launch", "fail", status=1).only("program-failed", "no-kernels")
    assert re.search(
        r"clCreateKernel returned CL_INVALID_KERNEL_NAME.*\nclEnqueueNDRangeKernel returned CL_INVALID_WORK",
        said,
    )
    assert named(events("call"))["clCreateKernel"]["arguments"]["name"] == "gamma"


def test_a_failed_build_shows_its_log():
    said = scenario("bad_build", "fail", status=1).only("program-failed", "kernel-build-failed")
    assert "clBuildProgram returned CL_BUILD_PROGRAM_FAILURE" in said
    assert "undeclared_name" in said


def test_a_failed_build_that_the_program_gets_over_is_healthy():
    scenario("bad_build", "return", "recover").only()


@pytest.mark.parametrize(
    "line",
    [
        "env -i PATH=/usr/bin {keep} {program} lingers",  # PoCL runs ld
        "OPENCL_LAYERS= {program} lingers",
        "{program} kernels 1; env -u OPENCL_LAYERS {program} lingers",
    ],
)
def test_a_lost_variable_names_the_process_and_a_command_that_works(line):
    keep = " ".join(f"{name}={value}" for name, value in BASE_ENVIRONMENT.items())
    said = profile(
        script("wrapper", "#!/bin/sh\n" + line.format(keep=keep, program=SCENARIOS))
    ).only("collector-not-loaded")
    assert re.search(r"process \d+ \(scenarios\)", said)
    assert f"`gputap run -- {SCENARIOS} lingers`" in said


def test_a_lost_variable_in_a_program_too_brief_to_sample():
    assert "no longer in its OPENCL_LAYERS" in profile(
        "env", "-u", "OPENCL_LAYERS", SCENARIOS, "looks_around", env=STUB
    ).only("collector-not-loaded")


def test_a_program_that_resets_the_variable_itself():
    assert "changed the variable itself" in scenario("resets_variable").only("collector-not-loaded")


def test_a_process_that_is_sent_to_another_directory():
    said = profile("env", "GPUTAP_OUTPUT=/proc/nowhere", SCENARIOS, "lingers").only(
        "collector-not-loaded"
    )
    assert "could not write to the output directory, /proc/nowhere" in said


@pytest.mark.uninstrumented
def test_a_privileged_program_records_nothing_and_says_so():
    program = Path(shutil.copy(SCENARIOS, "privileged")).resolve()
    os.chown(program, -1, 1 if os.geteuid() == 0 else max(set(os.getgroups()) - {os.getgid()}))
    program.chmod(0o2755)
    said = profile(program, "lingers", env=STUB).only("collector-not-loaded")
    assert f"`sudo gputap run -- {program} lingers`" in said
    assert result_files() == []


def test_no_driver_is_registered():
    nothing = register_drivers("vendors")
    report = scenario("looks_around", env=nothing)
    assert report.done.stdout == "falling back\n"
    assert f"{Path('vendors').resolve()} holds no .icd file" in report.only("no-platform")
    assert "OpenCL has no platform here" in profile("true", env=nothing).only("no-gpu-api")


def test_a_driver_s_library_is_gone():
    said = scenario("looks_around", env=register_drivers("vendors", gone="libgone.so")).only(
        "no-platform"
    )
    assert "vendors/gone.icd names libgone.so, which does not load" in said


@pytest.mark.parametrize(
    ("line", "said"), [("\ufeff{}", "a byte-order mark"), ("{} ", "a space or tab")]
)
def test_characters_in_an_icd_file_that_do_not_show(line, said):
    env = register_drivers("vendors", edited=line.format(STUB_DRIVER))
    assert f"edited.icd has {said}" in scenario("looks_around", env=env).only("no-platform")


def test_no_device_of_the_kind_asked_for():
    said = scenario("looks_around", "for-a-gpu").only("no-device")
    assert "clGetDeviceIDs returned CL_DEVICE_NOT_FOUND" in said


def test_a_filter_that_matches_nothing_gives_the_nearest_names():
    said = scenario("bursts", options=["--kernels", "betta"]).only("all-filtered")
    assert "left out all 100 launches. The nearest names are: beta, alpha" in said


@pytest.mark.parametrize("option", [["--delay", "1h"], ["--launch-skip", "1000"]])
def test_a_selection_that_misses_every_launch(option):
    assert option[0][2:] in scenario("bursts", options=option, env=STUB).only("all-filtered")


def test_a_directory_without_results():
    Path("wrong mount").mkdir()
    assert "`gputap doctor -o 'wrong mount'`" in Report("wrong mount").only("no-results")
    assert "[no-results]" in gputap("merge", "wrong mount", "-o", "all.gtap", status=1).stderr
    Path("100%h").mkdir()
    assert "doctor -o 100%%h`" in Report("100%h").only("no-results")


@pytest.mark.parametrize("variable", ["CUDA_INJECTION64_PATH", "NVTX_INJECTION64_PATH"])
def test_another_tool_s_injection_is_left_in_place_and_named(variable):
    command, bridge = GPUTAP, LAYER.with_name("libgputap_cupti.so")
    held = {variable: "/opt/other/libinject.so"}
    assert (
        execute(command, "run", "-o", "out", "printenv", variable, env=held).stdout
        == "/opt/other/libinject.so\n"
    )
    assert f"{variable} already names another tool, /opt/other/libinject.so" in Report("out").only(
        "cupti-busy", "no-gpu-api"
    )
    assert (
        execute(
            command, "run", "-o", "out", "--replace-injection", "printenv", variable, env=held
        ).stdout
        == f"{bridge}\n"
    )


def test_a_build_without_the_collector_says_so():
    command = copy_of_gputap("prefix")
    next(Path("prefix").rglob("*.so")).unlink()
    execute(command, "run", "-o", "out", SCENARIOS, "lingers")
    assert "this gputap has no libgputap_opencl.so" in Report("out").only("collector-not-loaded")
    assert "this build has no libgputap_opencl.so" in execute(command, "doctor").stdout


def test_children_that_have_not_recorded_yet():
    report = profile("sh", "-c", "sleep 60 >/dev/null 2>&1 & echo $!")
    os.kill(int(report.done.stdout), signal.SIGKILL)
    assert "left 1 process running" in report.only("still-running")


def test_every_code_has_a_section_and_a_test():
    codes = set(
        re.findall(r'SITUATION\(\w+, "([a-z-]+)"', (SOURCE / "config/diagnoses.def").read_text())
    )
    sections = re.findall(r"(?m)^### `([a-z-]+)`", (SOURCE / "docs/troubleshooting.md").read_text())
    tests = "".join(path.read_text() for path in Path(__file__).parent.glob("*.py"))
    assert sorted(sections) == sorted(codes)
    assert {
        code for code in codes if f'"{code}"' not in tests and f"[{code}]" not in tests
    } == set()
