"""The HSA collector on a real GPU. scripts/check-amd-gpu runs this."""

import json
import re

import pytest

from harness import gputap, named, printed, profile
from hsa_harness import HSA_SCENARIOS, Details, assert_agrees_with_program, code_object, hip_program


@pytest.fixture
def architecture():
    checks = json.loads(gputap("doctor", "--format", "json", status=None).stdout)["checks"]
    checks = named([check for check in reversed(checks) if check["area"] == "hsa"])
    assert "device" in checks, checks["runtime"]
    assert checks["trial"]["status"] == "ok", checks["trial"]
    return re.search(r"\((gfx\w+)\)", checks["device"]["detail"])[1]


def on_gpu(architecture, *arguments, **keywords):
    return profile(
        HSA_SCENARIOS, *arguments, env={"KERNELS": code_object(architecture)}, **keywords
    )


def test_times_equal_the_program_s_own(architecture):
    report = on_gpu(architecture, "every_command")
    assert_agrees_with_program(report, report.done.stdout)
    report.only()


def test_ten_thousand_dispatches_through_64_slots(architecture):
    assert on_gpu(architecture, "dispatches", 10000, 64).kernels == {"alpha": 10000}


def test_a_kill_keeps_what_had_finished(architecture):
    assert on_gpu(architecture, "dispatches", 500, 1024, "kill", status=137).kernels == {
        "alpha": 500
    }


@pytest.mark.parametrize(
    "scenario", [("sizes", 1, 7, 4096), ("crossed_queues",), ("rival_queues",)]
)
def test_counted_wavefronts_are_those_launched(architecture, scenario):
    report = on_gpu(architecture, *scenario, options=["--counters", "basic"])
    if "has no table" in str(report["diagnoses"]):
        pytest.skip(f"the counters of {architecture} are not in the table")
    report.only()
    kernels = Details().kernels
    assert kernels
    for waves, readings in kernels:
        assert readings["Wavefronts"] == waves
        assert 0 <= readings["VALUBusy"] <= 100


def test_a_hip_program(architecture):
    report = profile(hip_program(architecture=architecture))
    assert list(report.kernels.values()) == [5]
    assert int(printed(report.done.stdout, "elapsed")[0][0]) >= report["kernels"][0]["total_ns"]
    report.only()
