"""`env --format`, and confinement under bubblewrap. The extended checks use real engines."""

import csv
import shlex
import subprocess
from pathlib import Path

import pytest
import yaml

from harness import BUILD, GPUTAP, SCENARIOS, STUB, Report, environment, gputap, result_files

AWKWARD = "a \"b\", 'c' $(HOME) \\ 100%%"


def engine_options(engine, *options):
    done = gputap("env", "--format", engine, *options, env={"OPENCL_LAYERS": "/of-the-host.so"})
    assert "doctor" in done.stderr
    words = shlex.split(done.stdout)
    pairs = list(zip(words[::2], words[1::2], strict=True))
    cells = [next(csv.reader([value])) for flag, value in pairs if flag == "--mount"]
    mounts = [dict(cell.partition("=")[::2] for cell in each) for each in cells]
    values = [value for flag, value in pairs if flag == "--env"]
    if engine == "apptainer":
        values = [cell for value in values for cell in next(csv.reader([value]))]
    return mounts, dict(value.split("=", 1) for value in values)


@pytest.mark.parametrize("engine", ["docker", "podman", "apptainer"])
def test_any_text_reaches_an_engine_as_it_is(engine):
    mounts, variables = engine_options(engine, "-o", f"{AWKWARD}/%h/x", "--kernels", AWKWARD)
    results = str(Path.cwd() / AWKWARD.replace("%%", "%"))
    assert [mount["source"] for mount in mounts] == [str(BUILD), results]
    assert (variables["GPUTAP_OUTPUT"], variables["GPUTAP_KERNELS"]) == (
        "/gputap-results/%h/x",
        AWKWARD,
    )
    assert variables["OPENCL_LAYERS"] == "/opt/gputap/lib/libgputap_opencl.so"


def test_a_pod_spec():
    text = gputap("env", "--format", "k8s", "-o", "/r: #", "--kernels", AWKWARD + "\n").stdout
    spec = yaml.safe_load(text)
    variables = {each["name"]: each["value"] for each in spec["containers"][0]["env"]}
    assert variables["GPUTAP_KERNELS"] == AWKWARD.replace("$", "$$") + "\n"
    assert variables.keys() == engine_options("podman", "--kernels", "x")[1].keys()
    assert spec["volumes"][1]["hostPath"]["path"] == "/r: #"
    assert "gputap doctor" in text


def test_a_unit():
    text = gputap("env", "--format", "systemd", "-o", '/a "b"/%p').stdout
    assert 'Environment="GPUTAP_OUTPUT=/a \\"b\\"/%%p"\n' in text
    assert 'ReadWritePaths="-/a \\"b\\""\n' in text
    assert f'"-{GPUTAP}" doctor' in text


@pytest.mark.uninstrumented
def test_many_confined_processes_1_write_to_one_volume():
    Path("results").mkdir()
    mounts, variables = engine_options("podman", "-o", "results")
    command = ["bwrap", "--unshare-all", "--as-pid-1", "--cap-drop", "ALL", "--hostname", "same"]
    for path in ("/usr", "/lib", "/lib64", "/etc", BUILD):
        command += ["--ro-bind-try", path, path]
    for mount in mounts:
        command += [
            "--ro-bind" if "ro" in mount else "--bind",
            mount["source"],
            mount["destination"],
        ]
    command += ["--proc", "/proc", "--remount-ro", "/"]
    containers = [
        subprocess.Popen(
            [*command, "--uid", str(4000 + count), SCENARIOS, "kernels", str(count)],
            env=environment(variables | STUB),
        )
        for count in range(1, 9)
    ]
    assert [each.wait() for each in containers] == [0] * 8
    gputap("merge", "results", "-o", "all.gtap")
    report = Report("all.gtap")
    assert [(each["host"], each["pid"]) for each in report["processes"]] == [("same", 1)] * 8
    assert (report.kernels, report.codes) == ({"alpha": 36}, [])
    assert not any(path.stat().st_mode & 0o077 for path in result_files("results"))
