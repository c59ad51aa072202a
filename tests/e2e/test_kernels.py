"""NVIDIA's counters, `gputap counters`, kernel code and `gputap kernel`."""

import csv
import json
import os
import re
from pathlib import Path

import pytest

from cuda_harness import cuda_scenario, found_by_cmake, needs_toolkit
from harness import BUILD, GPUTAP, STUB, Report, execute, gputap, named, profile, scenario, script
from hsa_harness import code_object, hsa_scenario

WORK_NS = 100_000


def listing(*words, status=0):
    cupti = ["--cupti", found_by_cmake("CUPTI_LIBRARY")] if "GH100" in words else []
    done = gputap("counters", "--format=json", *cupti, "--device", *words, status=status)
    return json.loads(done.stdout), done.stderr


@needs_toolkit
@pytest.mark.uninstrumented
def test_the_real_library_lists_checks_and_plans_without_a_gpu():
    counters = named(listing("GH100")[0]["counters"])
    assert len(counters) > 3000
    assert "bytes" in counters["dram__bytes_read"]["description"]
    assert (
        len(listing("GH100", "basic")[0]["counters"]),
        listing("GH100", "basic")[0]["passes"],
    ) == (9, 1)
    script("list", "\ufeff lts__t_sector_hit_rate.pct\u00a0\r\n\r\n# a note\r\n")
    assert listing("GH100", "@list")[0]["passes"] == 2
    said = listing("GH100", "dram__bytes_raed.sum,sm__cycles_active", status=1)[1]
    assert "(the nearest is dram__bytes_read.sum)" in said
    assert "(the nearest is sm__cycles_active.sum) [counter-unknown]" in said


def test_amd_s_counters_and_unknown_chips():
    assert "Wavefronts" in named(listing("GFX906")[0]["counters"])
    assert listing("gfx906", "basic")[0]["passes"] == 1
    assert "the nearest is Wavefronts" in listing("gfx906", "Wavefront", status=1)[1]
    assert "gfx906" in gputap("counters", "--device", "gfx1", status=1).stderr


@needs_toolkit
def test_counted_kernels_keep_their_times_and_others_are_still_traced():
    report = cuda_scenario("every_command", options=["--counters", "basic"])
    rows = named(report["kernels"])
    counters = rows["void saxpy<float>(float, float*)"]["counters"]
    assert (counters["launches"], rows["node"]["counters"]) == (5, None)
    assert all(row["total_ns"] == row["count"] * WORK_NS for row in rows.values())
    assert named(counters["values"])["dram__bytes_read.sum"]["mean"] == 20
    assert counters["bytes_per_second"] == pytest.approx((20 + 21) * 1e9 / WORK_NS)
    assert (counters["achieved_occupancy"], counters["bound"]) == (0.6, "compute")
    assert report["serialised"]
    assert "one at a time" in report.done.stderr
    report.only()


@needs_toolkit
@pytest.mark.threaded
def test_threads_take_turns_to_be_counted():
    report = cuda_scenario("threads", options=["--counters", "dram__bytes_read.sum"])
    assert report["kernels"][0]["counters"]["launches"] == 2800
    report.only()


@needs_toolkit
def test_communication_kernels_are_never_held_back():
    report = cuda_scenario("launches", "ncclDevKernel", 2, options=["--counters", "basic"])
    assert report.kernels == {"ncclDevKernel": 2}
    report.only("counter-unavailable")


@needs_toolkit
@pytest.mark.parametrize(
    ("names", "fault", "code", "said"),
    [
        ("dram__byte_read.sum", "", "counter-unknown", "the nearest is dram__bytes_read.sum"),
        (
            "sm__inst_executed_pipe_fp16.sum",
            "",
            "counter-unavailable",
            "GH100 lacks",
        ),
        ("basic", "counters-held", "counter-unavailable", "DCGM"),
        ("basic", "restricted", "counter-permission", "NVreg_RestrictProfilingToAdminUsers=0"),
    ],
)
def test_refusals_are_told_apart_and_timings_kept(names, fault, code, said):
    report = cuda_scenario(
        "launches", "k", 3, options=["--counters", names], env={"STUB_FAULT": fault}
    )
    assert said in report.only(code)
    assert report["kernels"][0]["total_ns"] == 3 * WORK_NS


def test_a_device_without_counters():
    report = scenario("kernels", 2, options=["--counters", "basic"])
    assert (report.kernels, report["kernels"][0]["counters"]) == ({"alpha": 2}, None)
    report.only("counter-unavailable")


def test_opencl_source_and_binaries_are_kept_once_and_travel_in_a_merge():
    profile(BUILD / "examples/blur", options=["--code"])
    recorded = b"".join(path.read_bytes() for path in Path("out").iterdir())
    assert recorded.count(b"kernel void blur") == 1
    gputap("merge", "out", "-o", "all.gtap")
    page = gputap("kernel", "all.gtap", "bl*", "--save", "code").stdout
    assert "Launches: 6,144" in page
    assert "occupancy is unknown" in page
    assert Path("code/blur.cl").read_text().splitlines()[1] in page
    assert not Path("code/blur.bin").exists()


@pytest.mark.parametrize(("vendor", "asked"), [("NVIDIA Corporation", True), ("Other", False)])
def test_a_binary_is_asked_for_only_where_that_compiles_nothing(vendor, asked):
    report = scenario("kernels", 1, options=["--code"], env=STUB | {"STUB_VENDOR": vendor})
    gputap("kernel", "out", "alpha", "--save", "code")
    assert ("compiling" in report.done.stdout, Path("code/alpha.bin").exists()) == (asked, asked)


@pytest.mark.uninstrumented
def test_a_binary_that_the_program_fetches_is_kept():
    program = """import pyopencl as cl
queue = cl.CommandQueue(cl.create_some_context(False))
program = cl.Program(queue.context, "kernel void hello() {}").build()
open("own.bin", "wb").write(program.binaries[0])
program.hello(queue, (1,), None).wait()"""
    profile("/usr/bin/python3", "-c", program, options=["--code"], env={"PYOPENCL_NO_CACHE": 1})
    gputap("kernel", "out", "hello", "--save", "code")
    assert Path("code/hello.bin").read_bytes() == Path("own.bin").read_bytes()


def test_without_the_option_no_code_is_kept():
    scenario("every_command")
    assert b"kernel void" not in b"".join(path.read_bytes() for path in Path("out").iterdir())
    assert "run --code" in gputap("kernel", "out", "alpha").stdout
    assert "the nearest is 'alpha'" in gputap("kernel", "out", "alpah", status=1).stderr
    assert "one of 2 kernels that match" in gputap("kernel", "out", "*a", status=1).stderr


def test_an_amd_code_object_is_disassembled():
    hsa_scenario("every_command", options=["--code"])
    page = gputap("kernel", "out", "beta", "--save", "code").stdout
    assert "ds_write_b32" in page
    assert "ds_write_b32" not in gputap("kernel", "out", "alpha").stdout
    assert "waves fit" in page
    assert Path("code/beta.hsaco").read_bytes() == code_object().read_bytes()
    assert named(Report("out")["kernels"])["beta"]["occupancy"][0]["limited_by"]


def test_occupancy_is_in_every_report():
    share = named(hsa_scenario("every_command")["kernels"])["beta"]["occupancy"][0]["share"]
    table = gputap("report", "out", "--format=csv").stdout.splitlines()
    cells = {row["name"]: row["occupancy"] for row in csv.DictReader(table)}
    assert (float(cells["beta"]), cells["hsa_queue_create"]) == (pytest.approx(share), "")
    assert re.search(rf"beta .* {100 * share:.0f}", gputap("report", "out").stdout)


@needs_toolkit
def test_a_cubin_is_found_by_its_kernel_and_a_missing_tool_is_named():
    source = script("k.cu", "__global__ void scale(float *x) { *x *= 2; }")
    execute(found_by_cmake("NVCC"), "-cubin", "-arch=sm_90", source, "-o", "k.cubin")
    cuda_scenario("launches", "_Z5scalePf", 1, options=["--code"], env={"STUB_CUBIN": "k.cubin"})
    bare = {"PATH": os.devnull, "CUDA_HOME": os.devnull}
    assert (
        "install nvdisasm"
        in execute(GPUTAP, "kernel", "out", "scale", "--save=code", env=bare).stdout
    )
    assert Path("code/_Z5scalePf.cubin").read_bytes() == Path("k.cubin").read_bytes()
