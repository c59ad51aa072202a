"""`env --format`, and confinement under bubblewrap. The extended checks use real engines."""

import csv
import shlex
import subprocess
from pathlib import Path

import pytest
import yaml

from harness import (
    BUILD,
    GPUTAP,
    SCENARIOS,
    STUB,
    Report,
    environment,
    execute,
    gputap,
    on_path,
    result_files,
)

AWKWARD = "a \"b\", 'c' $(HOME) \\ 100%%"


def engine_options(engine, *options):
    done = gputap("env", "--format", engine, *options, env={"OPENCL_LAYERS": "/of-the-host.so"})
    assert "doctor" in done.stderr
    return parse_options(engine, shlex.split(done.stdout))


def parse_options(engine, words):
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


def words_from_a_shell(form, *options, **keywords):
    """What the engine gets from `ENGINE $(gputap env ...)`, with or without `eval`."""
    line = form.format('$(gputap env "$@")')
    done = execute("bash", "-c", line, "bash", *options, env=on_path(), **keywords)
    return done.stdout.split("\0")[:-1]


BARE, EVALUATED = "printf '%s\\0' {}", "eval \"printf '%s\\0' {}\""


def confined(mounts):
    command = ["bwrap", "--unshare-all", "--as-pid-1", "--cap-drop", "ALL", "--hostname", "same"]
    for path in ("/usr", "/lib", "/lib64", "/etc", BUILD):
        command += ["--ro-bind-try", path, path]
    for mount in mounts:
        kind = "--ro-bind" if "ro" in mount else "--bind"
        command += [kind, mount["source"], mount["destination"]]
    return [*command, "--proc", "/proc", "--remount-ro", "/"]


@pytest.mark.uninstrumented
@pytest.mark.parametrize("engine", ["docker", "apptainer"])
@pytest.mark.parametrize("kernels", ["al*", "x,[a]l?ha", "f<int, 2>(*),$(touch x) 5%41,alpha"])
def test_the_line_of_the_help_records(engine, kernels):
    Path("my work").mkdir()
    options = ["--format", engine, "-o", "résults/%q{A}", "--kernels", kernels, "--spool", "s/%p"]
    words = words_from_a_shell(BARE, *options, cwd="my work")
    assert words == words_from_a_shell(EVALUATED, *options, cwd="my work")
    assert "GPUTAP_KERNELS=al*" in words or kernels != "al*"
    mounts, variables = parse_options(engine, words)
    execute(*confined(mounts), SCENARIOS, "kernels", 3, env=variables | STUB, cwd="my work")
    report = Report("my work/résults/unknown")
    assert (report.kernels, report.codes) == ({"alpha": 3}, [])
    assert kernels.encode() in result_files("my work/résults/unknown")[0].read_bytes()
    assert sorted(map(str, Path("my work").rglob("[sx1]"))) == ["my work/s", "my work/s/1"]


def test_a_directory_that_needs_eval_is_pointed_out():
    assert 'eval "docker run $(' in gputap("env", "--format", "docker", "-o", "a b").stderr
    assert "eval" not in gputap("env", "--format", "docker", "--kernels", "a b").stderr


def test_every_format_carries_the_spool_and_cupti_over():
    Path("cuda").mkdir()
    Path("cuda/libcupti.so").touch()
    options = ["--spool", "local/%h", "--cupti", "cuda/libcupti.so"]
    spool, cuda = Path("local").resolve(), Path("cuda").resolve()
    shell = gputap("env", *options).stdout
    assert f"GPUTAP_SPOOL={spool}/%h\n" in shell
    assert f"GPUTAP_CUPTI={cuda}/libcupti.so\n" in shell
    assert f'ReadWritePaths="-{spool}"' in gputap("env", "--format", "systemd", *options).stdout
    mounts, variables = engine_options("docker", *options)
    assert [Path(mount["source"]) for mount in mounts[2:]] == [spool, cuda]
    assert variables["GPUTAP_CUPTI"] == mounts[3]["destination"] + "/libcupti.so"
    spec = yaml.safe_load(gputap("env", "--format", "k8s", *options).stdout)
    assert [Path(each["hostPath"]["path"]) for each in spec["volumes"][2:]] == [spool, cuda]
    mounted = spec["containers"][0]["volumeMounts"]
    assert [each["mountPath"] for each in mounted] == [each["destination"] for each in mounts]
    assert [each["name"] for each in mounted] == [each["name"] for each in spec["volumes"]]
    assert engine_options("docker", "--cupti", "/image/x.so")[1]["GPUTAP_CUPTI"] == "/image/x.so"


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
    command = confined(mounts)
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
