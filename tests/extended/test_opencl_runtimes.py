"""Other drivers and loaders. scripts/extended installs them and runs this."""

import itertools
import os
from pathlib import Path

import pytest

from harness import (
    BASE_ENVIRONMENT,
    SCENARIOS,
    assert_exact,
    assert_on_timeline,
    events,
    execute,
    gputap,
    named,
    printed_calls,
    register_drivers,
    result_files,
    scenario,
)

RUNTIMES = Path(os.environ["TEST_RUNTIMES"])


def conda_driver(name):
    return next((RUNTIMES / name / "etc/OpenCL/vendors").glob("*.icd")).read_text().strip()


def driver(name):
    library = (
        "/usr/lib/oclgrind/liboclgrind-rt-icd.so" if name == "oclgrind" else conda_driver(name)
    )
    return {**register_drivers("vendors", only=library), "POCL_CACHE_DIR": Path("cache").resolve()}


@pytest.fixture(params=["ocl-icd", "khronos"])
def loader(request):
    path = (
        os.environ.get("KHRONOS_LOADER") if request.param == "khronos" else RUNTIMES / "ocl-icd/lib"
    )
    if not path:
        pytest.skip("KHRONOS_LOADER does not name a Khronos loader")
    return ["--opencl-loader", path]


@pytest.mark.parametrize("name", ["oclgrind", "intel", "pocl"])
def test_kernels_land_on_the_timeline(name):
    report = scenario("bursts", env=driver(name))
    commands = assert_on_timeline()
    assert report.kernels == {"alpha": 80, "beta": 20}
    assert report["commands"]["misfit"] == 0
    assert all(a["end_ns"] <= b["start_ns"] + 2000 for a, b in itertools.pairwise(commands))
    report.only()


@pytest.mark.parametrize("name", ["oclgrind", "intel", "pocl"])
def test_counts_bytes_and_durations_are_exact(name):
    report = scenario("every_command", *["1.2"] * (name == "oclgrind"), env=driver(name))
    assert_exact(report, report.done.stdout)


@pytest.mark.parametrize("name", ["intel", "pocl"])
@pytest.mark.parametrize("how", ["finish", "wait", "status", "callback", "other-queue"])
def test_a_kill_loses_nothing(name, how):
    assert scenario("kernels", 100, how, "kill", env=driver(name), status=137).kernels == {
        "alpha": 100
    }


@pytest.mark.parametrize("name", ["intel", "pocl"])
@pytest.mark.parametrize("program", ["queue_properties", "reference_counts", "callbacks"])
def test_the_program_cannot_tell(name, program):
    env = driver(name)
    assert scenario(program, env=env).done.stdout == execute(SCENARIOS, program, env=env).stdout


@pytest.mark.parametrize("name", ["intel", "pocl"])
def test_threads_and_callbacks(name):
    assert scenario("threads", 2000, env=driver(name)).counts("transfers", "kind") == {
        "map": 16000,
        "unmap": 16000,
    }


def test_intel_unified_memory():
    report = scenario("unified_memory", env=driver("intel"))
    assert report.calls == printed_calls(report.done.stdout)
    assert {row["kind"]: row["bytes"] for row in report["transfers"]} == {
        "fill": 4096,
        "host_to_device": 1000,
        "device_to_host": 2000,
    }
    assert report["processes"][0]["peak_bytes"] == {
        "device": 65536 + 4096,
        "shared": 0,
        "host": 2048,
    }


def test_revised_command_buffers():
    report = scenario("command_buffer", "revised", env=driver("pocl"))
    assert report.counts("other_commands", "kind") == {"command_buffer": 5}
    assert named(events("call"))["clCommandCopyBufferKHR"]["arguments"]["size"] == 321


@pytest.mark.parametrize("name", ["intel", "pocl"])
def test_a_partition_that_is_made_again_has_the_same_devices(name):
    """It takes many rounds for a callback to be late enough to crash PoCL."""
    report = scenario("split_again", 500, env=driver(name))
    assert [each["commands"] for each in report["devices"]] == [0, 500, 500]


@pytest.mark.parametrize("name", ["intel", "pocl"])
@pytest.mark.parametrize("after", ["nothing", "kernel"])
def test_a_command_buffer_is_timed_from_its_start(name, after):
    report = scenario("buffer_of_work", after, env=driver(name))
    report.only()
    commands = events("command")
    buffers = [each for each in commands if each["kind"] == "command_buffer"]
    assert [each["end_ns"] - each["start_ns"] > 200_000 for each in buffers] == [True] * 3
    assert all(a["end_ns"] <= b["start_ns"] + 2000 for a, b in itertools.pairwise(commands))
    assert report["commands"]["misfit"] == 0


def test_a_command_buffer_on_intel_whose_start_is_unknown_is_not_timed():
    report = scenario("buffer_of_work", "event", env=driver("intel"))
    assert (report["commands"]["bad_timestamps"], report["other_commands"]) == (3, [])


def test_pocl_s_copy_of_a_rectangle():
    report = scenario("copied_rectangle", env=driver("pocl"))
    moved = {row["kind"]: row["bytes"] for row in report["transfers"]}
    assert moved == {"device_to_host": 24}
    report.only()


def test_other_loaders(loader):
    report = scenario("every_command", options=loader)
    assert_exact(report, report.done.stdout)
    assert str(Path(loader[1]).resolve()).encode() in result_files()[0].read_bytes()
    assert scenario("exit_handlers", options=loader).kernels == {"alpha": 3}
    assert scenario("never_looks", options=loader).kernels == {"alpha": 11}
    assert scenario("command_buffer", options=loader).counts("other_commands", "kind") == {
        "command_buffer": 5
    }


def test_no_platform_under_other_loaders(loader):
    said = scenario(
        "looks_around", options=loader, env=register_drivers("vendors", gone="libgone.so")
    ).only("no-platform")
    assert "gone.icd" in said


def test_the_cuda_toolkit_s_loader():
    toolkit = {"LD_LIBRARY_PATH": RUNTIMES / "cuda-loader/targets/x86_64-linux/lib"}
    toolkit["OCL_ICD_VENDORS"] = BASE_ENVIRONMENT["OCL_ICD_VENDORS"] + "/"  # it needs the slash
    said = scenario("lingers", env=toolkit).only("loader-without-layers")
    assert "targets/x86_64-linux/lib/libOpenCL.so" in said
    assert scenario("lingers", env=toolkit, options=["--opencl-loader", "system"]).kernels == {
        "beta": 1
    }
    assert "cannot load layers" in gputap("doctor", env=toolkit, status=1).stdout
