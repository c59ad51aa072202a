"""The packages on a bare Debian root and in real container engines; old glibc, and aarch64."""

import os
import shutil
from pathlib import Path

import pytest
import yaml

from cuda_harness import BRIDGE, found_by_cmake
from harness import (
    BUILD,
    LAYER,
    SCENARIOS,
    SOURCE,
    STUB,
    Report,
    documented,
    execute,
    follow,
    gputap,
    in_namespaces,
    in_private_system,
    needs_of,
    on_path,
    script,
)

RUNTIMES = Path(os.environ["TEST_RUNTIMES"])
BARE_ROOT = RUNTIMES / "debian-root"
HEAT = BUILD / "examples/heat"
ONE_RUN = {"diffuse": 1000, "sum_rows": 5}
CLEAN = {"OCL_ICD_VENDORS": None, "POCL_CACHE_DIR": None}


def make_packages():
    Path("build").symlink_to(BUILD)
    follow("installing.md", "cpack")
    prefix = Path("tools, unpacked").resolve()
    prefix.mkdir()
    follow("installing.md", "tar -xf", cwd="packages", env={"PREFIX": prefix})
    return on_path(prefix / "bin/gputap")


def copy_of_bare_root():
    execute("cp", "-a", BARE_ROOT, "root")
    shutil.copy(HEAT, "root/usr/local/bin/solver")
    return Path("root").resolve()


@pytest.fixture
def podman():
    """An engine with storage of its own, no network, and limits that a nested sandbox can grant."""
    here = Path.cwd()
    engine = '[containers]\nnetns="none"\ndefault_ulimits=["nofile=1024:1024", "nproc=4096:4096"]\n'
    storage = f'[storage]\ndriver="overlay"\ngraphroot="{here}/store"\nrunroot="/run/gputap-{os.getpid()}"\n'
    env = {
        "CONTAINERS_CONF": script(
            "engine.conf", f'{engine}[engine]\nruntime="runc"\ntmp_dir="{here}/engine"\n'
        ),
        "CONTAINERS_STORAGE_CONF": script("storage.conf", storage),
        "IMAGE": "localhost/solver:latest",
    }
    changes = "-c CMD=solver -c ENV=POCL_CACHE_DIR=/tmp -c ENV=PATH=/usr/local/bin:/usr/bin"
    line = f"tar -C root -c . | podman import {changes} - $IMAGE"
    root = copy_of_bare_root()
    execute("sh", "-ec", line, env=env)
    shutil.rmtree(root)
    yield env
    execute("sh", "-c", "podman pod rm -af; podman rm -af; podman rmi -af", env=env)


def play(pod, env):
    script("pod.yaml", yaml.safe_dump(pod))
    app = f"{pod['metadata']['name']}-app"
    line = f"podman kube play --network none pod.yaml; podman wait {app}; podman logs {app} >&2"
    done = execute("sh", "-ec", line, env=env)
    assert done.stdout.split()[-1] == "0", done.stderr


def test_podman_and_pods(podman):
    env = podman | make_packages()
    done = follow("containers.md", "--format podman", env=env)
    assert "profiled a kernel" in done.stdout
    report = Report("results")
    assert (report.kernels, report.codes, report["processes"][0]["pid"]) == (ONE_RUN, [], 1)

    follow(
        "containers.md",
        "podman build",
        env=env | {"CONFIG": SOURCE / "config", "BASE": env["IMAGE"]},
    )
    shipped = yaml.safe_load((SOURCE / "config/containers/kubernetes.yaml").read_text())
    shipped["spec"]["volumes"][1]["hostPath"]["path"] = str(Path("results").resolve())
    play(shipped, env)
    spec = yaml.safe_load(Path("additions.yaml").read_text()) | {"restartPolicy": "Never"}
    spec["containers"][0] |= {"image": env["IMAGE"], "imagePullPolicy": "Never"}
    play(shipped | {"metadata": {"name": "printed"}, "spec": spec}, env)
    assert Report("results").kernels == {name: 3 * count for name, count in ONE_RUN.items()}


def test_apptainer():
    env = (
        make_packages()
        | CLEAN
        | {"IMAGE": copy_of_bare_root(), "APPTAINER_USERNS": 1, "POCL_CACHE_DIR": Path.cwd()}
    )
    env["PATH"] += f":{RUNTIMES}/apptainer/bin"
    follow("containers.md", "apptainer exec", env=env)
    assert (Report("results").kernels, Report("results").codes) == (ONE_RUN, [])


def test_the_unit_s_drop_in():
    follow("containers.md", "--format systemd")
    unit = script(
        "solver.service",
        Path("gputap.conf").read_text().replace("#Exec", "Exec") + "ExecStart=/bin/true\n",
        0o644,
    )
    assert not execute("systemd-analyze", "verify", unit).stderr


def test_the_deb_on_a_bare_root_system_wide_and_removed():
    make_packages()
    root = copy_of_bare_root()
    shutil.copy(next(Path("packages").glob("*.deb")), root)
    for name in ("etc/apt/apt.conf.d", "etc/apt/sources.list.d"):
        shutil.copytree(f"/{name}", root / name, dirs_exist_ok=True)
    script(
        root / "steps",
        f"""apt-get update -qq; {documented("installing.md", "apt-get")}
        useradd -m someone; cp /etc/environment /before
        gputap system install
        su someone -c 'cd; GPUTAP_OUTPUT=results solver; gputap report results'
        dpkg --remove gputap; cmp /before /etc/environment; test ! -e /etc/OpenCL/layers""",
    )
    line = "mount -t proc none root/proc; mount --rbind /dev root/dev; mount --rbind /sys root/sys; chroot root sh -e /steps"
    done = in_namespaces(line, "--mount", env=CLEAN)
    assert "warning " not in done.stdout
    assert Report(root / "home/someone/results").kernels == ONE_RUN


def test_a_newer_loader_needs_no_environment():
    loader = RUNTIMES / "ocl-icd/lib/libOpenCL.so.1"
    system = next(Path("/usr/lib").glob("*/libOpenCL.so.1"))
    line = f"""mount --bind {loader} {system}; gputap system install; ! grep OPENCL /etc/environment
        {SCENARIOS} kernels 1; GPUTAP_OUTPUT=out {SCENARIOS} kernels 2
        gputap run -o launched {SCENARIOS} kernels 3; gputap doctor"""
    done = in_private_system(line, env={"OPENCL_LAYER_PATH": "/etc/OpenCL/layers"})
    assert "ignores" not in done.stdout
    assert sorted(path.name for path in Path().iterdir() if path.name != "etc") == [
        "launched",
        "out",
    ]
    assert [(Report(out).kernels, Report(out).codes) for out in ("out", "launched")] == [
        ({"alpha": 2}, []),
        ({"alpha": 3}, []),
    ]


def nvtx_program(*compiler):
    source = """#include <nvtx3/nvToolsExt.h>
        int main(int count, char **libraries) {
          while (--count) if (!dlopen(libraries[count], RTLD_NOW)) return puts(dlerror());
          for (int at = 0; at < 50000; at++) nvtxRangePushA("step"), nvtxRangePop(); }"""
    include = f"-I{found_by_cmake('CUDA_INCLUDE_DIR')}"
    execute(
        *compiler,
        include,
        "-include",
        "stdio.h",
        script("ranges.c", source),
        "-o",
        "ranges",
        "-ldl",
    )
    return Path("ranges").resolve()


def test_the_collectors_load_and_record_on_glibc_2_17():
    sysroot = next(RUNTIMES.glob("sysroot-2.17/*/sysroot"))
    program = nvtx_program(
        "cc", f"--sysroot={sysroot}", f"-B{sysroot}/usr/lib64", f"-L{sysroot}/usr/lib64"
    )
    old = [sysroot / "lib64/ld-2.17.so", "--library-path", sysroot / "lib64"]
    env = {
        "NVTX_INJECTION64_PATH": BRIDGE.with_name("libgputap_cupti_system.so"),
        "GPUTAP_OUTPUT": "out",
    }
    execute(*old, program, *LAYER.parent.glob("libgputap_*.so"), env=env)
    assert Report("out").counts("ranges") == {"step": 50000}


def test_a_build_from_a_git_url_and_for_aarch64():
    follow(
        "installing.md",
        "git clone",
        env={"URL": f"file://{SOURCE}", "PREFIX": Path("prefix").resolve()},
    )
    execute("prefix/bin/gputap", "run", "-o", "out", SCENARIOS, "kernels", 2, env=STUB)
    assert Report("out").kernels == {"alpha": 2}

    assert "warning" not in follow("installing.md", "aarch64.cmake").stderr
    libraries = list(Path("arm").resolve().glob("lib*/libgputap_*.so"))
    assert len(libraries) == 6
    assert {needs_of(library)[1] for library in libraries} == {(2, 17)}
    env = {"NVTX_INJECTION64_PATH": libraries[0].with_name(BRIDGE.name), "GPUTAP_OUTPUT": "on-arm"}
    # Not QEMU's -L, which would redirect the collector's walk from / to its output directory.
    system = Path("/usr/aarch64-linux-gnu/lib")
    emulated = ["qemu-aarch64", system / "ld-linux-aarch64.so.1", "--library-path", system]
    execute(*emulated, nvtx_program("aarch64-linux-gnu-gcc"), *libraries, env=env)
    assert Report("on-arm").counts("ranges") == {"step": 50000}
    assert "[" not in gputap("merge", "on-arm", "out", "-o", "both.gtap").stderr
