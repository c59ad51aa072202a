"""A gputap.conf that the user did not name may narrow what is recorded, and nothing more."""

import os
from pathlib import Path

import pytest

from harness import (
    GPUTAP,
    LAYER,
    SCENARIOS,
    STUB,
    Report,
    compile_c,
    execute,
    gputap,
    in_private_system,
    mode_of,
    on_path,
    scenario,
    script,
)

WAYS_IN = {
    "run": "gputap run -- {program}",
    "rcprof": "gputap rcprof -w . -t -o trace {program}",
    "env": 'eval "$(gputap env)"; {program}',
    "collector": f"OPENCL_LAYERS={LAYER} {{program}}",
}


@pytest.fixture(autouse=True)
def _cloned_repository(_own_directory, monkeypatch):
    """The current directory is a stranger's. Beside it are a private file and a public place."""
    script(".netrc", "machine example login bob password hunter2\n", 0o600)
    Path("public").mkdir()
    Path("clone").mkdir()
    monkeypatch.chdir("clone")


def record(way, **env):
    line = WAYS_IN[way].format(program=f"{SCENARIOS} bursts")
    done = execute("sh", "-ec", line, env=STUB | on_path() | env)
    return done, Report(next(Path().rglob("*.gtap")).parent)


@pytest.mark.parametrize("way", WAYS_IN)
def test_it_widens_nothing(way):
    script(
        "gputap.conf",
        "exclude-kernels = @../.netrc\nreadable-by = all\ncode = yes\nstacks = yes\n"
        f"output = {Path('../public').resolve()}/%q{{TOKEN}}\nspool = ../public\n"
        "cupti = ./x.so\ncounters = basic\nwrites = mapped\nkernels = beta\n",
    )
    done, report = record(way, TOKEN="hunter2")
    ignored = "output, exclude-kernels, stacks, code, counters, spool, writes, readable-by, cupti"
    assert f"ignored {ignored}." in " ".join(done.stderr.split())
    assert report.kernels == {"beta": 20}
    report.only()
    assert os.listdir("../public") == []
    for path in Path().rglob("*.gtap"):
        assert mode_of(path) == 0o600
        assert not any(text in path.read_bytes() for text in (b"hunter2", b"kernel void"))


@pytest.mark.uninstrumented
def test_it_chooses_no_library():
    constructor = '#include <stdio.h>\n__attribute__((constructor)) void f(void) { puts("ran"); }'
    compile_c("x.so", constructor, "-shared", "-fPIC")
    script("gputap.conf", "cupti = ./x.so\n")
    bridge = LAYER.with_name("libgputap_cupti.so")
    start = "int InitializeInjection(void); int main(void) { return !InitializeInjection(); }"
    program = compile_c("app", start, bridge, "-Wl,--allow-shlib-undefined")
    assert gputap("run", program).stdout == execute(program).stdout == ""
    assert gputap("run", "--config", "gputap.conf", program).stdout == "ran\n"


@pytest.mark.parametrize(
    "line",
    [
        "output = ..",
        "output = new/../../public",
        "output = way-out/results",
        "output = dangling",
        "output = ../clone2",
        "output = results-%u",
        "output = %q{HOME}",
        "calls = @way-out/../.netrc",
        "calls = @netrc",
        "calls = @pipe",
        "calls = @.env",
        "calls = @link-to-env",
        "calls = @private",
    ],
)
def test_no_path_leads_out(line):
    Path("way-out").symlink_to("../public")
    Path(f"results-{os.getuid()}").symlink_to("../public")
    Path("dangling").symlink_to("../public/new")
    Path("netrc").symlink_to("../.netrc")
    os.mkfifo("pipe")
    Path("link-to-env").symlink_to(script(".env", "TOKEN=x", 0o644))
    script("private", "x", 0o600)
    plain = gputap("env").stdout
    script("gputap.conf", line)
    done = gputap("env")
    assert (done.stdout, f"ignored {line.split()[0]}." in done.stderr) == (plain, True)


def test_a_list_names_no_further_file():
    script("list", "@../.netrc\n")
    script("gputap.conf", "exclude-kernels = @list\n")
    record("run")
    assert not any(b"hunter2" in path.read_bytes() for path in Path().rglob("*.gtap"))


@pytest.mark.parametrize("way", WAYS_IN)
def test_it_may_narrow_and_the_summary_says_so(way):
    script("list", "beta\n")
    script("gputap.conf", "output = results/%h\nkernels = @list\nstacks = no\n")
    done, report = record(way)
    assert report.kernels == {"beta": 20}
    [said] = report["local_settings"]
    assert ("gputap.conf: " in said, "kernels, stacks." in said) == (True, True)
    assert way == "collector" or "Settings from" in done.stderr
    assert way == "rcprof" or Path("results", os.uname().nodename).is_dir()


def test_reports_say_so_too_unless_flags_left_nothing_of_it():
    script("gputap.conf", "kernels = beta\n")
    assert scenario("bursts", env=STUB)["local_settings"]
    for form in ("text", "html"):
        assert "Settings from" in gputap("report", "out", "--format", form).stdout
    assert not scenario("bursts", env=STUB, options=["--kernels=*"])["local_settings"]


def test_rcprof_does_not_read_the_working_directory_s():
    script("../public/gputap.conf", "kernels = beta\n")
    gputap("rcprof", "-w", "../public", "-t", "-o", "trace", SCENARIOS, "bursts", env=STUB)
    assert "alpha" in Path("trace.atp").read_text()


def test_it_undoes_no_limit_of_the_system_s():
    script("gputap.conf", "max-size = 2G\nduration = 1s\napis = opencl, hsa\nexclude-calls = x\n")
    limits = "max-size = 1G\nduration = 2s\napis = opencl\nexclude-calls = y\n"
    done = in_private_system(f"echo '{limits}' > /etc/gputap.conf; {GPUTAP} env")
    assert "ignored apis, exclude-calls, max-size." in done.stderr
    assert "GPUTAP_DURATION=1s" in done.stdout


@pytest.mark.parametrize("target", ["../.netrc", "inside", "pipe"])
def test_a_link_to_a_private_file_shows_nothing_of_it(target):
    script("inside", "password hunter2 = x\n")
    os.mkfifo("pipe")
    Path("gputap.conf").symlink_to(target)
    for words in (["doctor"], ["env"], ["run", "true"], ["rcprof", "-o", "x", "true"]):
        done = gputap(*words, status=None, env=STUB)
        assert "gputap.conf:" in done.stdout + done.stderr
        assert "hunter2" not in done.stdout + done.stderr
