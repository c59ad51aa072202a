"""Packages from PyPI, which bring OpenCL loaders of their own. scripts/extended installs them."""

import os
import re
import shutil
from pathlib import Path

from harness import STUB_DRIVER, execute, gputap, profile, register_drivers

WHEELS = {"PYTHONPATH": Path(os.environ.get("TEST_RUNTIMES", "build/runtimes"), "wheels").resolve()}
PYTHON = ["/usr/bin/python3", "-c"]

TRANSFORMS = """import numpy, pyopencl, pyopencl.array, pyvkfft.fft
queue = pyopencl.CommandQueue(pyopencl.create_some_context(False))
line = pyopencl.array.to_device(queue, numpy.arange(256).astype("complex64"))
for _ in range(7):
    pyvkfft.fft.fftn(line, line)
    pyvkfft.fft.ifftn(line, line)
print(line.get().real.round().sum())
"""
TREES = """import lightgbm, numpy
rows = numpy.random.default_rng(0).normal(size=(5000, 16)).astype("float32")
settings = dict(device="gpu", gpu_platform_id=0, gpu_device_id=0, num_threads=1, verbose=-1)
data = lightgbm.Dataset(rows, rows[:, 0] * rows[:, 1])
print(lightgbm.train(settings, data, 3).predict(rows).sum().round(2))
"""
DYNAMICS = """import openmm
system, force = openmm.System(), openmm.NonbondedForce()
for _ in range(64):
    system.addParticle(40)
    force.addParticle(0, 0.3, 1)
system.addForce(force)
integrator = openmm.VerletIntegrator(0.001)
context = openmm.Context(system, integrator, openmm.Platform.getPlatformByName("OpenCL"))
context.setPositions([(at % 4, at // 4 % 4, at // 16) for at in range(64)])
integrator.step(5)
context.getState(getEnergy=True)
"""


def test_pyvkfft_with_no_flag():
    report = profile(*PYTHON, TRANSFORMS, env=WHEELS)
    assert report.done.stdout == execute(*PYTHON, TRANSFORMS, env=WHEELS).stdout == "32640.0\n"
    assert report.kernels == {"VkFFT_main": 14}
    report.only()


def test_pyvkfft_with_its_code_kept():
    options = ["--code", "--opencl-loader", "system"]
    assert profile(*PYTHON, TRANSFORMS, env=WHEELS, options=options).kernels == {"VkFFT_main": 14}
    assert "void VkFFT_main (" in gputap("kernel", "out", "VkFFT_main").stdout


def test_lightgbm_with_the_flag_that_gputap_suggests():
    env = WHEELS | {"HOME": Path.cwd()}
    unseen = profile(*PYTHON, TREES, env=env)
    said = unseen.only("loader-without-layers")
    assert "lib_lightgbm.so, which has a built-in OpenCL loader" in said
    flag = re.search(r"Run again with (.*)\.", said)[1].split()
    report = profile(*PYTHON, TREES, env=env, options=flag)
    assert report.done.stdout == unseen.done.stdout
    assert report.kernels == {"histogram256": report.calls["clEnqueueNDRangeKernel"]}
    report.only()


def test_keeping_openmm_s_code_compiles_nothing_more():
    def compiled(cache, *options):
        env = WHEELS | {"POCL_CACHE_DIR": Path(cache).resolve()}
        assert profile(*PYTHON, DYNAMICS, env=env, options=options).kernels
        return sorted(path.name for path in Path(cache).rglob("*.so"))

    assert compiled("with", "--code") == compiled("without") != []


def test_a_driver_that_is_registered_in_pyopencl_s_own_directory():
    shutil.copytree(WHEELS["PYTHONPATH"] / "pyopencl/.libs", "pyopencl/.libs")
    loader = next(Path("pyopencl/.libs").resolve().glob("libOpenCL*"))
    holds_it = f"import ctypes, time; ctypes.CDLL({str(loader)!r}); time.sleep(0.4)"
    env = register_drivers("none")
    register_drivers(loader.parent, bundled="libgone.so")
    said = profile(*PYTHON, holds_it, env=env).only("no-platform")
    assert ".libs/bundled.icd names libgone.so" in said
    register_drivers(loader.parent, bundled=STUB_DRIVER)
    profile(*PYTHON, holds_it, env=env).only("no-gpu-api")
