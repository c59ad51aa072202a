"""What scripts/release has put in dist/: by each installer, and on RHEL 8's glibc."""

import os
import re
import shutil
import sys
import zipfile
from pathlib import Path

import pytest

from harness import BUILD, SOURCE, Report, execute, in_namespaces, needs_of
from wheel_harness import (
    VERSION,
    assert_complete,
    assert_profiles_python,
    new_environment,
    repository,
)

RUNTIMES = Path(os.environ["TEST_RUNTIMES"])
WHEEL = SOURCE / f"dist/gputap-{VERSION}-py3-none-manylinux_2_28_x86_64.whl"
TARBALL = SOURCE / f"dist/gputap-{VERSION}-linux-x86_64.tar.gz"
TOOLS = SOURCE / "build/release/tools"
OLD_LOADER = RUNTIMES / "ocl-icd-2.2/lib/libOpenCL.so.1"


def unpacked_tarball():
    execute("tar", "-xf", TARBALL)
    return Path(TARBALL.name.removesuffix(".tar.gz")).resolve()


def test_every_file_keeps_to_the_floor_and_searches_only_its_own_tree():
    said = execute(TOOLS / "bin/auditwheel", "show", WHEEL).stdout
    assert int(re.search(r'platform tag: "manylinux_2_(\d+)', " ".join(said.split()))[1]) <= 28
    zipfile.ZipFile(WHEEL).extractall("wheel")
    for prefix in (Path("wheel/gputap/native").resolve(), unpacked_tarball()):
        (prefix / "bin/gputap").chmod(0o755)
        assert_complete(prefix)
        for file in [prefix / "bin/gputap", *prefix.glob("lib/**/*.so*")]:
            assert needs_of(file)[1] <= (2, 28), file
            assert not re.search(r"path: (\[|.*:)/", execute("readelf", "-d", file).stdout), file


def test_a_virtual_environment():
    tools = new_environment("an environment")
    execute(tools / "pip", "install", WHEEL, "pyopencl")
    assert_profiles_python([tools / "gputap"], tools / "python")
    assert_profiles_python([tools / "python", "-m", "gputap"], tools / "python")


def test_the_user_s_folder_and_a_target_that_is_moved():
    pip = [sys.executable, "-m", "pip", "install", "--break-system-packages"]
    home = {"PYTHONUSERBASE": Path("home").resolve()}
    execute(*pip, "--user", WHEEL, env=home)
    assert_profiles_python(["home/bin/gputap"], sys.executable, env=home)
    execute(*pip, "--target", "target", WHEEL)
    moved = {"PYTHONPATH": Path("target").rename("moved, with spaces").resolve()}
    assert_profiles_python([sys.executable, "-m", "gputap"], sys.executable, env=moved)


def test_uv():
    tools = new_environment("tools")
    execute(tools / "pip", "install", "uv")
    env = {f"UV_{name}_DIR": Path(name).resolve() for name in ("CACHE", "TOOL", "TOOL_BIN")}
    env |= {"UV_PYTHON": sys.executable}
    execute(tools / "uv", "venv", env=env)
    execute(tools / "uv", "pip", "install", "--python", ".venv", WHEEL, "pyopencl", env=env)
    execute(tools / "uv", "tool", "install", WHEEL, env=env)
    for command in ([".venv/bin/gputap"], ["TOOL_BIN/gputap"], [tools / "uvx", WHEEL]):
        assert_profiles_python(command, ".venv/bin/python", env=env)


def conda_environment(*packages):
    """Returns the words that run a command in it."""
    prefix = ["--prefix", Path("conda").resolve()]
    execute("micromamba", "create", "--yes", *prefix, "--channel", "conda-forge", *packages)
    return ["micromamba", "run", *prefix]


def test_conda_with_its_own_loader_and_driver():
    inside = conda_environment("python=3.13", "pip", "pyopencl", "pocl-cpu")
    execute(*inside, "pip", "install", WHEEL)
    assert_profiles_python([*inside, "gputap"], "python", env={"OCL_ICD_VENDORS": None})


def test_the_source_archive():
    tools = new_environment("environment")
    execute(tools / "pip", "install", SOURCE / f"dist/gputap-{VERSION}.tar.gz", "pyopencl")
    assert_profiles_python([tools / "gputap"], tools / "python")


def test_a_build_without_root_by_the_command_that_cmake_gives():
    lacking = execute("cmake", "-S", SOURCE, "-B", "b", env={"PKG_CONFIG_LIBDIR": "."}, status=1)
    packages = re.search("conda install -c conda-forge (.*)", lacking.stderr)[1].split()
    inside = conda_environment("python=3.14", "pip", *packages)
    Path("empty").mkdir()
    install = f"{' '.join(map(str, inside))} pip install git+{repository()} pyopencl"
    in_namespaces(f"mount --bind empty /usr/include; {install}", "--mount")
    assert_profiles_python([*inside, "gputap"], "python")
    assert len(list(Path("conda/lib").glob("python3.??/*/gputap/native/lib/libgputap_*"))) == 6


@pytest.fixture
def on_rhel_8():
    """The words that run a command with only RHEL 8's glibc, a loader as old, and conda's PoCL."""
    sysroot = next(RUNTIMES.glob("sysroot-2.28/*/sysroot"))
    words = ["bwrap", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp"]
    words += ["--ro-bind", "/sys", "/sys", "--symlink", "/lib64", "/usr/lib64"]
    shutil.copytree(sysroot / "lib64", "lib64", symlinks=True)
    # NumPy needs the C++ runtime, and PoCL a linker.
    for library in (OLD_LOADER, TOOLS / "lib/libstdc++.so.6", TOOLS / "lib/libgcc_s.so.1"):
        shutil.copy(library, "lib64")
    words += ["--ro-bind", TOOLS, TOOLS, "--setenv", "PATH", "/usr/bin"]
    words += ["--symlink", TOOLS / "bin/x86_64-conda-linux-gnu-ld", "/usr/bin/ld"]
    words += ["--ro-bind", Path("lib64").resolve(), "/lib64"]
    words += ["--ro-bind", RUNTIMES / "pocl/etc/OpenCL", "/etc/OpenCL"]
    words += ["--ro-bind", RUNTIMES, RUNTIMES, "--bind", Path.cwd(), Path.cwd()]
    words += ["--unsetenv", "OCL_ICD_VENDORS", "--setenv", "POCL_CACHE_DIR", Path("pocl").resolve()]
    flags = [f"--sysroot={sysroot}", f"-B{sysroot}/usr/lib64", f"-L{sysroot}/usr/lib64"]
    headers = ["-idirafter", "/usr/include"]
    execute("cc", "-g", *flags, *headers, SOURCE / "examples/heat.c", OLD_LOADER, "-o", "heat")
    return words


@pytest.mark.parametrize("package", ["wheel", "tarball"])
def test_on_rhel_8_the_remedy_for_its_loader_works(on_rhel_8, package):
    if package == "wheel":
        tools = new_environment("environment", python=RUNTIMES / "python-3.9/bin/python")
        execute(tools / "pip", "install", WHEEL, "pyopencl")
        python = [*on_rhel_8, tools / "python"]
        assert execute(*python, "-c", "import os; print(os.confstr(2))").stdout == "glibc 2.28\n"
        command = [*python, "-m", "gputap"]
        assert_profiles_python(command, tools / "python")
    else:
        command = [*on_rhel_8, unpacked_tarball() / "bin/gputap"]

    remedy = "`gputap run --opencl-loader system -- COMMAND`"
    assert remedy in " ".join(execute(*command, "doctor", status=None).stdout.split())
    execute(*command, "run", "-o", "empty", "./heat")
    assert remedy in Report("empty").only("loader-without-layers")
    execute(*command, "run", "-o", "whole", "--opencl-loader", "system", "--", "./heat")
    assert (Report("whole").kernels, Report("whole").codes) == (
        {"diffuse": 1000, "sum_rows": 5},
        [],
    )
    assert re.search(r"heat\.c:\d+", execute(*command, "report", "whole").stdout)
    execute(*command, "export", "whole", "--format", "sqlite", "-o", "whole.db")


def test_a_gputap_that_brings_no_loader_says_how_to_get_one():
    tools = new_environment("environment")
    system = next(Path("/usr/lib").glob("*/libOpenCL.so.1"))
    replace = f"mount --bind {OLD_LOADER} {system}"
    path = {"PATH": f"{BUILD}/bin:{tools}:{os.environ['PATH']}"}
    heat = str(BUILD / "examples/heat")
    in_namespaces(f"{replace}; gputap run -o empty {heat}", "--mount", env=path)
    get, run = re.findall("`(.*?)`", Report("empty").only("loader-without-layers"))
    line = f"{replace}; {get}; {run.replace('COMMAND', heat)}"
    in_namespaces(line, "--mount", env=path | {"GPUTAP_OUTPUT": "out"})
    assert Report("out").kernels == {"diffuse": 1000, "sum_rows": 5}
