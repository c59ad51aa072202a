"""The HSA collector on another release of the runtime. scripts/check-rocr runs this."""

import pytest

from harness import printed, printed_calls, result_files
from hsa_harness import (
    DIRECTORY,
    ROCM,
    Details,
    assert_agrees_with_program,
    assert_described_as_in,
    hsa_scenario,
)


def checked(*arguments, **keywords):
    env = {"LD_LIBRARY_PATH": DIRECTORY / "aqlprofile", "STUB_KERNEL_US": 5}
    report = hsa_scenario(*arguments, env=env, **keywords)
    assert str(ROCM.libraries).encode() in result_files(collector="hsa")[0].read_bytes()
    return report


def test_the_description_has_the_header_s_functions_in_their_order():
    assert_described_as_in(ROCM.include)


def test_load_calls_and_unload_twice_over():
    report = checked("starts_twice")
    assert report.calls == printed_calls(report.done.stdout)
    assert [(each["call"], each["count"]) for each in report["errors"]] == [
        ("hsa_amd_queue_cu_get_mask", 2)
    ]
    assert report["processes"][0]["state"] == "closed"


def test_times_equal_the_program_s_own():
    report = checked("every_command")
    assert_agrees_with_program(report, report.done.stdout)
    report.only()


def test_locked_memory_is_not_pageable():
    checked("host_memories")
    assert [is_pageable for _, is_pageable in printed(Details().output, "copy")] == list("0011")


def test_ten_thousand_dispatches_through_64_slots():
    assert checked("dispatches", 10000, 64).kernels == {"alpha": 10000}


def test_a_kill_keeps_what_had_finished():
    assert checked("dispatches", 500, 1024, "kill", status=137).kernels == {"alpha": 500}


@pytest.mark.parametrize("scenario", [("rival_queues",), ("gated", 63, 64), ("restarts",)])
def test_kernels_are_counted_one_at_a_time(scenario):
    checked(*scenario, options=["--counters", "Wavefronts"]).only()
    kernels = Details().kernels
    assert kernels
    assert all(readings == {"Wavefronts": waves} for waves, readings in kernels)
