"""Programs that others wrote, on PoCL."""

import re
from pathlib import Path

import pytest

from harness import Report, by_variable, execute, profile, script

pytestmark = pytest.mark.uninstrumented

PIGLIT = next(Path("/usr/lib").glob("*/piglit/bin"))
PIGLIT_PROGRAMS = sorted(
    path.name for prefix in ("cl-api-", "cl-custom-") for path in PIGLIT.glob(prefix + "*")
)

WORKERS = """
import multiprocessing
import numpy

def work(launches):
    import pyopencl as cl
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)
    data = numpy.ones(1024, numpy.float32)
    buffer = cl.Buffer(context, cl.mem_flags.READ_WRITE, data.nbytes)
    source = "kernel void twice(global float *x) { x[get_global_id(0)] *= 2; }"
    kernel = cl.Program(context, source).build().twice
    cl.enqueue_copy(queue, buffer, data)
    for _ in range(launches):
        kernel(queue, data.shape, None, buffer)
    cl.enqueue_copy(queue, data, buffer)
    return float(data[0])

with multiprocessing.Pool(3, maxtasksperchild=1) as pool:
    print(pool.map(work, [1, 2, 3], 1))
with multiprocessing.Pool(1) as terminated:
    print(terminated.map(work, [4]))
"""


def verdicts(done):
    return done.returncode, [
        line for line in done.stdout.splitlines() if line.startswith("PIGLIT:")
    ]


def test_piglit_is_installed():
    assert len(PIGLIT_PROGRAMS) >= 48


@pytest.mark.parametrize("name", PIGLIT_PROGRAMS)
def test_piglit_gives_the_same_result(name):
    reference = execute(PIGLIT / name, status=None)
    traced = execute(PIGLIT / name, env=by_variable(), status=None)
    assert verdicts(traced) == verdicts(reference)
    assert Report("out").calls


def test_clinfo_prints_the_same():
    def steady(output):  # PoCL derives its memory sizes from what is free at the moment
        return [line for line in output.splitlines() if not re.search(r"iB\)|pixels|MHz", line)]

    assert steady(profile("clinfo").done.stdout) == steady(execute("clinfo").stdout)


def test_clpeak():
    report = profile("clpeak", "--kernel-latency")
    assert sum(report.kernels.values()) == report.calls["clEnqueueNDRangeKernel"] == 20002
    assert "20,002" in report.done.stderr
    report.only()


def test_pyopencl_with_worker_processes():
    report = profile(
        "/usr/bin/python3", script("workers.py", WORKERS), env={"PYOPENCL_NO_CACHE": 1}
    )
    assert report.done.stdout == "[2.0, 4.0, 8.0]\n[16.0]\n"
    assert sorted(row["count"] for row in Report("out", "--by", "process")["kernels"]) == [
        1,
        2,
        3,
        4,
    ]
    assert {row["kind"]: row["bytes"] for row in report["transfers"]} == {
        "host_to_device": 16384,
        "device_to_host": 16384,
    }
    assert {process["state"] for process in report["processes"]} == {"unclosed"}
    report.only()


def test_a_loader_that_is_closed_before_exit():
    program = (
        "import ctypes, _ctypes; loader = ctypes.CDLL('libOpenCL.so.1');"
        "loader.clGetPlatformIDs(0, None, ctypes.byref(ctypes.c_uint())); _ctypes.dlclose(loader._handle)"
    )
    assert profile("/usr/bin/python3", "-c", program).calls == {"clGetPlatformIDs": 1}
