"""The HSA collector on another release of the runtime. scripts/check-rocr runs this."""

import os
from pathlib import Path

import pytest

from harness import SOURCE, compile_c, printed_calls, profile, result_files
from hsa_harness import (
    DIRECTORY,
    HSA_SCENARIOS,
    Details,
    assert_agrees_with_program,
    assert_described_as_in,
    code_object,
)

PREFIX = Path(os.environ["ROCR_PREFIX"])
RUNTIME = PREFIX / "lib/libhsa-runtime64.so.1"
HAS_SEPARATE_THUNK = b"libhsakmt.so" in RUNTIME.read_bytes()
needs_thunk = pytest.mark.skipif(
    not HAS_SEPARATE_THUNK, reason="this release needs a real GPU to dispatch"
)

TOPOLOGY = {
    "generation_id": "1",
    "system_properties": "platform_oem 0\nplatform_id 0\nplatform_rev 0",
    "nodes/0/gpu_id": "0",
    "nodes/0/properties": "cpu_cores_count 2\nsimd_count 0\nmem_banks_count 1\ncaches_count 0\nio_links_count 0\ncpu_core_id_base 0",
    "nodes/0/mem_banks/0/properties": "heap_type 0\nsize_in_bytes 4294967296\nflags 0\nwidth 64\nmem_clk_max 2000",
}


def stand_in_driver():
    if not HAS_SEPARATE_THUNK:
        for name, text in TOPOLOGY.items():
            Path("topology", name).parent.mkdir(parents=True, exist_ok=True)
            Path("topology", name).write_text(text + "\n")
        return [
            f"LD_PRELOAD={DIRECTORY}/libkernel_driver.so",
            f"STUB_TOPOLOGY={Path('topology').resolve()}",
        ]
    includes = [f"-isystem{PREFIX}/include{part}" for part in ("", "/hsakmt", "/libdrm")]
    newer = ["-DTHUNK_HAS_XCC"] * (
        "NumXcc" in (PREFIX / "include/hsakmt/hsakmttypes.h").read_text()
    )
    sources = sorted((SOURCE / "tests/hsa/thunk").glob("*.c"))
    # The runtime finds its own thunk through an RPATH, which only preloading beats.
    return [
        f"LD_PRELOAD={compile_c('thunk.so', *sources, '-D_GNU_SOURCE', '-shared', '-fPIC', *includes, *newer)}"
    ]


def on_release(*arguments, **keywords):
    settings = [
        f"LD_LIBRARY_PATH={PREFIX}/lib:{DIRECTORY}/aqlprofile",
        f"KERNELS={code_object()}",
        "STUB_KERNEL_US=5",
        *stand_in_driver(),
    ]
    report = profile("env", *settings, HSA_SCENARIOS, *arguments, **keywords)
    assert str(PREFIX).encode() in result_files(collector="hsa")[0].read_bytes()
    return report


def test_the_description_has_the_header_s_functions_in_their_order():
    assert_described_as_in(PREFIX / "include")


def test_load_calls_and_unload_twice_over():
    report = on_release("starts_twice")
    assert report.calls == printed_calls(report.done.stdout)
    assert [(each["call"], each["count"]) for each in report["errors"]] == [
        ("hsa_amd_queue_cu_get_mask", 2)
    ]
    assert report["processes"][0]["state"] == "closed"


@needs_thunk
def test_times_equal_the_program_s_own():
    report = on_release("every_command")
    assert_agrees_with_program(report, report.done.stdout)
    report.only()


@needs_thunk
def test_ten_thousand_dispatches_through_64_slots():
    assert on_release("dispatches", 10000, 64).kernels == {"alpha": 10000}


@needs_thunk
def test_a_kill_keeps_what_had_finished():
    assert on_release("dispatches", 500, 1024, "kill", status=137).kernels == {"alpha": 500}


@needs_thunk
@pytest.mark.parametrize("scenario", [("rival_queues",), ("gated", 63, 64), ("restarts",)])
def test_kernels_are_counted_one_at_a_time(scenario):
    on_release(*scenario, options=["--counters", "Wavefronts"]).only()
    kernels = Details().kernels
    assert kernels
    assert all(readings == {"Wavefronts": waves} for waves, readings in kernels)
