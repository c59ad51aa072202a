"""Several OpenCL loaders in a process, loaders without layers, and drivers with no loader."""

import re
import shutil
from pathlib import Path

import pytest

from harness import (
    LAYER,
    SCENARIOS,
    SOURCE,
    STUB,
    STUB_DRIVER,
    Report,
    as_rank,
    by_variable,
    compile_c,
    execute,
    gputap,
    profile,
    register_drivers,
    script,
)

pytestmark = pytest.mark.uninstrumented
LIST_PLATFORMS = SOURCE / "tests/programs/list_platforms.c"
SYSTEM_LOADER = next(Path("/usr/lib").glob("*/libOpenCL.so.1"))
BY_FLAG = ["--opencl-loader", "system"]
PYTHON = """from ctypes import *
import os, time
def use(path):
    library = CDLL(path)
    def call(name, *arguments, result=c_int):
        function = getattr(library, name)
        function.restype = result
        return function(*(c_void_p(each) if type(each) is int else each for each in arguments))
    return call
def start(cl):
    platform, device = c_void_p(), c_void_p()
    assert not cl("clGetPlatformIDs", 1, byref(platform), None)
    assert not cl("clGetDeviceIDs", platform, 0xFFFFFFFF, 1, byref(device), None)
    context = cl("clCreateContext", None, 1, byref(device), None, None, None, result=c_void_p)
    return context, cl("clCreateCommandQueue", context, device, 0, None, result=c_void_p)
def run(cl, context, queue, name):
    source = byref(c_char_p(b"kernel void %s() {}" % name))
    program = cl("clCreateProgramWithSource", context, 1, source, None, None, result=c_void_p)
    assert not cl("clBuildProgram", program, 0, None, None, None, None)
    kernel = cl("clCreateKernel", program, name, None, result=c_void_p)
    size = byref(c_size_t(1))
    assert not cl("clEnqueueNDRangeKernel", queue, kernel, 1, None, size, None, 0, None, None)
    assert not cl("clFinish", queue)
first = use("libOpenCL.so.1")
"""


def python(lines, **keywords):
    return profile("/usr/bin/python3", "-c", PYTHON + lines, **keywords)


def bundled(name="libOpenCL-1a2b.so.1"):
    return repr(str(Path(shutil.copy(SYSTEM_LOADER, name)).resolve()))


def test_each_of_many_loaders_is_recorded():
    copies = ", ".join(bundled(f"libOpenCL-{number}.so") for number in range(7))
    report = python(f"""for path in ["libOpenCL.so.1", {copies}]:
        cl = use(path); run(cl, *start(cl), b"work")""")
    assert (report.kernels, report.calls["clFinish"]) == ({"work": 8}, 8)
    assert len(report["devices"]) == 1
    report.only()


def test_each_loader_keeps_its_own_platforms():
    report = python(f"""run(first, *start(first), b"one")
os.environ["OCL_ICD_VENDORS"] = {STUB["OCL_ICD_VENDORS"]!r}
second = use({bundled()}); run(second, *start(second), b"two")""")
    devices = {row["name"]: row["device"] for row in report["kernels"]}
    assert devices["two"] == "Stub GPU" != devices["one"]
    assert report.calls["clGetPlatformIDs"] == 2


@pytest.mark.parametrize(
    "beginning",
    [
        "second = use({}); own = start(first)",
        "own = start(first); second = use({}); first('clFlush', own[1])",
    ],
)
def test_a_loader_that_is_only_handed_objects(beginning):
    report = python(beginning.format(bundled()) + "; run(second, *own, b'work')")
    assert (report.kernels, report.calls["clGetPlatformIDs"]) == ({"work": 1}, 1)
    assert ("second OpenCL loader" in report.done.stderr) == ("clFlush" in beginning)
    report.only()


@pytest.mark.parametrize("ending", ["first('clFinish', own[1])", "pass"])
def test_one_that_is_used_before_it_can_be_found_is_named(ending):
    lines = f"own = start(first); run(use({bundled()}), *own, b'work'); {ending}"
    assert "libOpenCL-1a2b.so.1, while it was at work" in python(lines).only("collector-not-loaded")


def test_one_loader_with_the_layer_under_both_names_records_once():
    layers = f"{LAYER}:{str(LAYER).replace('.so', '_system.so')}"
    execute(SCENARIOS, "kernels", 3, env=STUB | by_variable() | {"OPENCL_LAYERS": layers})
    assert Report("out").calls["clEnqueueNDRangeKernel"] == 3


def old_loader(path, *flags):
    versions = script("versions", "OPENCL_1.0 { global: cl*; };")
    flags = ["-shared", "-fPIC", f"-Wl,--version-script={versions}", *flags]
    return compile_c(path, SOURCE / "tests/stub/old_loader.c", *flags)


@pytest.mark.parametrize("found_by", ["library path", "rpath", "its own name"])
def test_an_old_loader_is_named_and_can_be_replaced(found_by):
    name = "libOpenCL-1a2b.so.1" if found_by == "its own name" else "libOpenCL.so.1"
    loader = old_loader(f"old/{name}", f"-Wl,-soname,{name}")
    rpath = [] if found_by == "library path" else ["-Wl,--disable-new-dtags,-rpath,$ORIGIN/old"]
    program = compile_c("program", LIST_PLATFORMS, loader, *rpath)
    env = {} if rpath else {"LD_LIBRARY_PATH": loader.parent}
    said = profile(program, env=env).only("loader-without-layers")
    assert f"loaded {loader}, which cannot load layers" in said
    capable = re.search(r"(\S+) can load layers\. Run `gputap run --opencl-loader system", said)[1]
    for choice in ("system", capable):
        report = profile(program, env=env, options=["--opencl-loader", choice])
        assert report.calls == {"clGetPlatformIDs": 1}
        report.only("no-kernels")
    refusal = gputap("run", "--opencl-loader", loader, "true", status=125)
    assert "cannot load layers" in refusal.stderr


def test_an_old_loader_that_is_opened_by_its_path_gets_a_remedy_that_works():
    loader = old_loader("libOpenCL-1a2b.so.1")
    line = f"use({str(loader)!r})('clGetPlatformIDs', 0, None, byref(c_uint())); time.sleep(0.3)"
    execute("sh", "-c", re.search(r"`(ln .*?)`", python(line).only("loader-without-layers"))[1])
    assert python(line).calls == {"clGetPlatformIDs": 1}


def built_in(*flags):
    source = SOURCE / "tests/stub/built_in_loader.c"
    library = compile_c(
        "libtrees.so", source, "-shared", "-fPIC", f'-DDRIVER="{STUB_DRIVER}"', *flags
    )
    return f"assert not use({str(library)!r})('work'); time.sleep(0.4)"


def test_a_built_in_loader_is_named_and_the_remedy_works():
    said = python(built_in(), env=STUB).only("loader-without-layers")
    assert "libtrees.so, which has a built-in OpenCL loader that cannot load layers" in said
    assert str(STUB_DRIVER) in said
    assert " ".join(BY_FLAG) in said
    report = python(built_in(), env=STUB, options=BY_FLAG)
    assert (report.calls, report.codes) == ({"clGetPlatformIDs": 1}, ["no-kernels"])


def test_the_flag_is_not_suggested_where_it_cannot_work():
    said = python(built_in("-DHIDES_ITS_LOADER"), env=STUB).only("loader-without-layers")
    assert ("libtrees.so" in said, "-lOpenCL" in said, "--opencl-loader" in said) == (
        True,
        True,
        False,
    )


def test_a_built_in_loader_beside_a_recorded_one():
    lines = f"run(first, *start(first), b'seen'); {built_in()}"
    report = python(lines, env=STUB)
    assert report.kernels == {"seen": 1}
    assert "also loaded" in report.only("loader-without-layers")
    python(lines, env=STUB, options=BY_FLAG).only()


@pytest.mark.parametrize("setting", ["registered", "unregistered", "rank", "flag"])
def test_a_driver_with_no_loader_is_named(setting):
    env = {"registered": STUB, "unregistered": register_drivers("none"), "rank": as_rank(0, 1)}
    program = f"import ctypes, time; ctypes.CDLL({str(STUB_DRIVER)!r}); time.sleep(0.3)"
    options = BY_FLAG if setting == "flag" else []
    report = profile("/usr/bin/python3", "-c", program, env=env.get(setting), options=options)
    assert f"{STUB_DRIVER} itself. It bypassed the loader" in report.only("collector-not-loaded")
    assert "[collector-not-loaded]" in report.done.stderr


def test_a_program_among_the_arguments_runs_none_of_its_code():
    marks = '#include <stdio.h>\nint main(void) { return !fopen("ran", "w"); }'
    linker = compile_c("ld-linux-own.so", marks)
    compile_c("stranger", "int main(void) {}", f"-Wl,--dynamic-linker={linker}")
    profile("ls", "./stranger").only("no-gpu-api")
    assert not Path("ran").exists()


def relocated_loader(vendors):
    """The system's loader with another built-in directory, as conda installs one."""
    old = b"/etc/OpenCL/vendors"
    Path("lib").mkdir()
    image = SYSTEM_LOADER.read_bytes().replace(old, vendors.ljust(len(old), b"\0"))
    Path("lib/libOpenCL.so.1").write_bytes(image)
    return {"LD_LIBRARY_PATH": Path("lib").resolve(), "OCL_ICD_VENDORS": ""}


def test_the_directory_is_the_one_that_this_loader_reads():
    env = relocated_loader(b"/own/OpenCL/vendors")
    said = profile(SCENARIOS, "looks_around", env=env).only("no-platform")
    for text in (said, " ".join(gputap("doctor", env=env).stdout.split())):
        assert "/own/OpenCL/vendors holds no .icd file" in text
        has_drivers = any(Path("/etc/OpenCL/vendors").glob("*.icd"))
        assert ("set OCL_ICD_VENDORS=/etc/OpenCL/vendors" in text) == has_drivers
    env["OPENCL_VENDOR_PATH"] = register_drivers("chosen", gone="libgone.so")["OCL_ICD_VENDORS"]
    assert "chosen/gone.icd" in profile(SCENARIOS, "looks_around", env=env).only("no-platform")


def test_a_loader_that_does_not_show_its_directory():
    env = relocated_loader(b"/nowhere")
    said = profile(SCENARIOS, "looks_around", env=env).only("no-platform")
    assert "Where it looks for drivers is not known" in said
    assert "drivers is not known" in " ".join(gputap("doctor", env=env).stdout.split())


def test_a_variable_that_this_loader_ignores_registers_nothing():
    env = relocated_loader(b"/own/OpenCL/vendors") | {"OCL_ICD_FILENAMES": STUB_DRIVER}
    loader = Path("lib/libOpenCL.so.1")
    loader.write_bytes(loader.read_bytes().replace(b"ICD_FILENAMES", b"ICD_OTHERWISE"))
    said = profile(SCENARIOS, "looks_around", env=env).only("no-platform")
    assert ("holds no .icd file" in said, "ignores OCL_ICD_FILENAMES" in said) == (True, True)
