"""pip's build from source, and what a build says when it lacks something."""

import json
import re
import shutil
from pathlib import Path

import pytest

from harness import SOURCE, execute
from wheel_harness import (
    VERSION,
    assert_complete,
    assert_profiles_python,
    new_environment,
    repository,
)

pytestmark = pytest.mark.uninstrumented
DESCRIBE = """import gputap, pytest_gputap, json, importlib.metadata as metadata
found = metadata.distribution("gputap")
print(json.dumps([gputap.__path__[0], found.version, found.requires, found.read_text("WHEEL"),
                  {each.group: each.value for each in found.entry_points}]))"""


def test_an_install_from_a_git_url_profiles_pyopencl():
    # Debian's PyOpenCL saves a download, and no optimisation saves most of the build's time.
    tools = new_environment("an environment", "--system-site-packages")
    quickly = "--config-settings=cmake.build-type=None"
    execute(tools / "pip", "install", quickly, f"git+{repository()}", timeout=600)
    shutil.rmtree("repository")
    assert_profiles_python([tools / "gputap"], tools / "python")

    package, version, requires, wheel, entries = json.loads(
        execute(tools / "python", "-c", DESCRIBE).stdout
    )
    assert version == VERSION
    assert all("extra ==" in each for each in requires)
    # Only scripts/release may promise a glibc.
    assert re.search(r"Tag: py3-none-linux_\w+\n", wheel)
    assert entries == {"console_scripts": "gputap.__main__:main", "pytest11": "pytest_gputap"}
    assert Path(package, "py.typed").exists()
    assert_complete(Path(package, "native"))
    assert not list(Path(package).rglob("*.md"))


def test_a_build_for_pip_names_all_that_it_lacks():
    lacking = ["-DSKBUILD=2", "-DOPENCL_INCLUDE_DIR=", "-DLIBIBERTY_LIBRARY="]
    done = execute(
        "cmake", "-S", SOURCE, "-B", "build", *lacking, env={"PKG_CONFIG_LIBDIR": "."}, status=1
    )
    install = re.search("sudo apt-get install (.*)", done.stderr)[1].split()
    assert {"libdw-dev", "libiberty-dev", "libzstd-dev", "opencl-c-headers"} < set(install)
    assert "cmake" not in install
    assert re.search("conda install -c conda-forge c-compiler .* opencl-headers", done.stderr)


def with_only(*tools):
    Path("bin").mkdir(exist_ok=True)
    for tool in tools:
        Path("bin", tool).symlink_to(shutil.which(tool))
    return {"PATH": Path("bin").resolve(), "CC": None}


def test_without_apt_the_set_up_script_names_what_is_missing():
    def missing(env, status):
        done = execute(SOURCE / "scripts/install-packages", "build", env=env, status=status)
        return dict(re.findall(r"Missing: (\S+) \(Fedora and RHEL: (\S+);", done.stderr))

    lacking = missing(with_only("dirname", "grep", "ls", "cmake"), 1)
    assert (lacking["zstd.h"], lacking["cc"], "cmake" in lacking) == ("libzstd-devel", "gcc", False)
    assert missing(with_only("cc", "pkg-config"), 1) == {"ninja": "ninja-build"}
    assert missing(with_only("ninja"), 0) == {}
