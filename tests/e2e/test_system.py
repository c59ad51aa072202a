"""Registering system-wide: under --root, or in a mount namespace with a copy of /etc."""

import os
import re
import shutil
from pathlib import Path

import pytest

from cuda_harness import CUDA_SCENARIOS, driver, needs_toolkit
from harness import (
    GPUTAP,
    LAYER,
    SCENARIOS,
    SOURCE,
    STUB,
    Report,
    documented,
    execute,
    gputap,
    in_private_system,
    install,
    needs_root,
    result_files,
    script,
    server,
)
from hsa_harness import HSA_SCENARIOS, stand_in


def dormant(name):
    return LAYER.with_name(f"libgputap_{name}_system.so")


def state_of(root="root"):
    return {
        path: (path.lstat().st_mode, path.is_file() and path.read_bytes())
        for path in Path(root).rglob("*")
    }


def system(action, **options):
    return gputap("system", action, "--root", "root", **options)


def variables_after(source, **before):
    line = f"set -a; . root/etc/{source}; env"
    lines = execute("env", "-i", *(f"{k}={v}" for k, v in before.items()), "sh", "-c", line).stdout
    return dict(line.split("=", 1) for line in lines.splitlines())


@pytest.mark.parametrize("environment", [None, "", "LANG=C", 'HSA_TOOLS_LIB="/other.so"\r\n#x\n'])
def test_installing_is_idempotent_and_is_undone_exactly(environment):
    Path("root").mkdir()
    if environment is not None:
        Path("root/etc/systemd").mkdir(parents=True)
        script("root/etc/environment", environment, 0o640)
    before = state_of()
    assert "not registered" in system("status", status=1).stdout
    system("install")
    installed = state_of()
    assert Path("root/etc/OpenCL/layers/gputap.lay").read_text() == f"{dormant('opencl')}\n"
    system("install")
    assert state_of() == installed
    system("status")
    for _ in range(2):
        system("uninstall")
        assert state_of() == before


def test_other_tools_keep_their_settings():
    Path("root/etc/systemd").mkdir(parents=True)
    others = {"HSA_TOOLS_LIB": "/other.so", "CUDA_INJECTION64_PATH": "/nsys.so"}
    script("root/etc/environment", "".join(f"{k}={v}\n" for k, v in others.items()))
    script(
        "root/etc/systemd/system.conf", "[Manager]\nDefaultEnvironment=HSA_TOOLS_LIB=/other.so\n"
    )
    assert "CUDA_INJECTION64_PATH: /etc/environment sets it" in system("install").stdout
    at_login = variables_after("environment")
    assert at_login.items() >= (others | {"OPENCL_LAYERS": str(dormant("opencl"))}).items()
    in_shell = variables_after("profile.d/zz-gputap.sh", **at_login)
    assert in_shell == at_login | {"HSA_TOOLS_LIB": f"/other.so {dormant('hsa')}"}
    assert "HSA_TOOLS_LIB" not in Path("root/etc/systemd/system.conf.d/00-gputap.conf").read_text()

    with Path("root/etc/environment").open("a") as environment:
        environment.write("LATER=1\n")
    script("root/etc/OpenCL/layers/other.lay", "/other.so\n")
    system("uninstall")
    assert variables_after("environment").keys() - {"PWD"} == {*others, "LATER"}
    assert os.listdir("root/etc/OpenCL/layers") == ["other.lay"]


def test_debian_12_s_loader_is_detected():
    loader = next(Path("/usr/lib").glob("*/libOpenCL.so.1"))
    (Path("root") / loader.parent.relative_to("/")).mkdir(parents=True)
    shutil.copy(loader, f"root{loader}")
    ignores = b"OPENCL_LAYER_PATH" not in loader.read_bytes()
    assert ("ignores /etc/OpenCL/layers" in system("install").stdout) == ignores
    assert ("OPENCL_LAYERS" in variables_after("environment")) == ignores


def test_status_notices_damage_and_a_bad_selection():
    Path("root").mkdir()
    system("install")
    shutil.copy(SOURCE / "config/system.conf", "root/etc/gputap.conf")
    assert "programs named solver" in system("status").stdout
    script("root/etc/gputap.conf", "system-programz = x")
    assert "nearest is 'system-programs'" in system("status", status=1).stdout
    Path("root/etc/OpenCL/layers/gputap.lay").unlink()
    assert "missing    /etc/OpenCL/layers" in system("status", status=1).stdout


def test_nothing_foreign_and_nothing_outside_the_root_is_changed():
    Path("outside").mkdir()
    Path("root/etc/profile.d").mkdir(parents=True)
    script("root/etc/profile.d/zz-gputap.sh", "mine")
    before = state_of()
    assert "gputap did not write it" in system("install", status=1).stderr
    system("uninstall")
    assert state_of() == before
    shutil.rmtree("root/etc")
    Path("root/etc").symlink_to(Path("outside").resolve())
    assert "leads out of the root" in system("install", status=1).stderr
    assert os.listdir("outside") == []


def test_a_dormant_layer_loads_nothing_and_writes_nothing():
    script("gputap.conf", "output = out\nlog = yes\n")
    with server(env={"OPENCL_LAYERS": dormant("opencl")}) as run_kernels:
        run_kernels(3)
        maps = Path(f"/proc/{run_kernels.process.pid}/maps").read_text()
    assert str(dormant("opencl")) in maps
    assert str(LAYER) not in maps
    assert os.listdir() == ["gputap.conf"]


@pytest.mark.parametrize("order", [1, -1])
def test_under_both_names_one_records(order):
    layers = ":".join(map(str, [dormant("opencl"), LAYER][::order]))
    for output in ("out", None):
        execute(SCENARIOS, "kernels", 3, env={"OPENCL_LAYERS": layers, "GPUTAP_OUTPUT": output})
        report = Report(output or "gputap-results")
        assert (report.kernels, report.calls["clFinish"], report.codes) == ({"alpha": 3}, 1, [])


@pytest.mark.parametrize(
    "tools", [[dormant("hsa")], [dormant("hsa"), LAYER.with_name("libgputap_hsa.so")]]
)
def test_hsa_wakes(tools):
    command = [HSA_SCENARIOS, "dispatches", 10, 64]
    execute(*command, env=stand_in(HSA_TOOLS_LIB=tools[0]))
    assert os.listdir() == []
    execute(*command, env=stand_in(HSA_TOOLS_LIB=" ".join(map(str, tools)), GPUTAP_OUTPUT="out"))
    assert (sum(Report("out").kernels.values()), Report("out").codes) == (10, [])


@needs_toolkit
def test_cuda_wakes_and_the_launcher_knows_the_name():
    env = driver(CUDA_INJECTION64_PATH=dormant("cupti"))
    execute(CUDA_SCENARIOS, "launches", "alpha", 5, env=env)
    assert os.listdir() == []
    execute(CUDA_SCENARIOS, "launches", "alpha", 5, env=env | {"GPUTAP_OUTPUT": "out"})
    assert sum(Report("out").kernels.values()) == 5
    assert not gputap("env", env=env).stderr


@pytest.mark.uninstrumented
def test_the_page_s_commands():
    script("solver", Path(SCENARIOS.parent.parent / "examples/heat").read_bytes())
    user = documented("system-wide.md", "GPUTAP_OUTPUT") + documented("system-wide.md", ">>")
    script("login", f"export PATH={GPUTAP.parent}:$PATH\n{user}gputap run -o launched ./solver")
    steps = [documented("system-wide.md", "system install"), "bash -le login"]
    steps += [documented("system-wide.md", "uninstall"), "rm /etc/gputap.conf"]
    done = in_private_system("\n".join(["ls -R /etc >before", *steps, "ls -R /etc | cmp before"]))
    assert len(re.findall("diffuse +1,000 ", done.stdout)) == 2
    assert (
        Report("launched").kernels == Report("results").kernels == {"diffuse": 1000, "sum_rows": 5}
    )


@pytest.mark.uninstrumented
@pytest.mark.parametrize(
    ("selection", "recorded"),
    [
        ("system-programs = other, scen*", 1),
        ("system-programs = */tests/*", 1),
        ("system-users = root", 1),
        ("system-users = 0", 1),
        ("system-users = daemon, 1", 0),
        ("system-programs = scen", 0),
    ],
)
def test_selection(selection, recorded):
    script("selection", f"{selection}\nsystem-output = {Path.cwd()}/out\n")
    script("gputap.conf", "output = elsewhere\n")
    line = f"cp selection /etc/gputap.conf; {SCENARIOS} kernels 2"
    in_private_system(line, env=STUB | {"OPENCL_LAYERS": dormant("opencl")})
    assert len(result_files()) == recorded
    assert not Path("elsewhere").exists()


def test_the_system_s_keys_count_nowhere_else():
    script("gputap.conf", "system-users = root\n")
    assert "counts only in /etc/gputap.conf" in gputap("env", status=2).stderr


@needs_root
@pytest.mark.parametrize("change", ["chown 4242 prefix", "chmod o+w prefix/lib*/libgputap_hsa.so"])
def test_libraries_that_a_user_could_change_are_not_registered(change):
    line = f"{change}; {install('prefix')} system install || test ! -e /etc/gputap.installed"
    assert "can be changed by a user other than root" in in_private_system(line).stderr
